"""What the scenarios share: the bot on a wire with 50 ms of latency, and the stopwatch."""

import gc
from collections import Counter
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.wire import Answer, BotProcess, Wire, until

LATENCY = 0.05


@asynccontextmanager
async def bench(shards=1, prepare=None):
    """`prepare` may fill the database before the bot starts."""
    with TemporaryDirectory() as folder:
        async with Wire(latency=LATENCY, shards=shards) as wire:
            if prepare:
                await prepare(wire, Path(folder) / "dimnjak.db")
            async with BotProcess(wire, folder) as bot:
                await until(lambda: wire.commands and len(wire.emojis) == 52, 60)
                gc.set_threshold(3000, 3, 10**6)  # a pause of the wire would be charged to the bot
                yield wire, bot
                assert "Traceback" not in bot.output, bot.output[-5000:]


def milliseconds(samples):
    ordered = sorted(samples)
    at = {"p50": 0.5, "p99": 0.99, "max": 1}
    return {"n": len(ordered)} | {
        name: round(1000 * ordered[round(share * (len(ordered) - 1))], 1) for name, share in at.items() if ordered
    }


def family(bot):
    process = psutil.Process(bot.pid)
    return [process, *process.children(recursive=True)]


def cpu_seconds(bot):
    """Of the bot's own process, all threads."""
    return sum(psutil.Process(bot.pid).cpu_times()[:2])


def megabytes(bot):
    """Resident memory of the bot and its search process together."""
    total = 0
    for process in family(bot):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return round(total / 1e6, 1)


class Stopwatch:
    """Times each answer, and the first request to each other screen after an action, from the event."""

    def __init__(self, wire):
        self._pending = []
        self._last = {}  # by channel id: the party's latest action, and the audiences that have had it
        wire.on_request.append(self._note_request)
        self._wire = wire
        self.reset()

    def reset(self):
        self._collect()
        self.answers, self.screens, self.roles, self.missed, self.indirect = [], [], Counter(), 0, 0
        counts = self._wire.counts
        self._start = counts.under_global_limit, counts.requests, Counter(counts.rate_limited)

    def watch(self, party):
        state = {}
        for channel in (party.channel, *(person.dm for person in party.people)):
            self._last[channel.id] = state

        def note(_, interaction, role):
            self._pending.append((interaction, role))
            # A computer's move, which no tap announces, could pass for a late screen.
            timed = role == "action" and not party.computers
            state.update(action=interaction if timed else None, served={interaction.channel.id})
            if len(self._pending) > 2000:
                self._collect()

        party.on_interaction.append(note)
        return party

    def report(self):
        self._collect()
        counts, actions = self._wire.counts, self.roles["action"]
        limited = counts.under_global_limit - self._start[0]
        return {
            "actions": actions,
            "interactions": self.roles.total(),
            "requests": counts.requests - self._start[1],
            "under_global_limit": limited,
            "under_global_limit_per_action": round(limited / max(actions, 1), 3),
            "missed_deadlines": self.missed,
            "actions_not_shown_in_their_answer": self.indirect,
            "429s": dict(counts.rate_limited - self._start[2]),
            "answer_ms": milliseconds(self.answers),
            "other_screens_ms": milliseconds(self.screens),
        }

    def _collect(self):
        pending, self._pending = self._pending, []
        for interaction, role in pending:
            if not interaction.done:
                self._pending.append((interaction, role))
                continue
            self.roles[role] += 1
            self.missed += interaction.missed
            if not interaction.missed:
                self.answers.append(interaction.callback_at - interaction.dispatched_at)
                self.indirect += role == "action" and interaction.type not in (Answer.MESSAGE, Answer.UPDATE)

    def _note_request(self, request):
        state = self._last.get(request.channel_id)
        if state and state["action"] and request.method == "PATCH" and request.channel_id not in state["served"]:
            sent = state["action"].dispatched_at
            if sent and request.at > sent:
                state["served"].add(request.channel_id)
                self.screens.append(request.at - sent)

"""Times what players wait for. Each time runs from the event reaching the bot to the bot's request leaving."""

import asyncio
import re
from array import array
from collections import Counter, defaultdict, deque

import numpy as np

from tests.support.crowd.party import says_busy
from tests.support.screens import asks_for_move, verbs
from tests.support.wire import Answer

GIVE_UP = 5  # seconds, after which a board or a must-act panel is missed. It then counts as having taken that long
_CARD_ID = re.compile(rb':card:[^:"]*:(\w+)"')
LATENCY = 0.05


class Aftermath:
    """The screens that one party is owed."""

    def __init__(self, party):
        self.party = party
        self.action = None  # the latest
        self.served = set()  # the people whose newest panel has been written since, and the ids of other DMs that have
        self.without_board = []  # actions
        self.given_up = False


class Stopwatch:
    """The answers and screens are those of the parties that it watches. The requests and 429s are the whole wire's."""

    def __init__(self, wire):
        self._wire = wire
        self._pending = deque()
        self._aftermaths = {}  # by channel id
        self._written = None  # by the request that is being served
        wire.on_message.append(self._note_message)
        wire.on_request.append(self._note_request)
        self.reset()

    def reset(self):
        """What has yet to be answered is counted in the next report."""
        self._pending = deque(each for each in self._pending if not each[0].done)
        self._times, self._roles, self._counts = defaultdict(lambda: array("d")), Counter(), Counter()
        counts = self._wire.counts
        self._start = self._requests(), Counter(counts.rate_limited)

    def watch(self, party):
        aftermath = Aftermath(party)
        for channel in _channels(party):
            self._aftermaths[channel.id] = aftermath

        def note(_, interaction, role):
            self._pending.append((interaction, role))
            while self._pending and self._pending[0][0].done:
                self._count(*self._pending.popleft())
            # A computer's move, which no tap announces, could pass for a late screen.
            if role == "action" and not party.computers:
                aftermath.action, aftermath.served, aftermath.given_up = interaction, {interaction.user}, False
                aftermath.without_board.append(interaction)
                self._judge_later(aftermath, interaction)
            elif role not in ("tap", "autocomplete"):
                aftermath.action = None

        party.on_interaction.append(note)
        return party

    def forget(self, party):
        """Once its last screens have had their time."""

        def drop():
            for channel in _channels(party):
                if channel.id in self._aftermaths and self._aftermaths[channel.id].party is party:
                    del self._aftermaths[channel.id]
            party.on_interaction.clear()

        asyncio.get_running_loop().call_later(GIVE_UP, drop)

    def report(self):
        players = self.players_report()
        requests, actions = self._requests() - self._start[0], max(players["actions"], 1)
        return players | {
            "requests": requests.total(),
            "requests_per_action": {kind: round(requests[kind] / actions, 3) for kind in sorted(requests)},
            "under_global_limit": requests["limited"],
            "under_global_limit_per_action": round(requests["limited"] / actions, 3),
            "429s": dict(self._wire.counts.rate_limited - self._start[1]),
        }

    def players_report(self):
        self._collect()
        times, counts = self._times, self._counts
        screens = "board", "must_act_panel", "other_panel", "dm_not_newest"
        return {
            "actions": self._roles["action"],
            "interactions": self._roles.total(),
            "missed_deadlines": counts["missed"],
            "actions_not_shown_in_their_answer": counts["indirect"],
            "answer_ms": milliseconds(times["answer"]),
            **{f"{name}_ms": milliseconds(times[name]) for name in screens},
            "missed_screens": {name: counts[name] for name in screens[:2]},
            "panels_left_wrong": {name: counts[name] for name in ("asking_for_a_move", "old_centre")},
            "busy_ms": milliseconds(times["busy"]),
        }

    def _requests(self):
        counts, kinds = self._wire.counts, Counter()
        for (method, route), number in counts.by_route.items():
            if route.endswith("/callback"):
                kinds["callback"] += number
            elif route.startswith("/webhooks"):
                kinds["token_edit" if method == "PATCH" else "token_other"] += number
        kinds["limited"] = counts.under_global_limit
        kinds["anonymous"] = counts.requests - kinds.total()
        return kinds

    def _collect(self):
        pending, self._pending = self._pending, deque()
        for interaction, role in pending:
            if interaction.done:
                self._count(interaction, role)
            else:
                self._pending.append((interaction, role))

    def _count(self, interaction, role):
        self._roles[role] += 1
        self._counts["missed"] += interaction.missed
        if not interaction.missed:
            seconds = interaction.callback_at - interaction.dispatched_at
            self._times["answer"].append(seconds)
            self._counts["indirect"] += role == "action" and interaction.type not in (Answer.MESSAGE, Answer.UPDATE)
            if role == "setup" and says_busy(interaction):
                self._times["busy"].append(seconds)

    def _note_message(self, change, message):
        self._written = None if change == "delete" else message

    def _note_request(self, request):
        message, self._written = self._written, None
        aftermath = message and self._aftermaths.get(message.channel.id)
        if not aftermath or message.content:
            return
        if not message.audience:
            if aftermath.without_board and message is aftermath.party.board():
                self._note_board(aftermath, request)
        elif aftermath.action and _came_after(aftermath.action, request) and not request.route.endswith("/callback"):
            self._note_panel(aftermath, message, request.at - aftermath.action.dispatched_at)

    def _note_board(self, aftermath, request):
        """It shows every action before it."""
        for action in [each for each in aftermath.without_board if _came_after(each, request)]:
            aftermath.without_board.remove(action)
            if not (request.route.endswith("/callback") and request.params["token"] == action.token):
                self._times["board"].append(request.at - action.dispatched_at)

    def _note_panel(self, aftermath, message, seconds):
        """`judge` counts those that do not come in time. A later edit has another cause, such as the next deal."""
        person = self._wire.users[message.audience]
        if message is not aftermath.party.panel(person):
            key, name = message.id, None if message.ephemeral else "dm_not_newest"
        elif asks_for_move(message):
            key, name = person, None if aftermath.given_up else "must_act_panel"
        else:
            key, name = (person, "waiting"), None if person in aftermath.served or aftermath.given_up else "other_panel"
        if name and key not in aftermath.served:
            aftermath.served.add(key)
            self._times[name].append(seconds)

    def _judge_later(self, aftermath, action):
        asyncio.get_running_loop().call_later(GIVE_UP + LATENCY, self.judge, aftermath, action)

    def judge(self, aftermath, action):
        """Count what has not come. Only a refused action, whose answer is no screen of the table, is owed nothing."""
        party, has_board = aftermath.party, action not in aftermath.without_board
        is_refused = action.message and not verbs(action.message)
        if not has_board:
            aftermath.without_board.remove(action)
            if not is_refused:
                self._miss("board")
        if aftermath.action is not action or is_refused:
            return
        aftermath.given_up = True
        centre = action.message and _centre(action.message)  # None if the action had no answer
        if centre == []:
            return  # it was a grab, or brought on Grabac
        panels = {person: party.panel(person) for person in party.people}
        asked = {person for person, panel in panels.items() if panel and asks_for_move(panel)}
        if has_board and (board := party.board()):
            awaited = {person for person in party.people if f"👉 **{person.name}" in board.text}
            for _ in awaited - asked:
                self._miss("must_act_panel")
            self._counts["asking_for_a_move"] += len(asked - awaited)
        elif not asked:
            self._miss("must_act_panel")
        self._counts["old_centre"] += sum(_centre(panel) != centre for panel in panels.values() if panel and centre)

    def _miss(self, screen):
        self._counts[screen] += 1
        self._times[screen].append(GIVE_UP)


def _channels(party):
    return party.channel, *(person.dm for person in party.people)


def _came_after(action, request):
    return action.dispatched_at is not None and request.at > action.dispatched_at


def _centre(panel):
    return _CARD_ID.findall(panel.components_json)[:4]


def milliseconds(samples):
    ordered = np.sort(samples)
    at = {"p50": 0.5, "p99": 0.99, "max": 1}
    return {"n": len(ordered)} | {
        name: round(1000 * float(ordered[round(share * (len(ordered) - 1))]), 1)
        for name, share in at.items()
        if len(ordered)
    }

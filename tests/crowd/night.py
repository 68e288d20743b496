"""A tournament on the wire, with no-shows, a late-comer, a deleted thread, and `kill -9` in each step."""

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import msgspec

from engine.table.state import Table
from engine.tournament.state import Tournament
from tests.crowd.party import Party, verbs
from tests.crowd.trials import running
from tests.wire import NotOffered, Permission, until


class Seated(Party):
    """Those whom one ping has called to a thread."""

    def __init__(self, night, thread, table):
        super().__init__(night.wire, night.trial.rng, 0, channel=thread, pace=night.pace)
        self.id, self.people = table.id, [night.wire.users[player.id] for player in table.players]
        self.active = [person for person in self.people if person not in night.no_shows]
        self.glance_every, self.is_over = 0.05 + night.pace / 2, False

    def _own(self, messages):
        return [message for message in messages if f"t:{self.id}:".encode() in message.components_json]

    def board(self):
        boards = [message for message in self._own(self.channel.messages) if not message.content]
        return next(
            (m for m in reversed(boards) if "pool" not in verbs(m) or "Clear" in m.components_json.decode()), None
        )

    def panel(self, person):
        return next(reversed(self._own(person.dm.messages)), None)

    @property
    def over(self):
        return self.is_over or self.channel.deleted

    async def step(self):
        return bool(self.board()) and await super().step()


class Night:
    def __init__(self, trial, size, pace):
        self.trial, self.wire, self.pace = trial, trial.wire, pace
        self.channel = self.wire.add_channel(trial.guild)
        self.organiser = self.wire.add_user("Organiser", permissions=Permission.MANAGE_EVENTS)
        self.people = [self.wire.add_user(f"N{number}x") for number in range(size)]
        self.no_shows, self.late_comer = self.people[: max(size // 20, 1)], self.people[-1]
        self.parties, self.tables, self.kills = {}, {}, []
        self.started_at, self.dealt_after, self.pinged = {}, {}, Counter()
        self.state = None
        self.wire.on_message.append(self._note_message)

    def message(self):
        return next((m for m in reversed(self.channel.messages) if b'"cup:' in m.components_json), None)

    async def press(self, person, label, done):
        """Again and again, as a person would while the bot is down."""
        while not done():
            with suppress(NotOffered):
                await person.click(self.message(), label)
            await asyncio.sleep(0.1)

    def look(self):
        """At the database, to know whom to play for and when to kill."""
        audit = self.trial.audit
        for (snapshot,) in audit.query("SELECT snapshot FROM live_tournaments"):
            self.state = msgspec.json.decode(snapshot, type=Tournament)
            self.started_at.setdefault(self.state.round, time.monotonic())
        return self.state

    def has_joined(self, person):
        return self.look().number_of(person.id) is not None

    async def kill(self, step):
        self.kills.append(step)
        await self.trial.bot.kill()
        await self.trial.bot.start()

    async def keep_playing(self):
        async with asyncio.TaskGroup() as players:
            while not self.look().ending:
                playing = {game.table_id for game in self.state.playing}
                for party in self.parties.values():
                    party.is_over = party.id not in playing
                for thread_id, snapshot in self.trial.audit.query("SELECT channel_id, snapshot FROM live_tables"):
                    if snapshot[7:19].decode() not in self.parties:
                        table = self.tables[snapshot[7:19].decode()] = msgspec.json.decode(snapshot, type=Table)
                        party = self.parties[table.id] = Seated(self, self.wire.channels[thread_id], table)
                        players.create_task(party.play())
                await asyncio.sleep(0.2)
            for party in self.parties.values():
                party.is_over = True

    def only_waits(self):
        """Whether nobody who plays is waited for."""
        rows = self.trial.audit.query("SELECT snapshot FROM live_tables")
        tables = [msgspec.json.decode(snapshot, type=Table) for (snapshot,) in rows]
        absent = {person.id for person in self.no_shows}
        running = [table for table in tables if table.stage != "result"]
        return len(running) == len(self.look().playing) and all(
            table.stage == "countdown" or (table.awaited and {table.players[s].id for s in table.awaited} <= absent)
            for table in running
        )

    def undealt(self, round_):
        """The tables of a round at which someone lacks the ping or their cards, or the board is not up."""
        games = [game for game in self.look().games if game.round == round_]
        parties = [self.parties.get(game.table_id) for game in games if not game.finishes]
        return not games or not all(
            party and party.board() and all(party.panel(p) and self.pinged[party.id, p.id] for p in party.people)
            for party in parties
        )

    def _note_message(self, change, message):
        if change == "create" and "your table is here" in message.content:
            self.pinged.update((message.buttons[0]["custom_id"].split(":")[1], each) for each in message.pings)

    def expected_scores(self):
        """From the stored deals and the rules as the docs give them, without the tournament's own arithmetic."""
        scores = Counter()
        for game in (game for game in self.state.games if not game.final):
            rows = "SELECT seat, total(points) FROM deal_seats JOIN deals ON id = deal WHERE match_id = ? GROUP BY seat"
            points = dict(self.trial.audit.query(rows, f"{game.table_id}-1"))
            people = self.parties[game.table_id].people
            merit = [-1 if person in self.no_shows else points.get(seat, 0) for seat, person in enumerate(people)]
            for person, own in zip(people, merit, strict=True):
                beaten = sum(Fraction(1 + (own > other) - (own < other), 2) for other in merit) - Fraction(1, 2)
                scores[person.name] += 24 * beaten / (len(people) - 1) * (own >= 0)
        return scores


async def night(folder, *, players, rounds=3, seed=0, pace=0.6, skip_breaks=False, deals="each", **weather):
    async with running(folder, seed, movable_time=skip_breaks, **weather) as trial:
        wire, audit = trial.wire, trial.audit
        night = Night(trial, players, pace)
        organiser, state = night.organiser, night.look
        await organiser.command(night.channel, "dimnjak tournament", rounds=rounds, deals=deals)
        for number, person in enumerate(night.people[:-1]):
            await night.press(person, "Join", lambda person=person: night.has_joined(person))
            if number == players // 2:
                await night.kill("sign-up")
        await wire.settle()
        await night.press(organiser, "Start", lambda: state().stage != "signup")
        playing = asyncio.create_task(night.keep_playing())

        async def reach(condition):
            """Where time is skipped, nobody waits for a no-show's clock or for a break."""
            async with asyncio.timeout(60 if skip_breaks else 3600):
                while not condition():
                    assert not playing.done() or state().ending, playing.exception()
                    await asyncio.sleep(0.05)
                    if skip_breaks and night.only_waits() and not condition():
                        await wire.pass_time(31, quiet=0.05)

        await until(lambda: len(state().rooms) >= len(night.state.games) // 2, 60)
        await night.kill("opening the threads")
        for round_ in range(1, rounds + 2):
            await reach(lambda round_=round_: state().round >= round_)
            await until(lambda round_=round_: not night.undealt(round_), 120)
            night.dealt_after[round_] = round(time.monotonic() - night.started_at[round_], 1)
            if round_ == 1:
                wire.delete_channel(night.parties[night.state.playing[-1].table_id].channel)
                await night.press(night.late_comer, "Join", lambda: night.has_joined(night.late_comer))
            await night.kill("the final" if night.state.in_final else "play")
            if not night.state.in_final:
                await reach(lambda round_=round_: any(g.finishes for g in state().games if g.round == round_))
                await night.kill("results coming in")
                await reach(lambda round_=round_: state().stage == "break" or night.state.round > round_)
                await night.kill("the break")
        await reach(lambda: state().ending)
        await night.kill("the end")
        await playing
        await reach(lambda: not audit.query("SELECT 1 FROM live_tournaments"))
        await wire.settle()
        return _report(night, rounds)


def _report(night, rounds):
    wire, audit, state = night.wire, night.trial.audit, night.state
    places = audit.query("SELECT name, score FROM tournament_places JOIN players ON id = player ORDER BY place")
    expected, final = night.expected_scores(), state.games[-1]
    finalists = [person.name for person in night.parties[final.table_id].people]
    winners = "SELECT name FROM match_seats JOIN matches m ON m.id = match JOIN players p ON p.id = player"
    winners = [name for (name,) in audit.query(f"{winners} WHERE match_id = ? AND place = 1", f"{final.table_id}-1")]
    announced = [found for m in night.channel.messages for found in re.findall(r"(N\d+x) is the champion", m.text)]
    rated = dict(audit.query("SELECT name, matches FROM players JOIN careers ON player = id"))
    owed = {
        p.name: rounds + (p.name in finalists) - (p is night.late_comer)
        for p in night.people
        if p not in night.no_shows
    }
    rest = [score for _, score in places[len(finalists) :]]
    faults = {
        "not one champion": [announced] * (announced != [places[0][0]] or places[0][0] not in winners),
        "wrong scores": [(name, score) for name, score in places if score != expected[name]],
        "wrong order": [places] * (rest != sorted(rest, reverse=True) or min(map(expected.get, finalists)) < rest[0]),
        "missing from the standings": list(owed.keys() ^ dict(places).keys()),
        "matches miscounted": list(rated.items() ^ owed.items()),
        "tournaments stored": [rows for rows in [audit.query("SELECT id FROM tournaments")] if len(rows) != 1],
        "dealt late": [late for late in night.dealt_after.items() if late[1] > 30],
        "pinged twice": [key for key, times in night.pinged.items() if times > 1],
        "global 429s": [count] if (count := wire.counts.rate_limited["global"]) else [],
        "threads left open": [
            room for room in state.rooms.values() if not wire.channels[int(room.split("/")[1])].archived
        ],
        "log lines": audit.log_faults(night.trial.bot.output),
    }
    return {
        "players": len(night.people),
        "games": len(state.games),
        "dealt again": sum(game.redeals for game in state.games),
        "threads": len(wire.threads_of(night.channel)),
        "kills": dict(Counter(night.kills)),
        "seconds until every table was dealt": night.dealt_after,
        "requests": wire.counts.requests,
        "429s": dict(wire.counts.rate_limited),
        "faults": {name: found for name, found in faults.items() if found},
    }

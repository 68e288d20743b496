"""The people at a tournament, who play wherever they are called."""

import asyncio
import os
import re
import signal
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import msgspec

from engine.table.state import Table
from engine.tournament.state import Tournament
from tests.support.crowd.party import Party
from tests.support.screens import is_board
from tests.support.wire import NotOffered, Permission, happens

CALLS = {"opened": "open for sign-up", "moved": "has been moved", "check_in": "tournament is about to start"}


class Seated(Party):
    """Those whom one ping has called to a thread."""

    skips_waits = False  # the night decides when time passes

    def __init__(self, night, thread, table):
        super().__init__(night.wire, night.trial.rng, 0, channel=thread, pace=night.pace)
        self.people = [night.wire.users[person.id] for person in table.persons]
        self.table_id = table.id
        self.active = [person for person in self.people if person not in night.no_shows]
        self.glance_every, self.is_over = 0.05 + night.pace / 2, False

    def _own(self, messages):
        return [message for message in messages if f"t:{self.table_id}:".encode() in message.components_json]

    def board(self):
        boards = [message for message in self._own(self.channel.messages) if not message.content]
        return next((m for m in reversed(boards) if is_board(m)), None)

    def panel(self, person):
        return next(reversed(self._own(person.dm.messages)), None)

    @property
    def over(self):
        return self.is_over or self.channel.deleted

    async def step(self):
        return bool(self.board()) and await super().step()


class Night:
    def __init__(self, trial, size, pace, first=0):
        self.trial, self.wire, self.pace = trial, trial.wire, pace
        self.channel = self.wire.add_channel(trial.guild)
        self.organiser = self.wire.add_user("Organiser", permissions=Permission.MANAGE_EVENTS)
        self.people = [self.wire.add_user(f"N{number}x") for number in range(first, first + size)]
        self.no_shows, self.late_comer = self.people[: max(size // 20, 1)], self.people[-1]
        self.parties, self.tables, self.kills = {}, {}, []
        self.started_at, self.dealt_after, self.pinged = {}, {}, Counter()
        self.state, self.is_stored = None, False
        self.wire.on_message.append(self._note_message)

    def message(self):
        own = [m for m in self.channel.messages if b'"cup:' in m.components_json and not m.content]
        return own[-1] if own else None

    async def press(self, person, label, done):
        """Again and again, as a person would while the bot is down."""
        while not done():
            with suppress(NotOffered):
                if message := self.message():
                    await person.click(message, label)
            await happens(done, 0.1)

    def look(self):
        """At the database, to know whom to play for and when to kill."""
        audit = self.trial.audit
        rows = audit.query("SELECT snapshot FROM live_tournaments WHERE channel_id = ?", self.channel.id)
        self.is_stored = bool(rows)
        for (snapshot,) in rows:
            self.state = msgspec.json.decode(snapshot, type=Tournament)
            self.started_at.setdefault(self.state.round, time.monotonic())
        return self.state

    def has_joined(self, person):
        return self.look().number_of(person.id) is not None

    def is_here(self, person):
        return self.look().number_of(person.id) not in self.state.awaited

    async def kill(self, step):
        self.kills.append(step)
        await self.trial.bot.kill()
        await self.trial.bot.start()

    async def kill_at(self, step, call, cause):
        """The bot dies as Discord takes the first message of this call, before it can hear so."""
        self.kills.append(step)
        killed = asyncio.Event()

        def kill(change, message):
            if change == "create" and CALLS[call] in message.content and not killed.is_set():
                os.kill(self.trial.bot.pid, signal.SIGKILL)
                killed.set()

        self.wire.on_message.append(kill)
        causing = asyncio.ensure_future(cause)
        await asyncio.wait_for(killed.wait(), 60)
        await self.trial.bot.wait_exit()
        await self.trial.bot.start()
        await causing

    async def keep_playing(self):
        async with asyncio.TaskGroup() as players:
            while not self.look().ending and self.is_stored:
                playing = {game.table_id for game in self.state.playing}
                for party in self.parties.values():
                    party.is_over = party.table_id not in playing
                for thread_id, snapshot in self.trial.audit.query("SELECT channel_id, snapshot FROM live_tables"):
                    if snapshot[7:19].decode() in playing - self.parties.keys():
                        table = self.tables[snapshot[7:19].decode()] = msgspec.json.decode(snapshot, type=Table)
                        party = self.parties[table.id] = Seated(self, self.wire.channels[thread_id], table)
                        self.trial.audit.watch(party)
                        players.create_task(party.play())
                await self._next_news()
            for party in self.parties.values():
                party.is_over = True

    async def _next_news(self):
        """Each table that opens or ends is told in the tournament's channel, or by a ping."""
        seen = self._news()
        await happens(lambda: self._news() != seen, 0.5)

    def _news(self):
        return self.channel.changes, self.pinged.total()

    def only_waits(self):
        """Whether nobody who plays is waited for."""
        rows = self.trial.audit.query("SELECT snapshot FROM live_tables")
        tables = [msgspec.json.decode(snapshot, type=Table) for (snapshot,) in rows]
        absent = {person.id for person in self.no_shows}
        running = [table for table in tables if table.stage != "result"]
        return len(running) == len(self.look().playing) and all(
            table.stage == "countdown" or (table.awaited and {table.seats[s].user_id for s in table.awaited} <= absent)
            for table in running
        )

    def undealt(self, round_):
        """The tables of a round at which someone lacks the ping or their cards, or the board is not up."""
        games = [game for game in self.look().games if game.round == round_]
        parties = [self.parties.get(game.table_id) for game in games if not game.finishes]
        return not games or not all(
            party and party.board() and all(party.panel(p) and self.pinged[party.table_id, p.id] for p in party.people)
            for party in parties
        )

    def _note_message(self, change, message):
        if change != "create":
            return
        if "your table is here" in message.content:
            self.pinged.update((message.buttons[0]["custom_id"].split(":")[1], each) for each in message.pings)
        for call, words in CALLS.items():
            if words in message.content and message.channel is self.channel:
                self.pinged.update((call, each) for each in message.pings)

    def told(self, call):
        return {user_id for occasion, user_id in self.pinged if occasion == call}

    def announced(self):
        lines = [line for message in self.channel.messages for line in message.text.splitlines()]
        titles = [line for line in lines if "is the champion" in line or "A shared title" in line]
        return sorted(name for title in titles for name in re.findall(r"N\d+x", title))

    def champion_faults(self):
        """The winners of the final must be announced once, and be stored in the first place."""
        query, names = self.trial.audit.query, {person.name for person in self.people}
        firsts = query("SELECT name FROM tournament_places JOIN players ON id = player WHERE place = 1")
        stored = sorted(name for (name,) in firsts if name in names)
        winners = query(
            "SELECT name FROM match_seats JOIN matches m ON m.id = match JOIN players p ON p.id = player"
            " WHERE match_id = ? AND place = 1",
            f"{self.state.games[-1].table_id}-1",
        )
        is_right = stored and self.announced() == stored == sorted(name for (name,) in winners)
        return [] if is_right else [{"announced": self.announced(), "stored": stored, "won the final": winners}]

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

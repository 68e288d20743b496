"""Matches in play, written straight to the database of a bot that is not running.

Their messages are stand-ins until the bot redraws them.
"""

import time
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from cogs.table.clicks import Press
from cogs.table.messages.board import BOARD
from cogs.table.messages.context import ChannelFacts
from cogs.table.messages.notes import Notes
from cogs.table.messages.panel import Panel
from cogs.transport import channel as bot_side
from cogs.transport.installs import TOKEN_SECONDS
from data.store.core.database import Database
from engine.computer import decide, first_grab
from engine.options import Options
from engine.table import lobby, match
from engine.table.phases import Race
from engine.table.seat import Person, Seat, computer_seat
from engine.table.state import Table, new_id
from engine.table.waits import begin_wait, restart_wait
from engine.view import view_of
from tests.support.wire import TOKEN_PREFIX
from tests.support.wire.application import GUILD_INSTALL
from tests.support.wire.interaction import Token, Trigger
from tests.support.wire.message import COMPONENTS_V2, Origin
from tests.support.wire.model import snowflake

SEATS, DEALS, MATCHES = 4, 4, 30


class Moment(NamedTuple):
    table: Table
    moves_in_match: int
    moves_in_deal: int


def moments(rng):
    """The moment before every action of some matches between normal computers."""
    found, now = [], time.time()
    for _ in range(MATCHES):
        seats = [Seat(Person(1 + number, "P"), took_part=True) for number in range(SEATS)]
        table = match.deal_first(lobby.open_table("0/0", seats, "en", Options(deals=DEALS), now, rng), now, rng)
        in_match = in_deal = 0
        while table.stage != "result":
            deal, seed = table.deal, rng.getrandbits(32)
            if table.stage == "break":
                table, in_deal = match.deal_next(table, table.match, now, rng), 0
                continue
            if deal.phase == "grabac":
                table = begin_wait(table, Race(table.match), now)
                _, move = first_grab(deal, dict.fromkeys(range(SEATS), "normal"), seed)
            else:
                move = decide(view_of(deal, deal.awaited[0]), "normal", seed)
            if not (deal.phase == "turn" and deal.swapped):  # which a person does in one action
                in_match, in_deal = in_match + 1, in_deal + 1
                found.append(Moment(table, in_match, in_deal))
            table = match.play(table, move, now)
    return found


class Store:
    """`pace` dates the tokens. Without one, all of them have run out."""

    def __init__(self, wire, rng, *, by="buttons", pace=None, turns_only=False):
        self._wire, self._rng, self._by, self._pace = wire, rng, by, pace
        self._moments = [each for each in moments(rng) if each.table.deal.phase == "turn" or not turns_only]
        self._tables, self._dms = [], []

    def add(self, channel, people, *, computer_to_move=False):
        """A table at a random point of its match. Returns who is to act, unless it is a computer."""
        moment = self._rng.choice(self._moments)
        table = moment.table
        turn = table.awaited[0] if table.awaited else 0
        seats = [Seat(Person(person.id, person.name), took_part=True) for person in people]
        if computer_to_move:
            seats[turn] = computer_seat(0, "normal")
        table_id = new_id(self._rng)
        table = replace(
            restart_wait(table, time.time()),
            id=table_id,
            series=table_id,
            venue=f"{channel.guild.id}/{channel.id}",
            seats=tuple(seats),
        )
        # A board gets a token from each Grabac on buttons, and from a command whenever its last has run out.
        moves_ago = moment.moves_in_deal if self._by == "buttons" else moment.moves_in_match
        messages = [(BOARD, self._place(channel, people[0], _stand_in(), moves_ago))]
        for seat, person in enumerate(people):
            if seats[seat].is_computer:
                continue
            panel = _stand_in(table)
            moves_ago = (turn - seat) % SEATS or SEATS
            if moves_ago >= moment.moves_in_match:  # they have yet to move
                moves_ago = None
            by_dm = self._place(person.dm, person, panel, moves_ago if self._by == "buttons" else None)
            messages.append((Panel(person.id, True), by_dm))
            self._dms.append((person.id, person.dm.id))
            if self._by == "commands" and moves_ago:
                messages.append((Panel(person.id, False), self._place(channel, person, panel, moves_ago, person)))
        notes = Notes(messages, channel=ChannelFacts(had_bot=True))
        self._tables.append((channel.id, msgspec.json.encode(table), msgspec.json.encode(notes)))
        return None if computer_to_move else people[turn]

    async def write(self, path):
        def insert(db):
            db.executemany("INSERT INTO live_tables VALUES (?, ?, ?)", self._tables)
            db.executemany("INSERT INTO dm_channels VALUES (?, ?)", self._dms)

        database = await Database.open(path)
        await database.transact(insert)
        await database.close()

    def _place(self, channel, person, body, moves_ago, only_for=None):
        """Post a message, with the token of an interaction that was so many moves ago."""
        message = self._wire.post(channel, body, {}, only_for=only_for)
        if not (self._pace and moves_ago):
            return bot_side.Place(channel.id, message.id)
        id, age = snowflake(), moves_ago * self._pace % TOKEN_SECONDS
        origin = Origin(id, Trigger.COMPONENT, person, {GUILD_INSTALL: "0"}, None)
        token = Token(person, channel, time.monotonic() - age, None, origin, False, answered=True)
        token.original = token.reach(message).id
        self._wire.tokens[f"{TOKEN_PREFIX}{id}"] = token
        kept = bot_side.Token(f"{TOKEN_PREFIX}{id}", time.time() + TOKEN_SECONDS - age)
        return bot_side.Place(channel.id, message.id, kept, original=True, ephemeral=bool(only_for))


def _stand_in(panel_of=None):
    parts = [{"type": 10, "content": "As it was before the restart"}]
    if panel_of:
        refresh = {"type": 2, "style": 2, "label": "Refresh", "custom_id": Press(panel_of.id, "refresh", "").id}
        parts.append({"type": 1, "components": [refresh]})
    return {"flags": COMPONENTS_V2, "components": parts}

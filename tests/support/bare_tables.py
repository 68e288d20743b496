"""Tables with no bot around them, which are driven by `step` alone."""

from random import Random

import msgspec

from engine.actions import Give, Grab, Remont, Swap
from engine.live.clock import SteppedClock
from engine.live.services import Services
from engine.live.table import LiveTable
from engine.options import Options
from engine.table.events import AddedComputer, Joined, Moved, Started
from engine.table.lobby import open_table
from engine.table.seat import Person, Seat
from engine.table.state import Table
from engine.table.step import step
from engine.table.timeouts import due_at
from engine.time_events import TimePassed


def name_of(user_id):
    return f"Name{user_id}x"


def dealt_to(user_ids, rng, levels=(), now=0, **options):
    """The people sit in their order, and the computers after them."""
    host, *guests = user_ids
    table = open_table("100/200", [Seat(Person(host, name_of(host)))], "en", Options(**options), now, rng)
    joins = [Joined(guest, name_of(guest)) for guest in guests]
    computers = [AddedComputer(host, level, seen) for seen, level in enumerate(levels)]
    for event in (*joins, *computers, Started(host)):
        table = step(table, event, now, rng)
    return table


def started(people, seed=1, levels=(), **options):
    """The person in seat 0 has the id 1, and so on."""
    return dealt_to(range(1, people + 1), Random(seed), levels, **options)


def after(table, *events, at=None):
    """Unless a time is given, the events come as the table's wait begins."""
    for event in events:
        table = step(table, event, table.clock.began_at if at is None else at, Random(0))
    return table


def when_due(table):
    return after(table, TimePassed(), at=due_at(table))


def left_until(table, moment):
    while table.stage != "closed" and due_at(table) <= moment:
        table = when_due(table)
    return table


def as_press(table, move):
    """What the person in that seat sends to make this move."""
    match move:
        case Swap(_, give, take):
            cards = (give, take)
        case Give(_, card):
            cards = (card,)
        case Remont() | Grab():
            cards = move.cards
        case _:
            cards = ()
    return Moved(table.seats[move.seat].user_id, type(move).__name__.lower(), cards)


def running_unstored(table):
    """The table with its timer and its computers, on a clock that is stepped."""

    async def keep(before, after):
        return after

    live = LiveTable(table, Services(SteppedClock(table.clock.began_at), Random(0)), keep, lambda *_: None)
    live.show(table)
    return live


def through_storage(table):
    return msgspec.json.decode(msgspec.json.encode(table), type=Table)

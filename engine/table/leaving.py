"""Leaving a table, being put out of it, and stopping its match."""

from msgspec.structs import replace

from engine.refusal import Refused
from engine.results import Tally
from engine.table import events
from engine.table.lobby import unseat
from engine.table.outcome import close
from engine.table.phases import Lobby, Result
from engine.table.seat import Nobody, Person, PutOut, Resigned
from engine.table.state import Table, mark, with_phase, with_seat


def leave(table: Table, event: events.Left, now: float) -> Table:
    resigns = table.is_in_match(event.user_id)
    # Resigning needs this match's confirmation, and a confirmation is stale once there is nothing to resign.
    if event.confirmed_match != (table.match_number if resigns else None):
        raise Refused("stale")
    after = _depart(table, event.user_id, Resigned("leaving"), now)
    if after is table:
        table.require_seat(event.user_id)  # Its refusal says why there was nothing to leave.
    return after


def leave_server(table: Table, user_id: int, now: float) -> Table:
    return _depart(table, user_id, Resigned("leaving_server"), now)


def put_out(table: Table, event: events.Sanctioned, now: float) -> Table:
    return _depart(table, event.user_id, PutOut(event.how, event.by), now)


def may_remove(table: Table, user_id: int, *, is_moderator: bool) -> bool:
    return is_moderator or (isinstance(table.phase, Lobby) and user_id == table.host.id)


def remove(table: Table, event: events.Removed, now: float) -> Table:
    """Whoever is removed cannot sit down here again."""
    if table.fixture:
        raise Refused("tournament_table")
    if not may_remove(table, event.user_id, is_moderator=event.is_moderator):
        raise Refused("cannot_remove")
    if event.whom == event.user_id:
        raise Refused("remove_self")
    if event.whom not in table.people or isinstance(table.phase, Result):
        raise Refused("not_here")
    table = replace(table, kept_out=(*table.kept_out, mark(table.id, event.whom)))
    return _depart(table, event.whom, PutOut("removed", Person(event.user_id, event.name)), now)


def erase(table: Table, user_id: int, now: float) -> Table:
    """The person leaves, and their id and name go from wherever the table has them."""
    if table.is_in_match(user_id):  # Like Leave, this is taking part, so the rivals still get their win.
        table = with_seat(table, table.require_seat(user_id), took_part=True)
    table = _depart(table, user_id, Resigned("leaving"), now)
    for number, seat in enumerate(table.seats):
        if seat.user_id == user_id:
            table = with_seat(table, number, player=Nobody())
        if isinstance(seat.status, PutOut) and seat.status.by and seat.status.by.id == user_id:
            table = with_seat(table, number, status=PutOut(seat.status.how, None))
    match table.phase:
        case Lobby(_, tally) if user_id in tally.wins:
            return with_phase(table, tally=_without(tally, user_id))
        case Result(_, earned) if user_id in earned.tally.wins:
            return with_phase(table, earned=replace(earned, tally=_without(earned.tally, user_id)))
    return table


def has_anything_to_erase(table: Table, user_id: int) -> bool:
    return erase(table, user_id, table.clock.began_at) is not table


def ask_to_stop(table: Table, event: events.AskedToStop, now: float) -> Table:
    """A player of a running match votes. A lobby's host closes it at once, and so does a moderator any table."""
    is_lobby = isinstance(table.phase, Lobby)
    if table.fixture:
        raise Refused("tournament_table")
    if event.match_number is not None and (is_lobby or event.match_number != table.match_number):
        raise Refused("stale")
    if table.is_in_match(event.user_id):
        return with_seat(table, table.require_seat(event.user_id), wants_to_stop=True)
    is_seated = table.seat_of(event.user_id) is not None
    if (is_lobby and event.user_id == table.host.id) or (isinstance(table.phase, Result) and is_seated):
        return close(table, "stopped", now)
    if event.is_moderator:
        return close(table, "stopped", now, by=Person(event.user_id, event.name))
    raise Refused("host_only", host=table.host.name) if is_lobby and is_seated else Refused("cannot_stop")


def withdraw_vote(table: Table, user_id: int) -> Table:
    seat = table.require_seat(user_id)
    if not table.seats[seat].wants_to_stop:
        raise Refused("no_vote")
    return with_seat(table, seat, wants_to_stop=False)


def _depart(table: Table, user_id: int, status: Resigned | PutOut, now: float) -> Table:
    """`status` is what becomes of their seat if they are in a running match."""
    if table.is_waiting(user_id):
        return replace(table, waiting=tuple(person for person in table.waiting if person.id != user_id))
    if table.is_in_match(user_id):
        return with_seat(table, table.require_seat(user_id), status=status, wants_to_stop=False)
    lobby = table.phase
    if isinstance(lobby, Lobby) and any(person.id == user_id for person in (*table.persons, *lobby.last_players)):
        return unseat(table, lobby, user_id, now)
    return table


def _without(tally: Tally, user_id: int) -> Tally:
    return replace(tally, wins={other: wins for other, wins in tally.wins.items() if other != user_id})

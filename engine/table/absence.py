"""Missing turns, being away and coming back, and how a match goes on meanwhile."""

from msgspec.structs import replace

from engine.table import live_race, race_alone
from engine.table.clock import Paused
from engine.table.match import move_for
from engine.table.outcome import close, finish_match, resign_no_shows
from engine.table.phases import Call, Countdown, Race, Turns
from engine.table.seat import Away, Present, Resigned
from engine.table.state import Table, with_phase, with_seat, with_seats
from engine.table.waits import IDLE_SECONDS, begin_wait

MISSES_UNTIL_AWAY = 3
TURN_TIMES_UNTIL_RESIGNED = 5


def note_press(table: Table, user_id: int) -> Table:
    """Any press during a match shows that a player is there, and makes the match count for them."""
    number = table.seat_of(user_id)
    if number is None or not table.is_running or not table.seats[number].is_playing:
        return table
    seat, phase = table.seats[number], table.phase
    if seat.status != Present() or not seat.took_part:
        table = with_seat(table, number, status=Present(), took_part=True)
    if isinstance(phase, Turns) and phase.match.deal.turn == number and not phase.attended:
        table = with_phase(table, attended=True)
    return table


def note_miss(table: Table, number: int, now: float) -> Table:
    """This seat has let a whole turn run out."""
    status = table.seats[number].status
    assert isinstance(status, Present)
    misses = (*status.misses, table.clock.wait)
    return with_seat(table, number, status=Present(misses) if len(misses) < MISSES_UNTIL_AWAY else _away(table, now))


def resignations_due(table: Table) -> dict[int, float]:
    """By seat, when each of those who are away will have resigned. Nobody does during a pause."""
    if not table.is_running or table.clock.is_paused:
        return {}
    return {number: seat.status.resigns_at for number, seat in enumerate(table.seats) if isinstance(seat.status, Away)}


def resign_overdue(table: Table, now: float) -> Table:
    for number, resigns_at in resignations_due(table).items():
        if now >= resigns_at:
            table = with_seat(table, number, status=Resigned("staying_away"), wants_to_stop=False)
    return table


def pause(table: Table, now: float) -> Table:
    """Everyone counts as away, and nothing is played until all are back."""
    table = begin_wait(with_seats(table, lambda seat: seat.is_present, status=_away(table, now)), table.phase, now)
    lapses_at = now + max(table.options.turn_time, IDLE_SECONDS)
    return replace(table, clock=replace(table.clock, state=Paused(lapses_at)))


def go_on(table: Table, now: float) -> Table:
    """Do what follows from who is still there. Every change of a table ends with this."""
    if not table.is_running:
        return table
    if ended := _ending(table, now):
        return ended
    if table.clock.is_paused:
        if table.awaited:
            return table
        table = _resume(table, now)
    if not any(seat.is_present for seat in table.seats):
        return pause(table, now)
    while isinstance(table.phase, Turns) and (absent := _awaited_but_absent(table)):
        table = move_for(table, absent[0], now)
    table = live_race.finish_if_people_are_out(table, now)
    return race_alone.finish_if_all_raced(live_race.count_down_if_ready(table, now), now)


def _away(table: Table, now: float) -> Away:
    return Away(table.clock.wait, resigns_at=now + TURN_TIMES_UNTIL_RESIGNED * table.options.turn_time)


def _ending(table: Table, now: float) -> Table | None:
    """The ended table, if too few are left or all of them want to stop."""
    if table.no_shows and len(table.people_playing) - len(table.no_shows) < 2:
        # A tournament's game is not played out alone, but those who are late get their time first.
        if not _has_waited_for_no_shows(table):
            return None
        table = resign_no_shows(table)
    people = table.people_playing
    if not people:
        return close(table, "deserted", now)
    if sum(seat.is_playing for seat in table.seats) == 1:
        # Nobody wins by a rival's being put out.
        is_void = any(seat.is_put_out for seat in table.seats)
        return close(table, "put_out", now) if is_void else finish_match(table, now)
    return close(table, "stopped", now) if table.stop_votes == people else None


def _has_waited_for_no_shows(table: Table) -> bool:
    """Each gets a turn, since someone may be waiting for theirs. Between them they may miss as many as one player."""
    statuses = [table.seats[number].status for number in table.no_shows]
    misses = [len(status.misses) if isinstance(status, Present) else MISSES_UNTIL_AWAY for status in statuses]
    return all(misses) and sum(misses) >= MISSES_UNTIL_AWAY and not table.clock.is_paused


def _resume(table: Table, now: float) -> Table:
    match table.phase:
        case Turns(match):
            return begin_wait(table, Turns(match), now)
        case Call(match) | Countdown(match) | Race(match):
            # Whoever came back last must get no head start.
            return begin_wait(table, Call(match), now)
    return begin_wait(table, table.phase, now)


def _awaited_but_absent(table: Table) -> list[int]:
    return [number for number in table.awaited if not isinstance(table.seats[number].status, Present)]

"""What happens as a table's time passes, and when it runs out."""

from random import Random

from msgspec.structs import replace

from engine.actions import Dalje, Move, Stop, Sulundar
from engine.computer import decide
from engine.refusal import Refused
from engine.rules import Level
from engine.table import absence, race_alone
from engine.table.clock import READY_SECONDS, WAIT_STEP, begin_wait, due_at, ends_at
from engine.table.live_race import end_call
from engine.table.match import attend, computer_view, deal_next, play, play_for
from engine.table.outcome import close
from engine.table.state import RUNNING, TIMEOUTS_UNTIL_AWAY, Table, with_player, with_players
from engine.view import View

TIMEOUTS_UNTIL_RESIGNED = 6  # or someone could hold up a match by coming back each time, and never move
STAND_IN: Level = "normal"  # plays for whoever is absent


def expire(table: Table, now: float, rng: Random) -> Table:
    """The table after all that has fallen due. Unchanged if a move got there first."""
    if now < due_at(table):
        return table
    table = race_alone.read_clocks(absence.end_grace(table, now), now)
    if table.may_race_alone:
        table = with_players(
            table, lambda p: p.ready_at is not None and now >= p.ready_at + READY_SECONDS, ready_at=None
        )
    if now < ends_at(table) or race_alone.is_anyone_racing(table):
        while now >= table.since + table.waited + WAIT_STEP:
            table = replace(table, waited=table.waited + WAIT_STEP)
        return table
    if table.stage == "countdown":
        return begin_wait(table, "reveal", now)
    if table.stage == "race":
        return play(table, Stop(), now)
    if table.stage == "break":
        return deal_next(table, now, rng)
    if table.stage in ("play", "call", "alone"):
        return _time_out(table, now, rng)
    return close(table, "idle", now)


def hand_over(table: Table, seat: int, now: float, rng: Random, *, told: bool = True) -> Table:
    """Someone who waits gives the computer the seats that have sat on their move for too long."""
    overdue = absence.overdue(table, table.awaited)
    if not overdue or seat in overdue:
        raise Refused("not_overdue")
    for late in overdue:
        table = with_player(table, late, deserted=True, untold=not told)
    return _time_out(attend(table, seat), now, rng)


def _time_out(table: Table, now: float, rng: Random) -> Table:
    late, wait, untimed = [s for s in table.awaited if table.players[s].present], table.wait, table.deadline is None
    for seat in late:
        at_once = untimed or table.players[seat].unseen
        table = with_player(table, seat, timeouts=max(table.players[seat].timeouts + 1, at_once * TIMEOUTS_UNTIL_AWAY))
    away = [seat for seat in late if table.players[seat].timeouts >= TIMEOUTS_UNTIL_AWAY]
    if not untimed and any(player.present and not player.timeouts for player in table.players):
        for seat in away:
            table = with_player(table, seat, deserted=True)
    if untimed:  # the computer makes the move that is owed
        table = absence.withdraw(table, away, "away")
    if table.may_race_alone:
        table = race_alone.finish(table, now)
    elif table.stage == "call":
        table = end_call(table, now)
    while table.wait == wait:
        view = computer_view(table, table.awaited[0])
        table = play_for(table, _forced_move(view, rng, passes=not untimed), now)
    if table.stage not in RUNNING:
        return table
    stalling = [s for s in away if table.players[s].timeouts >= TIMEOUTS_UNTIL_RESIGNED and table.players[s].deserted]
    table = absence.withdraw(absence.withdraw(table, away, "away"), stalling, "resigned")
    return absence.go_on_without_absent(table, now)


def _forced_move(view: View, rng: Random, *, passes: bool) -> Move:
    assert view.seat is not None
    if view.phase == "turn" and passes:
        return Sulundar(view.seat) if Sulundar in view.legal else Dalje(view.seat)
    choice = decide(view, STAND_IN, rng.getrandbits(32))
    assert choice
    return choice

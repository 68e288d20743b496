"""What happens when a table's time runs out."""

from random import Random

from engine.actions import Dalje, Move, Stop, Sulundar
from engine.computer import decide
from engine.rules import Level
from engine.table.clock import begin_wait, due_at
from engine.table.match import current_deal, deal_next, end_call, play
from engine.table.outcome import close
from engine.table.seating import after_absence
from engine.table.state import Table, with_player
from engine.view import View, view_of

TIMEOUTS_UNTIL_AWAY = 3
STAND_IN: Level = "normal"  # plays for whoever is away


def expire(table: Table, now: float, rng: Random) -> Table:
    """The table after its deadline. Unchanged if a move got there first."""
    if now < due_at(table):
        return table
    if table.deadline is None or table.stage in ("lobby", "result"):
        return close(table, "idle", now)
    if table.stage == "countdown":
        return begin_wait(table, "reveal", now)
    if table.stage == "race":
        return play(table, Stop(), now)
    if table.stage == "break":
        return deal_next(table, now, rng)
    late, wait = table.awaited, table.wait
    if table.stage == "call":
        table = end_call(table, now)
    while table.wait == wait:
        table = play(table, _forced_move(view_of(current_deal(table), table.awaited[0]), rng), now)
    for seat in late:
        if (player := table.players[seat]).present:
            timeouts, since = player.timeouts + 1, player.missing_since or now
            table = with_player(
                table, seat, timeouts=timeouts, away=timeouts >= TIMEOUTS_UNTIL_AWAY, missing_since=since
            )
    return table if table.stage == "result" else after_absence(table, now)


def _forced_move(view: View, rng: Random) -> Move:
    assert view.seat is not None
    if view.phase == "turn":
        return Sulundar(view.seat) if Sulundar in view.legal else Dalje(view.seat)
    choice = decide(view, STAND_IN, rng.getrandbits(32))
    assert choice
    return choice

"""How long a table waits for each thing."""

from msgspec.structs import replace

from engine.table.state import Public, Stage, Table

IDLE_SECONDS = 15 * 60  # a lobby, or a result waiting for a rematch
UNTIMED_IDLE_SECONDS = 7 * 24 * 3600
COUNTDOWN_SECONDS = 3
RACE_SECONDS = 30
BREAK_SECONDS = 8
BRISK_BELOW_SECONDS = 5 * 60
_FIXED: dict[Stage, int] = {
    "lobby": IDLE_SECONDS,
    "result": IDLE_SECONDS,
    "countdown": COUNTDOWN_SECONDS,
    "race": RACE_SECONDS,
    "break": BREAK_SECONDS,
}


def begin_wait(table: Table, stage: Stage, now: float, seconds: float | None = None) -> Table:
    return restart_clock(replace(table, stage=stage, wait=table.wait + 1), now, seconds)


def restart_clock(table: Table, now: float, seconds: float | None = None) -> Table:
    seconds = seconds or _allowance(table)
    return replace(table, since=now, deadline=now + seconds if seconds else None)


def resume(table: Table, now: float) -> Table:
    """After an outage every clock starts afresh, and a table that fell idle meanwhile gets a day."""
    active_at = max(table.active_at, now - UNTIMED_IDLE_SECONDS + 24 * 3600)
    return restart_clock(replace(table, paused=None, active_at=active_at), now)


def due_at(table: Table) -> float:
    return table.deadline or table.active_at + UNTIMED_IDLE_SECONDS


def is_brisk(table: Public) -> bool:
    """Whether the players are expected to be watching, as opposed to dropping by for their turns."""
    return 0 < table.options.turn_seconds < BRISK_BELOW_SECONDS


def ping_at(table: Table) -> float | None:
    """When the people who are waited for get their one ping."""
    if not any(table.players[seat].present for seat in table.awaited):
        return None
    if table.deadline is None or not is_brisk(table):
        return table.since
    return table.since + (table.deadline - table.since) / 3


def _allowance(table: Table) -> float | None:
    if table.deal and table.stage in ("play", "call"):
        return table.options.turn_seconds / (1 if table.deal.phase == "turn" else 2)
    return _FIXED.get(table.stage)

"""How long a table waits for each thing. A wait belongs to whoever owes the move, and only a move ends it."""

from math import inf

from msgspec.structs import replace

from engine.table.state import Player, Public, Stage, Table, with_players, with_run

DAY = 24 * 3600
IDLE_SECONDS = 15 * 60  # a lobby, or a result waiting for a rematch
COUNTDOWN_SECONDS = 3
RACE_SECONDS = 30
READY_SECONDS = 30  # on a slow table
BREAK_SECONDS = 8
GRACE_SECONDS = 2 * 60  # from away to gone
# With no clock: until a rival may hand the seat to the computer, until the table does, and until it does so
# with the next, whose silence may mean that everyone has drifted off.
HAND_OVER_SECONDS, UNTIMED_SECONDS, UNTIMED_AFTER_SECONDS = DAY, 7 * DAY, 2 * DAY
# A long wait and a race alone store their progress this often, so that a short outage does not start them afresh.
WAIT_STEP, RUN_STEP = 30 * 60, 1
LONG_OUTAGE, LONG_RUN_OUTAGE = 3600, 60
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
    return replace(table, since=now, deadline=now + seconds if seconds else None, waited=0, extra=0)


def resume(table: Table, now: float) -> Table:
    """After an outage, or a correction of the clock. Only how long each wait had run is carried over."""
    seconds = max((table.deadline or table.since) - table.since, _allowance(table) or 0)
    # A solo game that an earlier release stored has a turn clock.
    untimed = (table.deadline is None and not table.may_race_alone) or (table.solo and not _allowance(table))
    afresh = abs(now - table.since - table.waited) >= LONG_OUTAGE or (not untimed and seconds <= table.waited)
    waited = 0 if afresh else table.waited
    table = replace(restart_clock(table, now - waited, seconds), waited=waited, extra=table.extra, paused=None)
    table = take_off(table) if untimed else table
    for seat, run in table.runs.items():
        if run.zero_at is not None and not run.over:
            watching = abs(now - run.zero_at - run.clocked) < LONG_RUN_OUTAGE  # or else it waits for their return
            zero_at = now - run.clocked if watching else None
            table = with_run(table, seat, zero_at=zero_at, limit=run.clocked + RACE_SECONDS)
    if table.may_race_alone:  # whoever was ready may have stopped watching
        table = with_players(table, lambda player: player.ready_at is not None, ready_at=None)
    return with_players(table, lambda player: player.warned_at is not None and not player.untold, warned_at=now)


def take_off(table: Table) -> Table:
    """The wait goes on as at a table with no clock."""
    return replace(table, deadline=None)


def go_on_untold(table: Table, now: float) -> Table:
    """Time is up, but those who are waited for could not be told. Nobody who was ready for Grabac is still watching."""
    slow = replace(table, call_unseen=True)
    return begin_wait(slow, "call", now) if slow.may_race_alone and not table.may_race_alone else take_off(table)


def is_taken_off(table: Table) -> bool:
    return table.deadline is None and bool(_allowance(table))


def extend(table: Table, wait: int, seconds: float) -> Table:
    """A hand was this late to arrive. The wait for it is at most doubled."""
    seconds = min(seconds, (_allowance(table) or 0) - table.extra)
    if table.wait != wait or table.stage != "play" or table.deadline is None or seconds <= 0:
        return table
    return replace(table, deadline=table.deadline + seconds, extra=table.extra + seconds)


def ends_at(table: Public) -> float:
    drifting = any(player.presence in ("away", "gone") and not player.deserted for player in table.players)
    return table.deadline or table.since + (UNTIMED_AFTER_SECONDS if drifting else UNTIMED_SECONDS)


def grace_ends(player: Player) -> float:
    return inf if player.warned_at is None else player.warned_at + (DAY if player.untold else GRACE_SECONDS)


def due_at(table: Table) -> float:
    """When `expire` next has something to do."""
    runs = [run.zero_at + run.clocked + RUN_STEP for run in table.runs.values() if run.zero_at is not None]
    # A race alone that began in time is run to its end.
    moments = runs or [ends_at(table), table.since + table.waited + WAIT_STEP]
    for player in table.players:
        moments.append(grace_ends(player))
        if player.ready_at is not None and table.may_race_alone:
            moments.append(player.ready_at + READY_SECONDS)
    return min(moments)


def ping_at(table: Table) -> float | None:
    """When the people who are waited for get their one ping."""
    if table.solo or not any(table.players[seat].present for seat in table.awaited):
        return None
    if table.deadline is None or not table.brisk:
        return table.since
    return table.since + (table.deadline - table.extra - table.since) / 3


def _allowance(table: Table) -> float | None:
    if table.may_race_alone:
        return DAY if table.call_unseen else table.options.turn_seconds or DAY
    if table.deal and table.stage in ("play", "call"):
        return table.turn_seconds / (1 if table.deal.phase == "turn" else 2)
    # Those who answer once a day must have time to take up an invitation.
    return DAY if table.stage == "lobby" and not table.brisk else _FIXED.get(table.stage)

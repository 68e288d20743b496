"""How deals and matches end, and who has won."""

from msgspec.structs import replace

from engine.events import Declared, Grabbed
from engine.results import DealResult, MatchResult, Participant
from engine.table.clock import begin_wait
from engine.table.state import RUNNING, Closure, Table


def finish_deal(table: Table, now: float) -> Table:
    assert table.deal
    scored = [event for event in table.deal.events if isinstance(event, Declared | Grabbed)]
    table = replace(
        table,
        banked=tuple(map(sum, zip(table.banked, table.deal.scores, strict=True))),
        made=tuple(
            kinds + tuple(event.kind for event in scored if event.seat == seat) for seat, kinds in enumerate(table.made)
        ),
    )
    if table.deal_number < table.deals:
        return begin_wait(table, "break", now)
    outcome = _outcome(table, table.banked, _forfeited(table), now)
    return begin_wait(replace(table, outcome=outcome), "result", now)


def close(table: Table, closure: Closure, now: float, last_to_leave: int | None = None) -> Table:
    """A match that ends early is void, unless someone walked out of a rated one.

    Then it is settled, so that leaving saves no rating: they come last and the others share first place.
    """
    if table.stage == "closed":
        return table
    rated = all(player.level is None for player in table.players)
    if table.stage in RUNNING and rated and any(player.left for player in table.players):
        forfeited = _forfeited(table)
        if len(forfeited) == len(table.players):
            forfeited -= {last_to_leave}  # there was nobody left to walk out on
        table = replace(table, outcome=_outcome(table, (0,) * len(table.players), forfeited, now))
    return begin_wait(replace(table, closure="finished" if table.stage == "result" else closure), "closed", now)


def deal_finished(before: Table, after: Table) -> DealResult | None:
    """The deal that the step from one state to the next has finished, if any."""
    if not (before.deal and after.deal and before.deal.phase != "over" and after.deal.phase == "over"):
        return None
    return DealResult(
        match_id=after.match_id,
        number=after.deal_number,
        guild_id=after.guild_id,
        channel_id=after.channel_id,
        finished_at=after.since,
        players=participants(after),
        deal=after.deal,
    )


def match_finished(before: Table, after: Table) -> MatchResult | None:
    return None if before.outcome else after.outcome


def participants(table: Table) -> tuple[Participant, ...]:
    return tuple(Participant(p.id if p.id > 0 else None, p.name, p.level is not None) for p in table.players)


def _forfeited(table: Table) -> frozenset[int]:
    return frozenset(seat for seat, p in enumerate(table.players) if p.left or p.covered * 4 > p.turns)


def _outcome(table: Table, merit: tuple[int, ...], forfeited: frozenset[int], now: float) -> MatchResult:
    standing = [-1 if seat in forfeited else points for seat, points in enumerate(merit)]
    return MatchResult(
        match_id=table.match_id,
        guild_id=table.guild_id,
        finished_at=now,
        players=participants(table),
        points=table.banked,
        places=tuple(1 + sum(other > own for other in standing) for own in standing),
        forfeited=forfeited,
    )

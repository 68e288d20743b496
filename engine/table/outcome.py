"""How deals and matches end, and who has won."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from engine.events import Declared, Grabbed
from engine.results import DealResult, MatchResult, Participant
from engine.table.clock import begin_wait
from engine.table.state import RUNNING, Closure, Player, Table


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
    return begin_wait(_settle(table, _seats(table, lambda player: player.left), now), "result", now)


def close(table: Table, closure: Closure, now: float, last_to_leave: int | None = None) -> Table:
    """A match that ends early is void, unless someone deserted a rated one.

    Then it is settled on its finished deals, so that going saves no rating.
    """
    if table.stage == "closed":
        return table
    rated = all(player.level is None for player in table.players)
    if table.stage in RUNNING and rated and (deserters := _deserters(table, closure, last_to_leave)):
        table = _settle(table, deserters, now)
    return begin_wait(replace(table, closure="finished" if table.stage == "result" else closure), "closed", now)


def places(merit: Sequence[int]) -> tuple[int, ...]:
    """1 is the best, and equals share a place."""
    return tuple(1 + sum(other > own for other in merit) for own in merit)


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


def _seats(table: Table, where: Callable[[Player], bool]) -> frozenset[int]:
    return frozenset(seat for seat, player in enumerate(table.players) if where(player))


def _deserters(table: Table, closure: Closure, last_to_leave: int | None) -> frozenset[int]:
    everyone = frozenset(range(len(table.players)))
    if last_to_leave is not None:
        return everyone - {last_to_leave}  # who had nobody left to walk out on
    # Friends who all drift off together have deserted nobody.
    gone = _seats(table, lambda p: p.left or (p.away and (p.missing_since or 0) < table.played_at))
    gone = gone.union(table.awaited if closure == "idle" else ())
    return _seats(table, lambda player: player.left) if gone == everyone else gone


def _settle(table: Table, deserters: frozenset[int], now: float) -> Table:
    forfeited = deserters | _seats(table, lambda player: player.covered * 4 > player.turns)
    if len(forfeited) == len(table.players):
        forfeited = deserters  # the others were equally absent, so the points decide between them
    outcome = MatchResult(
        match_id=table.match_id,
        guild_id=table.guild_id,
        finished_at=now,
        players=participants(table),
        points=table.banked,
        places=places([-1 if seat in forfeited else points for seat, points in enumerate(table.banked)]),
        forfeited=forfeited,
    )
    return replace(table, outcome=outcome)

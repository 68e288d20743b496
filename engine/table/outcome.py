"""How deals and matches end, who has won, and who has forfeited."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from engine.events import Declared, Grabbed
from engine.results import DealResult, MatchResult, Participant
from engine.table.clock import begin_wait
from engine.table.state import TIMEOUTS_UNTIL_AWAY, Closure, Player, Stage, Table, with_players

SULUNDARS_TO_COUNT = 2  # before that, a match that ends in its first deal earns nothing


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
    resigned = table.seats(lambda player: player.resigned)
    forfeited = table.seats(lambda player: player.resigned or missed_too_much(player))
    # If all were equally absent, the points decide between them.
    return _end(_settle(table, resigned if len(forfeited) == len(table.players) else forfeited, now), "result", now)


def win_by_forfeit(table: Table, now: float) -> Table:
    return _end(_settle(table, table.seats(_has_forfeited), now), "result", now)


def close(table: Table, closure: Closure, now: float) -> Table:
    """A match that ends early is void, unless someone has forfeited it. Then its finished deals rank the others."""
    if table.stage == "closed":
        return table
    if table.at_stake and table.seats(lambda player: _has_forfeited(player) and player.counts):
        table = _settle(table, table.seats(_has_forfeited), now, cut_short=table.fixture is not None)
    return _end(replace(table, closure="finished" if table.stage == "result" else closure), "closed", now)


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
        venue=after.venue,
        finished_at=after.since,
        players=tuple(
            who if player.counts else replace(who, user_id=None)
            for who, player in zip(participants(after), after.players, strict=True)
        ),
        deal=after.deal,
        language=after.language,
        unattended=after.unattended,
    )


def match_finished(before: Table, after: Table) -> MatchResult | None:
    """The match that the step has finished, among the seats that it counts for."""
    outcome, seats = after.outcome, counted_seats(after)
    if before.outcome or not outcome or len(seats) < 2:
        return None
    return replace(
        outcome,
        players=tuple(outcome.players[seat] for seat in seats),
        points=tuple(outcome.points[seat] for seat in seats),
        places=places([-outcome.places[seat] for seat in seats]),
        forfeited=frozenset(place for place, seat in enumerate(seats) if seat in outcome.forfeited),
    )


def counted_seats(table: Table) -> tuple[int, ...]:
    return table.seats(lambda player: player.counts)


def participants(table: Table) -> tuple[Participant, ...]:
    return tuple(Participant(p.id if p.id > 0 else None, p.name, p.level is not None) for p in table.players)


def missed_too_much(player: Player) -> bool:
    return player.covered * 4 > player.turns


def _has_forfeited(player: Player) -> bool:
    return player.resigned or (player.absent and player.deserted)


def _end(table: Table, stage: Stage, now: float) -> Table:
    table = with_players(table, lambda player: True, vote=0, warned_at=None)
    return begin_wait(replace(table, runs={}), stage, now)


def _settle(table: Table, forfeited: Collection[int], now: float, *, cut_short: bool = False) -> Table:
    """A tournament's game that is `cut_short` earns nobody anything, though a forfeit still costs."""
    assert table.deal
    forfeited = {*forfeited, *table.seats(lambda player: player.no_show)}
    # Below every score, by the order of going. Whoever is here at the end was the last to go.
    last = 1 + max(player.absence for player in table.players)
    merit = [
        (player.absence or last) - last - 1 if seat in forfeited else table.banked[seat]
        for seat, player in enumerate(table.players)
    ]
    sulundars = sum(type(event) is Declared for event in table.deal.events)
    attended = any(player.deserted or player.timeouts < TIMEOUTS_UNTIL_AWAY for player in table.players)
    outcome = MatchResult(
        match_id=table.match_id,
        venue=table.venue,
        finished_at=now,
        players=participants(table),
        points=table.banked,
        places=places(merit),
        forfeited=frozenset(forfeited),
        played=attended
        and not cut_short
        and (table.deal_number > 1 or table.deal.phase == "over" or sulundars >= SULUNDARS_TO_COUNT),
    )
    return replace(table, outcome=outcome)

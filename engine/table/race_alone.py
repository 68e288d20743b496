"""Grabac on a slow table: each person races the whole pool in private, and the times decide."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from engine.actions import Grab, Stop
from engine.cards import Cards
from engine.combinations import kind_of
from engine.computer import first_grab
from engine.deal import Deal
from engine.events import Grabbed
from engine.play import apply
from engine.refusal import Refused
from engine.table.outcome import finish_deal
from engine.table.phases import Call, Match, RaceAlone, Racer, RaceResult, Run, RunOver, RunUnderWay, RunWaiting
from engine.table.state import Table, with_phase
from engine.table.waits import RACE_SECONDS

STILL_WATCHING_SECONDS = 60  # After a longer outage, a racer's clock waits for their next tap.


def begin(table: Table, user_id: int, now: float) -> Table:
    """Someone asks for their pool, or for the one that they are racing already."""
    seat, phase = table.require_seat(user_id), table.phase
    if table.clock.is_paused:
        raise Refused("paused")
    if isinstance(phase, Call) and table.may_race_alone:
        return replace(table, phase=RaceAlone(phase.match, {seat: Run(RunWaiting())}))
    if not isinstance(phase, RaceAlone):
        raise Refused("no_call")
    if seat not in phase.runs:
        if table.clock.seconds_left(now) <= 0:  # The phase only lasts for the races that are under way.
            raise Refused("race_over")
        return with_phase(table, runs=phase.runs | {seat: Run(RunWaiting())})
    if phase.runs[seat].is_over:
        raise Refused("already_raced")
    return table


def start_run(table: Table, user_id: int, now: float) -> Table:
    seat, phase = table.require_seat(user_id), table.phase
    if not isinstance(phase, RaceAlone) or table.clock.is_paused:
        return table
    match phase.runs.get(seat):
        case Run(RunWaiting(elapsed), grabs):
            return with_phase(table, runs=phase.runs | {seat: Run(RunUnderWay(now - elapsed), grabs)})
    return table


def grab(table: Table, user_id: int, cards: Cards, now: float) -> Table:
    """The four are right or wrong in this person's own pool. What they are worth shows when all have raced."""
    seat = table.require_seat(user_id)
    phase = start_run(table, user_id, now).phase  # A grab also starts a clock that is waiting.
    run = phase.runs.get(seat) if isinstance(phase, RaceAlone) else None
    if not (isinstance(phase, RaceAlone) and run and isinstance(run.state, RunUnderWay)):
        raise Refused("race_over")
    own = apply(own_deal(phase.match.deal, seat, run), Grab(seat, cards))
    is_over = own.phase == "over" or seat in own.out
    grabs = (*run.grabs, (now - run.state.began_at, cards))
    return with_phase(table, runs=phase.runs | {seat: Run(RunOver() if is_over else run.state, grabs)})


def own_deal(deal: Deal, seat: int, run: Run) -> Deal:
    """The deal as if nobody else had grabbed."""
    for _, cards in run.grabs:
        deal = apply(deal, Grab(seat, cards))
    return deal


def ends_at(run: Run) -> float | None:
    """When a run that is under way ends, unless its racer grabs again."""
    return run.state.began_at + _last_grab_time(run) + RACE_SECONDS if isinstance(run.state, RunUnderWay) else None


def run_ends(table: Table) -> list[float]:
    runs = table.phase.runs.values() if isinstance(table.phase, RaceAlone) else ()
    return [end for end in map(ends_at, runs) if end is not None]


def end_overdue_runs(table: Table, now: float) -> Table:
    if not isinstance(table.phase, RaceAlone) or all(now < end for end in run_ends(table)):
        return table
    runs = dict(table.phase.runs)
    for seat, run in runs.items():
        if (end := ends_at(run)) is not None and now >= end:
            runs[seat] = Run(RunOver(), run.grabs)
    return with_phase(table, runs=runs)


def after_outage(run: Run, outage_began_at: float, seconds_lost: float, now: float) -> Run:
    if not isinstance(run.state, RunUnderWay):
        return run
    last_grab_time = _last_grab_time(run)
    elapsed = outage_began_at - run.state.began_at
    # The outage's start is only roughly known, so this is kept between the last grab and the racer's time limit.
    elapsed = min(max(elapsed, last_grab_time), last_grab_time + RACE_SECONDS)
    is_watching = seconds_lost < STILL_WATCHING_SECONDS
    return Run(RunUnderWay(now - elapsed) if is_watching else RunWaiting(elapsed), run.grabs)


def finish_if_all_raced(table: Table, now: float) -> Table:
    return finish(table, now) if isinstance(table.phase, RaceAlone) and not table.awaited else table


def finish(table: Table, now: float) -> Table:
    match = table.match
    assert match
    runs = table.phase.runs if isinstance(table.phase, RaceAlone) else {}
    deal = _play_in_order_of_times(table, match, runs)
    racers = tuple(_racer(seat, runs.get(seat), match.deal, deal) for seat in range(deal.seats))
    table = replace(table, seats=tuple(replace(seat, wants_to_stop=False) for seat in table.seats))
    return finish_deal(table, replace(match, deal=deal, raced_alone=RaceResult(match.deal_number, racers)), now)


def _play_in_order_of_times(table: Table, match: Match, runs: dict[int, Run]) -> Deal:
    deal = match.deal
    tie_break = Random(match.lot).sample(range(deal.seats), deal.seats)
    queue = [(elapsed, Grab(seat, cards)) for seat, run in runs.items() for elapsed, cards in run.grabs]
    queue.sort(key=lambda timed: (timed[0], tie_break[timed[1].seat]))
    computers = {number: seat.level for number, seat in enumerate(table.seats) if seat.level}
    last_grab_at = 0.0  # As in a live race, the computers look afresh whenever something has happened.
    while deal.phase == "grabac":
        seconds_to_see, computers_grab = first_grab(deal, computers, match.lot) or (0, None)
        if computers_grab and (not queue or last_grab_at + seconds_to_see < queue[0][0]):
            deal = apply(deal, computers_grab)
            last_grab_at += seconds_to_see
        elif queue:
            elapsed, persons_grab = queue.pop(0)
            with suppress(Refused):  # Someone was faster to one of the cards.
                deal = apply(deal, persons_grab)
                last_grab_at = elapsed
        else:
            deal = apply(deal, Stop())
    return deal


def _racer(seat: int, run: Run | None, before: Deal, after: Deal) -> Racer:
    finds = [elapsed for elapsed, cards in (run.grabs if run else ()) if kind_of(cards, before.rules.ace)]
    return Racer(
        points=after.scores[seat] - before.scores[seat],
        grabs=sum(type(event) is Grabbed and event.seat == seat for event in after.events[len(before.events) :]),
        finds=len(finds),
        first_find=finds[0] if finds else None,
    )


def _last_grab_time(run: Run) -> float:
    return run.grabs[-1][0] if run.grabs else 0

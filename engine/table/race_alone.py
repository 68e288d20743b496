"""Grabac on a slow table: each person races the whole pool in private, and the times decide."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from engine.actions import Grab, Stop
from engine.computer import first_grab
from engine.deal import Deal
from engine.play import apply
from engine.refusal import Refused
from engine.table.clock import RACE_SECONDS, RUN_STEP, ends_at
from engine.table.match import note_move
from engine.table.outcome import finish_deal
from engine.table.state import RaceResult, Run, Table, with_players, with_run


def begin(table: Table, seat: int, now: float) -> Table:
    """Someone asks for their pool, or for the one that they are racing already."""
    if not table.may_race_alone:
        raise Refused("no_call")
    if seat in table.runs:
        if table.runs[seat].over:
            raise Refused("already_raced")
        return note_move(table, seat)
    if now >= ends_at(table) and table.runs:
        raise Refused("race_over")
    table = with_players(note_move(table, seat), lambda player: True, ready_at=None)
    return replace(table, stage="alone", runs=table.runs | {seat: Run(RACE_SECONDS)})


def start_clock(table: Table, seat: int, now: float) -> Table:
    """The cards are on this person's screen."""
    run = table.runs.get(seat)
    if run is None or run.over or run.zero_at is not None:
        return table
    return with_run(table, seat, zero_at=now - run.clocked)


def grab(table: Table, move: Grab, now: float) -> Table:
    """Scored or wrong in this person's own pool. What it is worth shows only when all have raced."""
    seat = move.seat
    run = start_clock(table, seat, now).runs.get(seat)
    if run is None or run.zero_at is None:
        raise Refused("race_over")
    own, reading = apply(own_deal(table, seat), move), now - run.zero_at
    grabs = (*run.grabs, (reading, move.cards))
    table = with_run(table, seat, zero_at=run.zero_at, clocked=reading, limit=reading + RACE_SECONDS, grabs=grabs)
    return finish_if_raced(_end_run(table, seat) if own.phase == "over" or seat in own.out else table, now)


def own_deal(table: Table, seat: int) -> Deal:
    """The deal as if nobody else had grabbed."""
    deal = table.deal
    assert deal
    for _, cards in table.runs[seat].grabs:
        deal = apply(deal, Grab(seat, cards))
    return deal


def read_clocks(table: Table, now: float) -> Table:
    for seat, run in table.runs.items():
        if run.zero_at is not None and now >= run.zero_at + run.clocked + RUN_STEP:
            table = with_run(table, seat, clocked=now - run.zero_at)
            table = _end_run(table, seat) if now - run.zero_at >= run.limit else table
    return finish_if_raced(table, now)


def is_anyone_racing(table: Table) -> bool:
    return any(run.zero_at is not None for run in table.runs.values())


def finish_if_raced(table: Table, now: float) -> Table:
    return finish(table, now) if table.stage == "alone" and not table.awaited else table


def finish(table: Table, now: float) -> Table:
    """Put everyone's grabs through the rules, the fastest first."""
    before = deal = table.deal
    assert before and deal
    lot = Random(table.lot)
    tie_break = lot.sample(range(deal.seats), deal.seats)
    queue = [(reading, Grab(seat, cards)) for seat, run in table.runs.items() for reading, cards in run.grabs]
    queue.sort(key=lambda timed: (timed[0], tie_break[timed[1].seat]))
    computers = {seat: player.level for seat, player in enumerate(table.players) if player.level}
    changed_at = 0.0  # as in a live race, the computers look afresh whenever something has happened
    while deal.phase == "grabac":
        plan = first_grab(deal, computers, table.lot)
        if plan and (not queue or changed_at + plan[0] < queue[0][0]):
            deal, changed_at = apply(deal, plan[1]), changed_at + plan[0]
        elif queue:
            reading, move = queue.pop(0)
            with suppress(Refused):  # someone was faster
                deal, changed_at = apply(deal, move), reading
        else:
            deal = apply(deal, Stop())
    won = tuple(after - earlier for after, earlier in zip(deal.scores, before.scores, strict=True))
    return finish_deal(replace(table, deal=deal, runs={}, raced_alone=RaceResult(table.deal_number, won)), now)


def _end_run(table: Table, seat: int) -> Table:
    return with_run(table, seat, zero_at=None, over=True)

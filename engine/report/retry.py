"""Trying a mistake again: its position as a table, and the verdict on another move there. Nothing is kept."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from engine.actions import Grab, Move
from engine.computer.advice import MATTERS, Comparison, Reason
from engine.deal import Deal
from engine.options import Language, Options
from engine.report.verdicts import Verdict
from engine.table.lobby import open_table
from engine.table.phases import Match, Race, Turns
from engine.table.seat import Person, Seat
from engine.table.view import TableView, table_view
from engine.table.waits import begin_wait
from engine.view import View

AS_GOOD = MATTERS / 2  # A move that loses less than this to the better one is nearer to it than to any listed mistake.


class Retry(Struct, frozen=True):
    move: Move
    is_as_good: bool
    # If it is as good, why it beats the move that was played. Otherwise, why the better move beats it.
    reason: Reason | None
    chance: float = 0  # the chance to win after it, where the search was asked
    better_chance: float = 0


def table_at(deal: Deal, seat: int, names: Sequence[str], language: Language) -> TableView:
    """The seat's view of a table at which this is the position."""
    seats = tuple(Seat(Person(number, name)) for number, name in enumerate(names))
    table = open_table("", seats, language, Options(rules=deal.rules, deals=1), 0, Random(0))
    match = Match(deal=deal, deal_number=1, lot=0, banked=(0,) * deal.seats, made=((),) * deal.seats)
    return table_view(begin_wait(table, Race(match) if deal.phase == "grabac" else Turns(match), 0), seat)


def judge_retry(view: View, mistake: Verdict, move: Move) -> Retry:
    """`move` must be legal in the view, which is the one that the mistake was made in."""
    played, better = mistake.move, mistake.reason.move
    comparison = Comparison(view, move.seat)
    if comparison.points(move) < comparison.points(better):
        return Retry(move, False, comparison.reason(better, move))
    if isinstance(move, Grab):
        return Retry(move, True, comparison.reason(move, played))
    from engine.computer.coach import Coach  # brings in NumPy, which the bot's own process should not load

    coach = Coach(view, move.seat)
    move = coach.as_searched(move)
    if move in (played, better):
        return Retry(move, move == better, mistake.reason)
    chances = coach.chances(move, better)
    mends, lacks = comparison.reason(move, played), comparison.reason(better, move)
    # Small gaps are lost in the search's noise, so a move that the cards show to be the same mistake does not pass.
    if chances.loss < AS_GOOD and (mends or not lacks):
        return Retry(move, True, mends, *chances)
    return Retry(move, False, lacks, *chances)

"""What one audience may know of a table."""

from functools import lru_cache
from operator import attrgetter
from random import Random
from typing import Literal

from msgspec.structs import replace

from engine.cards import Cards, shuffled
from engine.combinations import Kind
from engine.events import Called, Declared, Grabbed
from engine.results import Tally
from engine.table.outcome import was_played
from engine.table.phases import Call, Closed, Closure, Earned, Lobby, Race, RaceAlone, RaceResult, Result, Run, Stage
from engine.table.race_alone import own_deal
from engine.table.seat import Person
from engine.table.state import Public, Table
from engine.table.taps import Verb
from engine.view import View, view_of

_public_values = attrgetter(*Public.__struct_fields__)


class TableView(Public, frozen=True, kw_only=True):
    """All that is public, and what is listed here of the phase. Nothing else of it reaches a screen."""

    seat: int | None  # The public has none.
    stage: Stage
    awaited: tuple[int, ...]
    is_running: bool
    is_against_computers: bool
    is_solo: bool
    is_brisk: bool
    may_race_alone: bool
    # Before a rematch
    last_players: tuple[Person, ...] = ()
    tally: Tally = Tally()
    # From the first deal on
    deal: View | None = None
    deal_number: int = 0
    points: tuple[int, ...] = ()  # by seat, in the whole match
    made: tuple[tuple[Kind, ...], ...] = ()
    hinted: bool = False
    raced_alone: RaceResult | None = None
    # In Grabac
    ready: tuple[int, ...] = ()
    pool_size: int = 0  # This is known while the cards are still face down.
    layout: Cards = ()  # the face-up pool by place, taken cards included
    run: Run | None = None  # this seat's race alone, and then `deal` holds its grabs and nobody else's
    # At the end
    earned: Earned = Earned()
    was_played: bool = False
    closure: Closure | None = None
    stopped_by: Person | None = None

    @property
    def has_result(self) -> bool:
        return self.stage == "result" or self.closure == "finished"

    @property
    def deadline(self) -> float | None:
        """The one to show. A solo game's is a week away."""
        return None if self.is_solo and self.stage in ("play", "call") else self.clock.deadline

    def stamp(self, verb: Verb | Literal["card"]) -> str:
        """What a button is offered for. A press counts only while its stamp is still this one.

        Each stamp changes with whatever would give the press another meaning, and with nothing that
        other players do meanwhile.
        """
        deal, this_deal = self.deal, f"{self.match_number}.{self.deal_number}"
        if deal is None or verb == "grab":
            return this_deal
        if verb == "sulundar":
            return f"{this_deal}.{sum([type(e) is Declared and e.seat == self.seat for e in deal.events])}"
        if verb == "odzacar":
            return f"{this_deal}.{sum([type(e) is Called for e in deal.events])}"
        return f"{self.clock.wait}s" if deal.swapped and deal.phase == "turn" else str(self.clock.wait)


def table_view(table: Table, seat: int | None = None) -> TableView:
    view = TableView(
        **dict(zip(Public.__struct_fields__, _public_values(table), strict=True)),
        seat=seat,
        stage=table.stage,
        awaited=table.awaited,
        is_running=table.is_running,
        is_against_computers=table.is_against_computers,
        is_solo=table.is_solo,
        is_brisk=table.is_brisk,
        may_race_alone=table.may_race_alone,
    )
    match table.phase:
        case Lobby(last_players, tally):
            return replace(view, last_players=last_players, tally=tally)
        case Call(_, ready):
            view = replace(view, ready=tuple(ready))
        case RaceAlone(_, runs) if seat is not None:
            view = replace(view, run=runs.get(seat))
        case Result(_, earned):
            view = replace(view, earned=earned, tally=earned.tally, was_played=was_played(table))
        case Closed(reason, _, earned, by):
            view = replace(view, earned=earned, tally=earned.tally, was_played=was_played(table))
            view = replace(view, closure=reason, stopped_by=by)
    return _with_match(view, table)


def _with_match(view: TableView, table: Table) -> TableView:
    match, seat, run = table.match, view.seat, view.run
    if match is None:
        return view
    deal = view_of(own_deal(match.deal, seat, run) if run and seat is not None else match.deal, seat)
    layout = laid_out(deal, match.lot, seat if run else None) if match.deal.phase == "grabac" else ()
    is_face_up = (run or isinstance(table.phase, Race)) and not table.clock.is_paused
    return replace(
        view,
        deal=replace(deal, pool=()) if layout and not is_face_up else deal,
        deal_number=match.deal_number,
        points=match.points,
        made=match.made,
        hinted=match.hinted,
        raced_alone=match.raced_alone,
        pool_size=len(layout),
        layout=layout if is_face_up else (),
    )


def laid_out(view: View, lot: int, seat: int | None = None) -> Cards:
    """The pool as it was first laid out: for everyone, or for a seat that races alone."""
    cards = {*view.pool, *(card for event in view.events if type(event) is Grabbed for card in event.cards)}
    return tuple([card for card in _order(lot, seat) if card in cards])


@lru_cache(maxsize=1024)
def _order(lot: int, seat: int | None) -> Cards:
    return shuffled(Random(f"{lot} {seat}"))

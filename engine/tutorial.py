"""The tutorial: a fixed deal, and the steps that lead a newcomer through it.

Nothing is kept between two presses. A `Position` is enough to play the deal again up to where it stands.
"""

from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.actions import Dalje, Give, Move, Sulundar, Swap
from engine.cards import Card, Cards
from engine.deal import new_deal
from engine.options import Language, Options
from engine.refusal import Refused
from engine.table import match, taps
from engine.table.events import Event, Moved, SaidReady, Shown
from engine.table.lobby import open_table
from engine.table.phases import Match, Turns
from engine.table.picks import Picks
from engine.table.seat import Person, Seat, computer_seat
from engine.table.state import Table
from engine.table.step import step as step_table
from engine.table.timeouts import due_at
from engine.table.view import TableView, table_view
from engine.table.waits import begin_wait
from engine.time_events import TimePassed

LEARNER_ID = 1
LEARNER, RIVAL = 0, 1  # The learner deals, since the remont is the dealer's.
NOW = 0.0  # Nothing is timed.
_DEALT = (
    "3S 3H 5D KC",  # the learner
    "4D 5H 8D 9C",  # the rival
    "JS 4C 5C 2H",  # the centre
    "4H 6H 10H QH",  # the learner's next three hands
    "8S 8H 8C JD",
    "2S 6D 6C 7S",
    "6S 7C",  # the remont
    "AS 2D 3C 4S",  # ready-made hands, which use up the reserve
    "9S 9H 9D 10S",
    "10D 10C JH QS",
    "JC QD QC KS",
    "KD AH AD AC",
    "2C 3D 5S 7H 7D KH",  # Whichever cards the remont buries, the pool's one combination is 2223.
)
DECK: Cards = tuple(" ".join(_DEALT).split())


class LessonStep(Struct, frozen=True):
    name: str
    verb: taps.Verb | Literal["skip", "ready"]
    cards: Cards = ()  # A remont names none, since any two will do.
    then: tuple[Move, ...] = ()  # what is played before the next step


OPENING = Swap(RIVAL, "9C", "5C")
TO_GRABAC = (
    Swap(RIVAL, "JD", "6S"),
    Sulundar(RIVAL),
    Swap(LEARNER, "2S", "7C"),
    *(Sulundar(LEARNER), Sulundar(RIVAL)) * 3,
)
STEPS = (
    LessonStep("swap", "swap", ("KC", "4C")),
    LessonStep("run", "sulundar"),
    LessonStep("suit", "sulundar", then=(Dalje(RIVAL),)),
    LessonStep("odzacar", "odzacar", then=(Give(RIVAL, "8D"),)),
    LessonStep("give", "give", ("JD",)),
    LessonStep("rank", "sulundar", then=(Dalje(RIVAL),)),
    LessonStep("dalje", "dalje"),
    LessonStep("remont", "remont"),
    LessonStep("skip", "skip", then=TO_GRABAC),
    LessonStep("ready", "ready"),
    LessonStep("grab", "grab", ("2S", "2H", "2C", "3D")),
)


class Position(Struct, frozen=True):
    done: int = 0  # steps
    picks: Cards = ()
    buried: Cards = ()  # the learner's choice in the remont

    @property
    def step(self) -> LessonStep | None:
        """None once the tutorial is over."""
        return STEPS[self.done] if self.done < len(STEPS) else None


class Lesson:
    """The table as it stands at a position."""

    def __init__(self, position: Position, name: str, language: Language) -> None:
        self.position = position
        table = _dealt(name, language)
        for step in STEPS[: position.done]:
            table = _played(table, step, position.buried if step.verb == "remont" else step.cards)
        self.view: TableView = table_view(table, LEARNER)

    @property
    def wanted_cards(self) -> Cards:
        """The cards whose tap would bring the step on."""
        step = self.position.step
        if step is None or self.view.deal is None:
            return ()
        cards = self.view.deal.centre if step.verb == "remont" else step.cards
        return tuple(card for card in cards if card not in self.position.picks)

    def press(self, verb: str) -> Position:
        """The position after a button that is no card. Raises `Refused`."""
        step = self.position.step
        if step is None or verb != step.verb:
            raise Refused("off_script")
        if verb != "grab":
            return self._next()
        four = Picks(self.position.picks).four
        if four is None:
            return replace(self.position, picks=())
        # Grabac lets the learner err, and then try again.
        if set(four) != set(step.cards):
            raise Refused("wrong_grab", four)
        return self._next()

    def tap(self, card: Card) -> Position:
        """The position after a tap on a card. Raises `Refused`."""
        step, picks = self.position.step, self.position.picks
        assert self.view.deal
        if step and step.verb == "grab":
            return replace(self.position, picks=Picks(picks).toggled(card).cards)
        if card not in self.wanted_cards + picks:
            raise Refused("off_script")
        picks, verb = taps.tap(self.view.deal, picks, card)
        if verb is None:
            return replace(self.position, picks=picks)
        return replace(self._next(), buried=picks) if verb == "remont" else self._next()

    def _next(self) -> Position:
        return replace(self.position, done=self.position.done + 1, picks=())


def _dealt(name: str, language: Language) -> Table:
    seats = Seat(Person(LEARNER_ID, name)), computer_seat(0, "easy")
    table = open_table("", seats, language, Options(), NOW, Random(0))
    deal = new_deal(DECK, len(seats), LEARNER, table.options.rules)
    first = Match(deal=deal, deal_number=1, lot=0, banked=(0, 0), made=((), ()))
    return match.play(begin_wait(table, Turns(first), NOW), OPENING, NOW)


def _played(table: Table, step: LessonStep, cards: Cards) -> Table:
    if step.verb == "ready":
        countdown = _after(table, SaidReady(LEARNER_ID))
        revealed = _after(countdown, TimePassed(), due_at(countdown))
        table = _after(revealed, Shown(revealed.clock.wait))
    elif step.verb != "skip":
        table = _after(table, Moved(LEARNER_ID, step.verb, cards))
    for move in step.then:
        table = match.play(table, move, NOW)
    return table


def _after(table: Table, event: Event, now: float = NOW) -> Table:
    return step_table(table, event, now, Random(0))

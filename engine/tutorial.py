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
from engine.table import live_race, match, taps
from engine.table.clock import begin_wait, due_at
from engine.table.picks import Picks, tap_pool
from engine.table.seating import COMPUTER_NAMES
from engine.table.state import Player, Table
from engine.table.timeouts import expire
from engine.table.view import TableView, table_view

LEARNER, RIVAL = 0, 1  # the learner deals, since the remont is the dealer's
NOW = 0.0  # nothing is timed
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
    "2C 3D 5S 7H 7D KH",  # whichever cards the remont buries, the pool's one combination is 2223
)
DECK: Cards = tuple(" ".join(_DEALT).split())


class LessonStep(Struct, frozen=True):
    name: str
    verb: taps.Verb | Literal["skip", "ready"]
    cards: Cards = ()  # a remont names none: any two will do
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
        self._table = _dealt(name, language)
        for step in STEPS[: position.done]:
            self._table = _played(self._table, step, position.buried if step.verb == "remont" else step.cards)
        self.view: TableView = table_view(self._table, LEARNER)

    @property
    def wanted_cards(self) -> Cards:
        """The cards whose tap would bring the step on."""
        step = self.position.step
        assert step and self.view.deal
        cards = self.view.deal.centre if step.verb == "remont" else step.cards
        return tuple(card for card in cards if card not in self.position.picks)

    def press(self, verb: str) -> Position:
        """The position after a button that is no card. Raises `Refused`."""
        step = self.position.step
        if verb == "clear":
            return replace(self.position, picks=())
        if step is None or verb != step.verb:
            raise Refused("off_script")
        return self._next()

    def tap(self, card: Card) -> Position:
        """The position after a tap on a card. Raises `Refused`. Grabac lets the learner err, and then try again."""
        step, picks = self.position.step, self.position.picks
        assert self.view.deal
        if step is None or (step.verb != "grab" and card not in self.wanted_cards + picks):
            raise Refused("off_script")
        if step.verb == "grab":
            after_tap, grab = tap_pool(self.view.deal, Picks(picks), card)
            left, moves = after_tap.cards, list[Move]([grab] if grab else [])
        else:
            left, moves = taps.tap(self.view.deal, picks, card)
        if not moves:
            return replace(self.position, picks=left)
        after = match.move(self._table, moves, NOW).deal
        if after and LEARNER in after.out:
            raise Refused("wrong_grab", (*picks, card))
        return replace(self._next(), buried=(*picks, card)) if step.verb == "remont" else self._next()

    def _next(self) -> Position:
        return replace(self.position, done=self.position.done + 1, picks=())


def _dealt(name: str, language: Language) -> Table:
    players, options = (Player(1, name), Player(-1, COMPUTER_NAMES[0], "easy")), Options()
    table = Table(
        id="tutorial",
        venue="",
        host=players[LEARNER].id,
        language=language,
        options=options,
        players=players,
        deal_number=1,
        banked=(0, 0),
        made=((), ()),
        deal=new_deal(DECK, len(players), LEARNER, options.rules),
    )
    return match.play(begin_wait(table, "play", NOW), OPENING, NOW)


def _played(table: Table, step: LessonStep, cards: Cards) -> Table:
    if step.verb == "ready":
        countdown = live_race.ready(table, LEARNER, NOW)
        revealed = expire(countdown, due_at(countdown), Random(0))
        table = live_race.confirm_shown(revealed, revealed.wait, NOW)
    elif step.verb != "skip":
        view = table_view(table, LEARNER).deal
        assert view
        table = match.move(table, taps.moves_for(view, step.verb, cards), NOW)
    for move in step.then:
        table = match.play(table, move, NOW)
    return table

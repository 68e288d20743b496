"""Try again: a mistake as a question, on the game's own panel."""

from msgspec.structs import replace

from cogs.common.markup import CardFaces
from cogs.review.clicks import ShowVerdict, TryAgain
from cogs.review.position import deal_before, known_line, listed_names, short_names
from cogs.review.report import SIGNS, report_button
from cogs.table.clicks import CardTap, GrabPicks, MakeMove, PoolTap, TableClick
from cogs.table.screens import grabac
from cogs.table.screens.panel import hand_parts
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Accent, Part, Screen, box, button, row, screen, text
from data.language.hints import Wording
from data.language.report import word_heading
from data.language.voice import Voice
from data.store.games.archive import ArchivedDeal
from engine.actions import Move
from engine.cards import HAND_SIZE, Cards
from engine.play import apply
from engine.refusal import Refused
from engine.report.retry import table_at
from engine.report.verdicts import Verdict
from engine.table import taps
from engine.table.picks import Picks


class Question(Scene):
    """Every button carries the picks so far, so nothing is kept between two presses."""

    def __init__(self, say: Voice, faces: CardFaces, found: ArchivedDeal, mistake: Verdict, picks: Cards) -> None:
        self._deal = deal_before(found, mistake)
        table = table_at(self._deal, mistake.move.seat, listed_names(say, found.listing), say.language)
        super().__init__(table, faces, say, "none", short_names(say, found.listing))
        assert table.deal
        self.view = table.deal
        self._found = found
        self._mistake = mistake
        self._here = TryAgain(*found.listing.key, mistake.move.seat, mistake.action, picks)

    @property
    def fits(self) -> bool:
        """The pool of a crowded table takes more than one message."""
        return grabac.fits_panel(self.table)

    @property
    def deadline(self) -> None:
        return None

    def title(self) -> str:
        return self.names[self._mistake.move.seat]

    def id_of(self, click: TableClick) -> str:
        match click:
            case CardTap(card=card) | PoolTap(card=card):
                return replace(self._here, verb="card", cards=(card,)).id
            case MakeMove(_, verb, _, cards):
                return replace(self._here, verb=verb, cards=cards).id
        assert isinstance(click, GrabPicks)
        return replace(self._here, verb="grab").id

    def press(self, click: TryAgain) -> Move | None:
        """The move that a press makes, if it does more than change the picks. Raises `Refused`."""
        picks, verb = self._picks_after(click)
        self._here = replace(self._here, picks=() if verb else picks)
        if verb is None:
            return None
        (move,) = taps.moves_for(self.view, verb, picks)
        apply(self._deal, move)
        return move

    def _picks_after(self, click: TryAgain) -> tuple[Cards, taps.Verb | None]:
        match click.verb, click.cards:
            case "" | "open", _:
                return (), None
            case "card", (card,) if self.view.phase == "grabac":
                # A button's id has no room for a whole pool, so a fifth pick is not taken.
                return Picks(click.picks).toggled(card).cards[:HAND_SIZE], None
            case "card", (card,):
                return taps.tap(self.view, click.picks, card)
            case "grab", _:
                four = Picks(click.picks).four
                return (four, "grab") if four else ((), None)
            case "dalje" | "sulundar" | "odzacar" as verb, ():
                return (), verb
            case "give", (card,):
                return (card,), "give"
        raise Refused("stale")

    def draw(self) -> Screen:
        say, here, picks = self.say, self._here, self._here.picks
        answer = button(say("report.retry.answer"), ShowVerdict(here.match_id, here.number, here.seat, here.action).id)
        if self.view.phase == "grabac":
            # The largest pool leaves room for no other button. The line of picks keeps its place when it is empty.
            _, *pool = grabac.race(self, "panel", {here.seat: Picks(picks)}, answer).parts
            return screen(self._prompt(f"-# {say('panel.goal')}", f"✋ {self.faces(picks)}"), *pool)
        return screen(
            self._prompt(known_line(say, self.faces, self.view, self.names)),
            box(*hand_parts(self, picks, None), accent=Accent.GREEN),
            row(answer, report_button(say, self._found, here.seat)),
        )

    def _prompt(self, *more: str | None) -> Part:
        say, mistake = self.say, self._mistake
        played = Wording(say, self.names, self.faces).move(mistake.move)
        heading = f"### {SIGNS[mistake.grade]} {word_heading(say, mistake)}"
        lines = f"**{say('report.played')}** · {played}", f"👉 {say('report.retry.question')}"
        return box(text(heading, *lines, *more), accent=Accent.GOLD)

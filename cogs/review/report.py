"""The report's screens: the overview, one verdict with its position, and what is shared."""

from cogs.common.clicks import OpenReview
from cogs.common.markup import CardFaces
from cogs.common.sharing import share_button
from cogs.review.clicks import ChooseDeal, Seat, ShareReport, ShowReport, ShowVerdict, TryAgain, TurnTo
from cogs.review.position import deal_before, heading, known_line, listed_names, short_names, table_lines, void_note
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, menu, picture, row, screen, text
from data.language import report as words
from data.language.hints import Wording
from data.language.names import printable
from data.language.voice import Voice
from data.store.games.archive import ArchivedDeal
from engine.deal import Deal
from engine.record import replay_accepted
from engine.report.decider import Decider, decider, missed_grab
from engine.report.retry import Retry
from engine.report.verdicts import Assessment, Grade, Verdict
from engine.view import view_of

PICTURE = "report.png"
SIGNS: dict[Grade | None, str] = {
    "wrong_grab": "❌",
    "blunder": "‼️",
    "mistake": "❗",
    "slip": "🔸",
    "missed_points": "🧱",
    "best": "⭐",
}
_NAME_IN_MENU = 40


class ReportScreens:
    """The screens for one deal. `assessment` judges the moves of `seat`, and is None if no seat is chosen."""

    def __init__(self, say: Voice, found: ArchivedDeal, seat: Seat, assessment: Assessment | None = None) -> None:
        self._say = say
        self._found = found
        self._seat = seat
        self._assessment = assessment
        self._deal = found.listing.key  # the first fields of every click
        self._names = short_names(say, found.listing)
        self._listed = assessment.listed if assessment else []
        self._mistakes = assessment.mistakes if assessment else []

    def overview(self, faces: CardFaces, png: bytes, *, shares_review: bool) -> Screen:
        """`shares_review` says whether Share would let others open this report."""
        say, wording = self._say, Wording(self._say, self._names, faces)
        deal, _ = replay_accepted(self._found.record)
        decided = self._decider(deal)
        return self._with_picture(
            png,
            box(
                text(*heading(say, self._found), words.word_decider(say, decided, self._names)),
                *self._summary(wording, decided),
                text(self._missed_grab(wording, deal)),
            ),
            row(self._question_button("report.again", self._mistakes[0]) if self._mistakes else None),
            self._move_buttons(),
            self._seat_menu(),
            self._deal_menu(),
            text(f"-# {say('report.share.open' if shares_review else 'report.share.picture')}"),
            row(self._stepper_button(0), share_button(say, ShareReport(*self._deal).id)),
        )

    def verdict_on(self, action: int) -> Verdict | None:
        return next((each for each in self._listed if each.action == action), None)

    def verdict(self, faces: CardFaces, verdict: Verdict, retry: Retry | None = None) -> Screen:
        """Only what its player could see is shown. The stepper opens the other hands."""
        say, seat, names = self._say, verdict.move.seat, self._names
        deal = deal_before(self._found, verdict)
        scores = " · ".join(f"{name} {score}" for name, score in zip(names, deal.scores, strict=True))
        stakes = words.word_stakes(say, verdict)
        is_good = retry.is_as_good if retry else not verdict.is_correction
        return screen(
            box(
                text(f"### {SIGNS[verdict.grade]} {words.word_heading(say, verdict)}"),
                text(
                    f"-# {say('report.points', scores=scores)}",
                    *table_lines(say, faces, deal),
                    f"{faces(deal.hands[seat])} **{names[seat]}**" if deal.hands[seat] else None,
                    known_line(say, faces, view_of(deal, seat), names),
                ),
                divider(),
                text(f"{'✅' if is_good else '❌'} {words.word_retry(say, verdict, retry)}" if retry else None),
                *map(text, words.word_verdict(Wording(say, names, faces), verdict, retry, "**{}**".format)),
                text(f"-# {stakes}" if stakes else None),
                accent=Accent.GREEN if is_good else Accent.GOLD,
            ),
            self._way_on(verdict),
            row(report_button(say, self._found, self._seat), self._stepper_button(verdict.action)),
        )

    def shared(self, png: bytes, *, with_review: bool) -> Screen:
        """The public version, which has the accuracy of whoever shares it and none of their mistakes."""
        review = button(self._say("button.review"), OpenReview(*self._deal).id) if with_review else None
        accuracy = self._accuracy() if self._assessment and self._assessment.verdicts else None
        return self._with_picture(png, text(accuracy, *void_note(self._say, self._found)), row(review))

    def unavailable(self, why: str) -> Screen:
        """The stepper and the record need no search, so they stay open."""
        again = button(self._say("report.again"), ShowReport(*self._deal, self._seat).id, Style.PRIMARY)
        return screen(box(text(*heading(self._say, self._found), why)), row(again, self._stepper_button(0)))

    def _with_picture(self, png: bytes, *parts: Part | None) -> Screen:
        return screen(self._picture(), *parts, files=((PICTURE, png),), without_files=self._say("report.no_picture"))

    def _picture(self) -> Part:
        listing = self._found.listing
        seats = zip(listed_names(self._say, listing), listing.points, strict=True)
        scores = ", ".join(f"{printable(name, _NAME_IN_MENU)} {points}" for name, points in seats)
        return picture(PICTURE, self._say("report.picture.description", scores=scores))

    def _accuracy(self) -> str:
        assert self._assessment
        assert self._seat != ""
        return words.word_accuracy(self._say, f"**{self._names[self._seat]}**", self._assessment)

    def _decider(self, deal: Deal) -> Decider:
        corrections = self._assessment.corrections if self._assessment else []
        return decider(deal, None if self._seat == "" else self._seat, corrections)

    def _missed_grab(self, wording: Wording, deal: Deal) -> str | None:
        grab = None if self._seat == "" else missed_grab(deal, self._seat)
        return f"✋ {words.word_missed_grab(wording, grab)}" if grab else None

    def _summary(self, wording: Wording, decided: Decider) -> list[Part | None]:
        say, assessment = self._say, self._assessment
        if assessment is None or self._seat == "":
            return [text(say("report.choose"))]
        if not assessment.verdicts:
            return [text(self._accuracy())]
        flawless = words.word_flawless(say, assessment, was_behind=decided.was_behind(self._seat))
        lines = [
            f"{SIGNS[each.grade]} **{words.word_heading(say, each)}**\n{wording.move(each.move)}"
            for each in self._listed
        ]
        return [
            text(self._accuracy(), f"-# {words.word_extent(say, assessment)}"),
            divider(),
            text(None if self._mistakes else flawless, *lines),
            text(f"-# {say('report.press')}" if self._mistakes else None),
        ]

    def _move_buttons(self) -> Part | None:
        """A mistake opens as a question, and the best move with its reason."""
        buttons = []
        for each in self._listed:
            click = TryAgain if each.is_correction else ShowVerdict
            label = words.word_number(self._say, each)
            buttons.append(button(label, click(*self._deal, each.move.seat, each.action).id))
        return row(*buttons)

    def _way_on(self, verdict: Verdict) -> Part | None:
        if not verdict.is_correction:
            return None
        later = self._mistakes[self._mistakes.index(verdict) + 1 :]
        if not later:
            return text(f"-# {self._say('report.retry.last')}")
        return row(self._question_button("report.retry.next", later[0]))

    def _question_button(self, label: str, mistake: Verdict) -> Part:
        """`label` is a text's key. The verb keeps the id apart from that of the move's own button."""
        click = TryAgain(*self._deal, mistake.move.seat, mistake.action, verb="open")
        return button(self._say(label), click.id, Style.GO)

    def _seat_menu(self) -> Part | None:
        names = listed_names(self._say, self._found.listing)
        seats = [
            (str(seat), self._say("report.moves_of", name=printable(name, _NAME_IN_MENU)))
            for seat, name in enumerate(names)
        ]
        return row(menu(ShowReport(*self._deal).id, seats, self._say("report.whose"), str(self._seat)))

    def _deal_menu(self) -> Part | None:
        deals = [(str(number), self._say("review.deal", number=number)) for number in self._found.numbers]
        chooser = menu(ChooseDeal(*self._deal).id, deals, self._say("option.game"), str(self._found.listing.number))
        return row(chooser) if len(deals) > 1 else None

    def _stepper_button(self, position: int) -> Part:
        return button(self._say("review.go.open"), TurnTo(*self._deal, "open", position, self._seat).id)


def report_button(say: Voice, found: ArchivedDeal, seat: Seat) -> Part:
    return button(say("report.back"), ShowReport(*found.listing.key, seat).id)

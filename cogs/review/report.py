"""The report's screens: the overview, one verdict with its position, and what is shared."""

from itertools import islice

from cogs.common.clicks import OpenReview
from cogs.common.markup import CardFaces
from cogs.common.sharing import share_button
from cogs.review.clicks import ChooseDeal, Seat, ShareReport, ShowReport, ShowVerdict, TurnTo
from cogs.review.position import centre_line, heading, listed_names, short_names, void_note
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, menu, picture, row, screen, text
from data.language.hints import word_played
from data.language.names import printable
from data.language.report import word_accuracy, word_extent, word_grade, word_number, word_stakes, word_verdict
from data.language.voice import Voice
from data.store.games.archive import ArchivedDeal
from engine.record import replay
from engine.report.verdicts import Assessment, Grade, Verdict

PICTURE = "report.png"
SIGNS: dict[Grade | None, str] = {"blunder": "‼️", "mistake": "❗", "slip": "🔸", "risk": "🎲", None: "⭐"}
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
        self._worth_seeing = assessment.worth_seeing if assessment else []

    def overview(self, faces: CardFaces, png: bytes) -> Screen:
        say = self._say
        return self._with_picture(
            png,
            box(text(*heading(say, self._found)), *self._summary(faces)),
            self._verdict_buttons(),
            self._seat_menu(),
            self._deal_menu(),
            row(self._stepper_button(0), share_button(say, ShareReport(*self._deal).id)),
        )

    def verdict_on(self, action: int | None) -> Verdict | None:
        return next((each for each in self._worth_seeing if each.action == action), None)

    def verdict(self, faces: CardFaces, verdict: Verdict) -> Screen:
        """Only what its player could see is shown. The stepper opens the other hands."""
        say, seat = self._say, verdict.move.seat
        deal = next(islice(replay(self._found.record), verdict.action, None))
        scores = [f"{name} {score}" for name, score in zip(self._names, deal.scores, strict=True) if score]
        stakes = word_stakes(say, verdict)
        return screen(
            box(
                text(f"### {SIGNS[verdict.grade]} {word_number(say, verdict)} · {word_grade(say, verdict)}"),
                text(
                    centre_line(say, faces, deal),
                    f"{faces(deal.hands[seat])} **{self._names[seat]}**",
                    "-# " + " · ".join([say("review.reserve", n=len(deal.reserve)), *scores]),
                ),
                divider(),
                *map(text, word_verdict(say, verdict, self._names, faces, "**{}**".format)),
                text(f"-# {stakes}" if stakes else None),
                accent=Accent.GOLD if verdict.grade else Accent.GREEN,
            ),
            self._verdict_buttons(verdict),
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
        return word_accuracy(self._say, f"**{self._names[self._seat]}**", self._assessment)

    def _summary(self, faces: CardFaces) -> list[Part | None]:
        say, assessment = self._say, self._assessment
        if assessment is None:
            return [text(say("report.choose"))]
        if not assessment.verdicts:
            return [text(self._accuracy())]
        lines = [
            f"{SIGNS[each.grade]} **{word_number(say, each)}** · {word_grade(say, each)}\n"
            + word_played(say, each.move, faces)
            for each in self._worth_seeing
        ]
        return [
            text(self._accuracy(), f"-# {word_extent(say, assessment)}"),
            divider(),
            text(None if assessment.costliest else say("report.flawless"), *lines),
            text(f"-# {say('report.press')}" if lines else None),
        ]

    def _verdict_buttons(self, current: Verdict | None = None) -> Part | None:
        return row(
            *(
                button(
                    word_number(self._say, each),
                    ShowVerdict(*self._deal, each.move.seat, each.action).id,
                    Style.PRIMARY if each.grade else Style.PLAIN,
                    enabled=each != current,
                )
                for each in self._worth_seeing
            )
        )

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

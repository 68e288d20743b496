"""The puzzle, its result, the post that shares it, and the other days.

While it is played, every line and every button keeps its place.
"""

from dataclasses import dataclass

from cogs.common.markup import CardFaces
from cogs.common.sharing import share_button
from cogs.daily.clicks import OpenDaily, OpenDay, OtherDays, PuzzleTap, ShareAttempt, ShowDailyList, TapVerb
from cogs.transport.parts import (
    Accent,
    Part,
    Screen,
    Style,
    box,
    button,
    divider,
    menu,
    row,
    rows,
    screen,
    text,
    timestamp,
)
from data.language.puzzles import (
    date_in_words,
    day_in_words,
    ending_in_words,
    progress_in_words,
    score_in_words,
    solution_in_words,
)
from data.language.voice import Voice
from engine.cards import HAND_SIZE, Cards
from engine.puzzle.attempt import Attempt, Fate
from engine.puzzle.days import Day, Streak

MARKS: dict[Fate, str] = {"kept": "✅", "undone": "↩️", "wrong": "❌"}
MOST_MARKS = 12  # So many fit one line of a phone.


@dataclass
class AttemptScreens:
    """Draws an attempt as its owner sees it."""

    say: Voice
    faces: CardFaces
    attempt: Attempt
    picks: Cards = ()

    def playing(self, *, asking: bool = False, grabbed: bool = False) -> Screen:
        """`asking` shows the question whether to give up, and `grabbed` shows how the last grab went."""
        say, attempt = self.say, self.attempt
        undo = button(say("daily.undo"), self._id("undo"), Style.PRIMARY, enabled=bool(attempt.cleared) and not asking)
        clear = button(say("daily.clear"), self._id("clear"), enabled=bool(self.picks))
        # The confirmation takes Undo's place and not Give up's, so that a double tap gives nothing up.
        confirm = button(say("daily.show_solution"), self._id("give_up"), Style.DANGER)
        stay = button(say("daily.stay"), self._id("stay"))
        ask = button(say("daily.give_up"), self._id("ask"))
        return screen(
            box(
                self._heading(),
                text(say("daily.goal"), f"-# {say('daily.rules')}"),
                divider(),
                text(f"**{progress_in_words(say, attempt)}**", self._status(asking=asking, grabbed=grabbed)),
                accent=Accent.GOLD,
            ),
            *self._cards(enabled=not asking),
            row(confirm, stay) if asking else row(undo, clear, ask),
        )

    def result(self, streak: Streak, next_at: float | None, *, has_list: bool) -> Screen:
        """`next_at` is when the next puzzle comes out, or None if today's is waiting for them.

        Share must not lie where the last tap was, or a double tap would post. So a solved puzzle keeps its cards
        above the buttons, and any other has its buttons in reverse.
        """
        say, attempt = self.say, self.attempt
        solved = attempt.ending == "solved"
        is_ranked = not attempt.practice
        list_id = ShowDailyList(attempt.day, as_new_message=1).id
        controls = [
            share_button(say, ShareAttempt(attempt.day).id) if is_ranked else None,
            button(say("daily.list"), list_id) if is_ranked and has_list else None,
            button(say("daily.other_days"), OtherDays().id),
        ]
        return screen(
            box(
                self._heading(),
                text(f"**{ending_in_words(say, attempt)}**", _marks(attempt)),
                text(*solution_in_words(say, attempt.layout, self.faces)),
                text(
                    _streak_line(say, streak) if is_ranked and streak.current else None,
                    f"-# {say('daily.next', when=timestamp(next_at, 't')) if next_at else say('daily.next_is_out')}",
                ),
                accent=Accent.GREEN if solved else Accent.GREY,
            ),
            *(self._cards(enabled=False) if solved else ()),
            row(*controls) if solved else row(*reversed(controls)),
            None if next_at else row(play_button(say)),
        )

    def _heading(self) -> Part | None:
        title = self.say("daily.practice" if self.attempt.practice else "daily.title")
        return text(f"### {title}", f"-# {day_in_words(self.say, self.attempt.day)}")

    def _status(self, *, asking: bool, grabbed: bool) -> str:
        say, attempt = self.say, self.attempt
        if asking:
            return f"🏳️ {say('daily.sure')}"
        if self.picks:
            return f"✋ {self.faces(self.picks)}"
        if attempt.is_stuck:
            return f"🚧 {say('daily.stuck')}"
        if grabbed and attempt.grabs and attempt.grabs[-1].fate == "wrong":
            return f"{MARKS['wrong']} {say('daily.wrong')}"
        return f"{MARKS['kept']} {say('daily.go_on')}" if grabbed else f"👀 {say('daily.pick')}"

    def _cards(self, *, enabled: bool) -> list[Part | None]:
        tappable = self.attempt.pool if enabled else ()
        picks = self.picks
        buttons = [
            self.faces.button(card, self._id("card", picks, card), picked=card in picks, enabled=card in tappable)
            for card in self.attempt.layout
        ]
        return rows(buttons, HAND_SIZE)

    def _id(self, verb: TapVerb, picks: Cards = (), card: str = "") -> str:
        return PuzzleTap(self.attempt.day, int(self.attempt.practice), self.attempt.stamp, verb, picks, card).id


def shared_result(say: Voice, attempt: Attempt, streak: Streak) -> Screen:
    """Gives nothing away: neither its text nor its button's id names a card or a kind of combination."""
    return screen(
        box(
            text(f"### {say('daily.title')}", f"-# {day_in_words(say, attempt.day)}"),
            text(
                f"**{ending_in_words(say, attempt)}**",
                _marks(attempt),
                _streak_line(say, streak) if streak.current > 1 else None,
            ),
            accent=Accent.GREEN if attempt.ending == "solved" else Accent.GREY,
        ),
        row(play_button(say)),
    )


def other_days(say: Voice, days: list[Day], attempts: dict[Day, Attempt]) -> Screen:
    choices = [(str(day), _day_label(say, day, attempts.get(day))) for day in days]
    return screen(
        box(text(f"### {say('daily.other_days')}", say("daily.other_days_hint")), accent=Accent.GREY),
        row(menu(OpenDay.ID, choices, say("daily.choose_day"))),
        row(play_button(say)),
    )


def _day_label(say: Voice, day: Day, attempt: Attempt | None) -> str:
    label = date_in_words(say, day)
    if attempt and attempt.ending == "solved":
        return f"{label} · {score_in_words(say, len(attempt.grabs), attempt.seconds)}"
    return f"{label} · {say('daily.still_open')}" if attempt and not attempt.ending else label


def play_button(say: Voice) -> Part:
    return button(say("daily.play"), OpenDaily().id, Style.PRIMARY)


def _streak_line(say: Voice, streak: Streak) -> str:
    return say("daily.streak", n=streak.current, best=streak.best)


def _marks(attempt: Attempt) -> str:
    marks = "".join(MARKS[grab.fate] for grab in attempt.grabs[-MOST_MARKS:])
    return f"…{marks}" if len(attempt.grabs) > MOST_MARKS else marks

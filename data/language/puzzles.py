"""The daily puzzle's dates, scores and news in words."""

from collections.abc import Callable
from datetime import date

from data.language.voice import Voice
from engine.cards import Cards
from engine.combinations import kind_of
from engine.puzzle.attempt import Attempt
from engine.puzzle.days import WEEK, Day, weekday
from engine.puzzle.solving import ACE_RULE, GROUPS, solution_of


def date_in_words(say: Voice, day: Day) -> str:
    when = date.fromordinal(day)
    weekdays, months = say("daily.weekdays").split(), say("daily.months").split()
    return say("daily.date", weekday=weekdays[weekday(day)], day=when.day, month=months[when.month - 1])


def day_in_words(say: Voice, day: Day) -> str:
    """The date, with the difficulty of its puzzle."""
    return say("daily.day", date=date_in_words(say, day), level=weekday(day) + 1, of=WEEK)


def score_in_words(say: Voice, grabs: int, seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    clock = f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
    return f"{say('daily.grabs', n=grabs)} · {clock}"


def progress_in_words(say: Voice, attempt: Attempt) -> str:
    return say("daily.progress", cleared=len(attempt.cleared), of=GROUPS, grabs=len(attempt.grabs))


def ending_in_words(say: Voice, attempt: Attempt) -> str:
    return say(f"daily.ending.{attempt.ending}", score=score_in_words(say, len(attempt.grabs), attempt.seconds))


def solution_in_words(say: Voice, layout: Cards, faces: Callable[[Cards], str]) -> list[str]:
    return [f"{faces(four)} · {say(f'daily.kind.{kind_of(four, ACE_RULE)}')}" for four in solution_of(layout)]

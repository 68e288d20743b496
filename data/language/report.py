"""A report's verdicts in words, for Discord and the terminal alike."""

from collections.abc import Callable, Sequence

from data.language.hints import word_hint, word_played, word_reason
from data.language.voice import Voice
from engine.cards import Cards, labels
from engine.report.verdicts import Assessment, Verdict


def word_accuracy(say: Voice, name: str, assessment: Assessment) -> str:
    if assessment.accuracy is None:
        return say("report.nothing_to_judge", name=name)
    return say("report.accuracy", name=name, percent=assessment.accuracy)


def word_extent(say: Voice, assessment: Assessment) -> str:
    judged = len(assessment.verdicts)
    if judged < assessment.choices:
        return say("report.judged_some", judged=judged, of=assessment.choices)
    return say("report.judged", n=judged)


def word_number(say: Voice, verdict: Verdict) -> str:
    return say("report.move", number=verdict.action + 1)


def word_grade(say: Voice, verdict: Verdict) -> str:
    return say(f"report.grade.{verdict.grade}") if verdict.grade else say("report.best")


def word_verdict(
    say: Voice,
    verdict: Verdict,
    names: Sequence[str],
    show: Callable[[Cards], str] = labels,
    stress: Callable[[str], str] = str,
) -> list[str]:
    """What was played, and why that was good or what was better."""
    played = f"{stress(say('report.played'))} · {word_played(say, verdict.move, show)}"
    if not verdict.grade:
        return [f"{played}: {word_reason(say, verdict.advice, names, show)}."]
    return [played, f"{stress(say('report.better'))} · {word_hint(say, verdict.advice, names, show)}"]


def word_stakes(say: Voice, verdict: Verdict) -> str:
    """What the move did to the chance to win. It is empty where the two chances would read the same."""
    if verdict.grade == "risk":
        return say("report.stakes.risk")
    chance, other = (min(100, max(0, round(100 * each))) for each in (verdict.chance, verdict.other_chance))
    key = "report.stakes.lost" if verdict.grade else "report.stakes.won"
    return say(key, chance=chance, other=other) if chance != other else ""

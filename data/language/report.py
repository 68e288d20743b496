"""A report in words, for Discord and the terminal alike."""

from collections.abc import Callable, Sequence

from data.language.hints import Wording
from data.language.voice import Voice
from engine.actions import Move
from engine.computer.advice import MATTERS, Fact
from engine.report.decider import Decider, MissedGrab
from engine.report.retry import Retry
from engine.report.verdicts import Assessment, Verdict


def word_decider(say: Voice, decider: Decider, names: Sequence[str]) -> str:
    before, final = decider.before, decider.final
    return say(
        f"report.decider.{decider.cause}",
        winner=names[decider.winner],
        other=names[decider.other],
        before=say("report.score", first=before[0], second=before[1]),
        behind=say("report.score", first=before[1], second=before[0]),
        final=say("report.score", first=final[0], second=final[1]),
        lost=say("report.score", first=final[1], second=final[0]),
        grabbed=say("unit.points", n=final[0] - before[0]),
        missed=say("unit.points", n=decider.missed),
    )


def word_missed_grab(words: Wording, grab: MissedGrab) -> str:
    cards, worth = words.show(grab.cards), words.fact(Fact("scores", grab.cards, grab.kind))
    if grab.taker is None:
        return words.say("report.missed_grab.left", cards=cards, worth=worth)
    return words.say("report.missed_grab.taken", cards=cards, worth=worth, name=words.names[grab.taker])


def word_flawless(say: Voice, assessment: Assessment, *, was_behind: bool) -> str:
    """For a report that lists no mistake. The cards are blamed only if every move was judged and found accurate."""
    if assessment.accuracy != 100:
        return say("report.flawless.nearly")
    is_all_judged = len(assessment.verdicts) == assessment.choices
    return say("report.flawless.unlucky" if was_behind and is_all_judged else "report.flawless")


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


def word_heading(say: Voice, verdict: Verdict) -> str:
    assert verdict.grade
    return f"{word_number(say, verdict)} · {say(f'report.grade.{verdict.grade}')}"


def word_verdict(
    words: Wording, verdict: Verdict, retry: Retry | None = None, stress: Callable[[str], str] = str
) -> list[str]:
    """A line for the move played and one for the move that it is compared with, after one for any retry."""
    say, reason = words.say, verdict.reason
    if verdict.is_correction:
        labels = {verdict.move: say("report.played"), reason.move: say("report.better")}
    else:
        labels = {verdict.move: say("report.played"), reason.other: say("report.obvious")}
    if retry and retry.move not in labels:
        labels = {retry.move: say("report.retry.tried"), **labels}
    facts: dict[Move, list[Fact]] = {move: [] for move in labels}
    for each in filter(None, (reason, retry.reason if retry else None)):
        facts[each.move].append(each.why)
        facts[each.other].append(each.why_not)
    return [f"{stress(label)} · {words.line(move, *facts[move])}" for move, label in labels.items()]


def word_stakes(say: Voice, verdict: Verdict) -> str | None:
    """What the move did to the chance to win, if that was enough to matter."""
    if verdict.stakes < MATTERS:
        return None
    key = "report.stakes.lost" if verdict.is_correction else "report.stakes.won"
    return say(key, chance=_percent(verdict.chance), other=_percent(verdict.other_chance))


def word_retry(say: Voice, verdict: Verdict, retry: Retry) -> str:
    """Whether the move is as good. Where the cards do not show why, the chances to win stand in."""
    if retry.move == verdict.reason.move:
        return say("report.retry.found")
    if retry.move == verdict.move:
        return say("report.retry.same")
    words = say("report.retry.as_good" if retry.is_as_good else "report.retry.worse")
    if retry.reason:
        return words
    return f"{words} {say('report.retry.chances', chance=_percent(retry.chance), other=_percent(retry.better_chance))}"


def _percent(chance: float) -> int:
    """A chance is an estimate, so it is never shown as a certainty."""
    return min(max(round(100 * chance), 1), 99)

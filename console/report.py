"""A game record's report: the chances as a row of bars for each player, then the verdicts."""

from collections.abc import Iterator, Sequence

from data.language.hints import Wording
from data.language.names import printable
from data.language.report import (
    word_accuracy,
    word_decider,
    word_extent,
    word_flawless,
    word_heading,
    word_missed_grab,
    word_stakes,
    word_verdict,
)
from data.language.voice import Voice
from engine.deal import Deal
from engine.record import Record
from engine.report.decider import decider, missed_grab
from engine.report.timeline import Moment, timeline
from engine.report.verdicts import Assessment, assess

_NAME_SHOWN = 32
_COLUMNS = 48
_BARS = "▁▂▃▄▅▆▇█"


def report_lines(say: Voice, record: Record, deal: Deal) -> Iterator[str]:
    """The record's actions must all be legal, and `deal` is what they lead to."""
    names = [printable(name, _NAME_SHOWN) for name in record.players]
    yield say("report.picture.title")
    yield from _graph(say, timeline(record), names)
    for seat, name in enumerate(names):
        assessment = assess(record, seat)
        yield from ("", word_accuracy(say, name, assessment))
        yield from (f"  {line}" for line in _seat_lines(Wording(say, names), deal, seat, assessment))


def _seat_lines(words: Wording, deal: Deal, seat: int, assessment: Assessment) -> Iterator[str]:
    if deal.phase != "over":
        yield from _verdicts(words, assessment, was_behind=False)
        return
    decided = decider(deal, seat, assessment.corrections)
    yield word_decider(words.say, decided, words.names)
    yield from _verdicts(words, assessment, was_behind=decided.was_behind(seat))
    if grab := missed_grab(deal, seat):
        yield word_missed_grab(words, grab)


def _graph(say: Voice, moments: Sequence[Moment], names: Sequence[str]) -> Iterator[str]:
    """The moments are shared out among the columns. A bar shows the chance at the end of its column."""
    count = min(_COLUMNS, len(moments))
    columns = [moments[len(moments) * at // count : len(moments) * (at + 1) // count] for at in range(count)]
    for seat, name in enumerate(names):
        bars = "".join(_BARS[round(column[-1].chances[seat] * (len(_BARS) - 1))] for column in columns)
        yield f"{bars}  {name} · {say('unit.points', n=moments[-1].scores[seat])}"
    yield f"{''.join(map(_mark, columns))}  {say('report.marks')}"


def _mark(moments: Sequence[Moment]) -> str:
    """The sign under a column, as the text `report.marks` explains it."""
    if any(moment.declarer is not None for moment in moments):
        return "*"
    if any(moment.caller is not None for moment in moments):
        return "o"
    return "=" if moments[-1].racing else " "


def _verdicts(words: Wording, assessment: Assessment, *, was_behind: bool) -> Iterator[str]:
    say = words.say
    if not assessment.verdicts:
        return
    yield word_extent(say, assessment)
    if not assessment.mistakes:
        yield word_flawless(say, assessment, was_behind=was_behind)
    for verdict in assessment.listed:
        yield word_heading(say, verdict)
        yield from (f"  {line}" for line in (*word_verdict(words, verdict), word_stakes(say, verdict)) if line)

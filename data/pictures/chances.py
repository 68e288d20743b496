"""The report's picture: a band for each player, as wide as their chance to win."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from data.language.voice import Voice
from data.pictures.canvas import HEADER, Canvas, Point
from data.pictures.lettering import drawable, width_of
from data.pictures.style import BODY, FAINT, GROUND, INK, LEFT, PANEL, PLAYERS, RIGHT, SMALL, TITLE, tint
from engine.report.timeline import Moment

# Sizes are in pixels.
TOP = HEADER + 156  # where the bands begin
LEAST_HEIGHT, LEAST_BAND = 360, 38  # of all the bands together, and of one at the start
TWO_LINES = 70  # a band this high has room for the points below the name
LEAST_RACE = 132  # the least width that Grabac gets
GRAB_WIDTH = 2  # a grab is as wide as this many other moves, since a few grabs can decide the deal
DEALING = 14  # the width in which equal chances become those of the hands as dealt
MARK = 15  # the radius of a Sulundar's dot


def chances_png(say: Voice, server: str, subtitle: str, names: Sequence[str], moments: Sequence[Moment]) -> bytes:
    seats = len(names)
    height = max(LEAST_HEIGHT, LEAST_BAND * seats)
    bottom = TOP + height
    start = LEFT + (160 if height / seats >= TWO_LINES else 210)  # the names stand to the left of this
    has_calls = any(moment.caller is not None for moment in moments)
    canvas = Canvas(bottom + (116 if has_calls else 76), server)
    _headline(canvas, say, names, moments[-1].chances)
    canvas.text((LEFT, HEADER + 92), f"{say('report.picture.title')} · {subtitle}", SMALL, FAINT)
    xs = _x_positions(moments, start + DEALING)
    _bands(canvas, moments, xs, start, height)
    _names(canvas, say, names, moments[-1].scores, start, height)
    racing = [x for x, moment in zip(xs, moments, strict=True) if moment.racing]
    if racing:
        canvas.box((racing[0], TOP - 38, RIGHT, TOP - 2), PANEL)
        canvas.line([(racing[0], TOP - 37), (racing[0], bottom - 1)], INK, 2)
        canvas.text(((racing[0] + RIGHT) / 2, TOP - 20), say("word.grabac"), SMALL, bold=True, anchor="mm")
    _sulundars(canvas, say, moments, xs, bottom)
    if has_calls:
        _calls(canvas, say, moments, xs, bottom + 76)
    return canvas.png()


def _headline(canvas: Canvas, say: Voice, names: Sequence[str], result: Sequence[float]) -> None:
    middle = HEADER + 48
    if max(result) < 1:
        canvas.text((LEFT, middle), say("report.picture.tie"), TITLE, bold=True)
        return
    seat = result.index(1)
    wins = " " + say("report.picture.wins")
    room = RIGHT - LEFT - width_of(wins, TITLE, bold=True)
    end = LEFT + canvas.text((LEFT, middle), drawable(names[seat]), TITLE, PLAYERS[seat], bold=True, width=room)
    canvas.text((end, middle), wins, TITLE, bold=True)


def _x_positions(moments: Sequence[Moment], left: float) -> list[float]:
    """Where each moment stands. A Grabac with nothing to grab keeps its share, and shows the result."""
    last = len(moments) - 1
    turns = next((index for index, moment in enumerate(moments) if moment.racing), last)
    grabs = last - turns
    share = min(0.5, GRAB_WIDTH * grabs / max(1, last))
    race = RIGHT - max(LEAST_RACE, (RIGHT - left) * share)  # where Grabac begins
    before = [left + (race - left) * index / max(1, turns) for index in range(turns + 1)]
    during = [race + (RIGHT - DEALING - race) * grab / grabs for grab in range(1, grabs + 1)]
    return before + during


def _bands(canvas: Canvas, moments: Sequence[Moment], xs: list[float], start: float, height: int) -> None:
    seats = len(moments[0].chances)
    even = (1 / seats,) * seats
    columns = [even, even, *(moment.chances for moment in moments), moments[-1].chances]
    edges: list[list[Point]] = [[] for _ in range(seats + 1)]
    for x, chances in zip((LEFT, start, *xs, RIGHT), columns, strict=True):
        for edge, above in zip(edges, accumulate(chances, initial=0.0), strict=True):
            edge.append((x, TOP + height * above))
    for seat, (upper, lower) in enumerate(pairwise(edges)):
        canvas.polygon([*upper, *reversed(lower)], PLAYERS[seat])
    for edge in edges[1:-1]:
        canvas.line(edge, GROUND, 2)
    if seats == 2:  # a dashed line shows where the two are level
        for x in range(round(start), RIGHT - 6, 14):
            canvas.box((x, TOP + height / 2 - 1, x + 6, TOP + height / 2 + 1), tint(INK, 0.35))


def _names(canvas: Canvas, say: Voice, names: Sequence[str], scores: Sequence[int], start: float, height: int) -> None:
    band, left = height / len(names), LEFT + 12
    for seat, (name, score) in enumerate(zip(names, scores, strict=True)):
        middle, room = TOP + band * (seat + 0.5), start - left
        if band >= TWO_LINES:
            canvas.text((left, middle - 15), drawable(name), BODY, GROUND, bold=True, width=room)
            canvas.text((left, middle + 16), say("unit.points", n=score), SMALL, GROUND, width=room)
        else:
            canvas.text((left, middle), drawable(name), SMALL, GROUND, bold=True, width=room - 40)
            canvas.text((start - 2, middle), str(score), SMALL, GROUND, anchor="rm")


def _sulundars(canvas: Canvas, say: Voice, moments: Sequence[Moment], xs: list[float], bottom: float) -> None:
    """A dot for each Sulundar, with its points. Dots that would overlap move apart, at the ends of slanted stems."""
    middle = bottom + 36
    apart = 2 * MARK + 1
    canvas.text((LEFT, middle), say("report.picture.sulundars"), SMALL, FAINT, width=xs[0] - LEFT - MARK)
    declared = [
        (x, seat, moment.scores[seat] - before.scores[seat])
        for x, (before, moment) in zip(xs[1:], pairwise(moments), strict=True)
        if (seat := moment.declarer) is not None
    ]
    at = 0.0
    for number, (x, seat, points) in enumerate(declared, 1):
        rightmost = RIGHT - MARK - apart * (len(declared) - number)  # leaves room for the dots that follow
        at = min(max(x, at + apart), rightmost)
        canvas.line([(x, bottom + 2), (at, middle - MARK)], tint(PLAYERS[seat], 0.7), 2)
        canvas.dot((at, middle), MARK, PLAYERS[seat])
        canvas.text((at, middle), str(points), SMALL, GROUND, bold=True, anchor="mm")


def _calls(canvas: Canvas, say: Voice, moments: Sequence[Moment], xs: list[float], middle: float) -> None:
    """A diamond for each call of Odžačar, in its caller's colour."""
    canvas.text((LEFT, middle), say("report.picture.calls"), SMALL, FAINT, width=xs[0] - LEFT - MARK)
    for x, moment in zip(xs, moments, strict=True):
        if moment.caller is not None:
            for size, colour in ((14, GROUND), (11, PLAYERS[moment.caller])):
                canvas.polygon([(x - size, middle), (x, middle - size), (x + size, middle), (x, middle + size)], colour)

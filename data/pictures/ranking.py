"""A ranking: the best on chimneys, and the rest in rows below. Results, leaderboards and tournaments share it."""

from collections.abc import Sequence
from itertools import takewhile

from data.pictures.canvas import BELOW_TITLE, BRICK_HEIGHT, Canvas
from data.pictures.lettering import drawable, width_of, wrapped
from data.pictures.placings import Placing
from data.pictures.style import (
    BAD,
    BODY,
    FAINT,
    GOLD,
    GOOD,
    GRID,
    GROUND,
    INK,
    LARGE,
    LEFT,
    MEDALS,
    MIDDLE,
    PANEL,
    RIGHT,
    SILVER,
    SMALL,
    WIDTH,
    tint,
)

CHIMNEYS = 3  # they serve as a podium
_SKY = 104  # the room above the tallest chimney, for a name in two lines
_WINNERS_NAME = 38  # its type size
_CAP, _ROOF = 42, 14  # the heights of a chimney's top and of the roof on which all stand
_DROP = {1: 0, 2: 2 * BRICK_HEIGHT, 3: 3 * BRICK_HEIGHT}  # by rank: how much lower than the winner's a chimney is
_SCORE, _DETAIL, _ROW = 54, 30, 54  # the heights of the lines on a chimney's plaque, and of a row below the roof
# Each puff of smoke has its x and y from the winner's cap, and a radius. Each suit has a type size and a colour.
_SMOKE = ((-20, -10, 34), (26, -32, 44), (86, -48, 46), (140, -58, 42), (190, -68, 38), (236, -76, 32), (276, -84, 25))
_SUITS = ((132, -58, "♠", 46, SILVER), (186, -68, "♥", 42, BAD), (234, -77, "♣", 36, SILVER), (276, -85, "♦", 30, BAD))


def ranking_png(server: str, title: str, subtitle: str, placings: Sequence[Placing], apart: str = "") -> bytes:
    """`placings` are best first. `apart` heads those without a rank."""
    best = on_chimneys(placings)
    ranked = [placing for placing in placings[len(best) :] if placing.rank]
    unranked = [placing for placing in placings if not placing.rank]
    roof = _roof_level(best)
    rows = len(ranked) + len(unranked) + (1 if unranked else 0)  # the unranked have a heading
    canvas = Canvas(roof + _ROOF + (rows * _ROW + 36 if rows else 0), server)
    if best:
        _skyline(canvas, best, roof)
    canvas.title(title, subtitle)
    top = roof + _ROOF + 18
    for placing in (*ranked, *unranked):
        if unranked and placing is unranked[0]:
            canvas.text((LEFT, top + _ROW / 2), apart, SMALL, FAINT)
            top += _ROW
        _row(canvas, placing, top, max(width_of(each.score, BODY, bold=True) for each in placings))
        top += _ROW
    return canvas.png()


def on_chimneys(placings: Sequence[Placing]) -> list[Placing]:
    """Those who stand on the chimneys. Equals stand there together or not at all."""
    left_out = placings[CHIMNEYS].rank if len(placings) > CHIMNEYS else None
    return list(takewhile(lambda placing: placing.rank in MEDALS and placing.rank != left_out, placings[:CHIMNEYS]))


def _roof_level(best: list[Placing]) -> int:
    """The roof lies low enough for the shortest chimney to hold the tallest plaque."""
    if not best:
        return BELOW_TITLE - _ROOF
    plaque = max(map(_plaque_height, best))
    drop = max(_DROP[placing.rank or 1] for placing in best)
    return BELOW_TITLE + _SKY + _CAP + max(drop + plaque + 36, 120)


def _skyline(canvas: Canvas, best: list[Placing], roof: int) -> None:
    spacing = 224 if len(best) == CHIMNEYS else 320
    # As on a podium, a sole winner stands in the middle.
    order = [best[1], best[0], best[2]] if len(best) == CHIMNEYS and best[1].rank != 1 else best
    places = [
        (placing, MIDDLE + spacing * (index - (len(best) - 1) / 2), BELOW_TITLE + _SKY + _DROP[placing.rank or 1])
        for index, placing in enumerate(order)
    ]
    winners = [(placing, middle, top) for placing, middle, top in places if placing.rank == 1]
    for placing, middle, top in winners:
        _smoke(canvas, placing.name, middle, top, spacing - 16, alone=len(winners) == 1)
    for placing, middle, top in places:
        _chimney(canvas, placing, middle, top, roof, spacing - 16)
    canvas.box((0, roof, WIDTH, roof + _ROOF), GRID)


def _smoke(canvas: Canvas, name: str, middle: float, top: int, room: int, *, alone: bool) -> None:
    for x, y, radius in _SMOKE if alone else _SMOKE[:3]:
        canvas.dot((middle + x, top + y), radius, PANEL)
    name_ends = min(room, width_of(drawable(name), _WINNERS_NAME, bold=True)) / 2
    for x, y, suit, size, colour in _SUITS:
        if alone and x - size / 2 > name_ends:
            canvas.text((middle + x, top + y), suit, size, tint(colour, 0.75, PANEL), anchor="mm")


def _chimney(canvas: Canvas, placing: Placing, middle: float, top: int, roof: int, room: int) -> None:
    """`room` is the width for its name."""
    medal, half = MEDALS[placing.rank or 1], min(room / 2, 124)
    canvas.bricks((middle - half + 8, top + _CAP, middle + half - 8, roof))
    canvas.box((middle - half, top, middle + half, top + _CAP), medal, 8)
    canvas.text((middle, top + _CAP / 2), str(placing.rank), 32, GROUND, bold=True, anchor="mm")
    lines, size = wrapped(drawable(placing.name), room, _WINNERS_NAME if placing.rank == 1 else LARGE)
    for above, line in enumerate(reversed(lines)):
        canvas.text((middle, top - 18 - above * (size + 6)), line, size, bold=True, anchor="ms", width=room)
    if _plaque_height(placing):
        _plaque(canvas, placing, middle, top + _CAP + 18, half - 16)


def _plaque(canvas: Canvas, placing: Placing, middle: float, top: int, half: float) -> None:
    """The score, the note and the rating on a chimney's front. `half` is half its width."""
    medal, height = MEDALS[placing.rank or 1], _plaque_height(placing)
    canvas.box((middle - half, top, middle + half, top + height), GROUND, 10)
    top += 8
    if placing.score:
        canvas.text((middle, top + _SCORE / 2), placing.score, 46, medal, bold=True, anchor="mm", width=2 * half - 16)
        top += _SCORE
    if placing.note:
        canvas.text((middle, top + _DETAIL / 2 - 2), placing.note, SMALL, FAINT, anchor="mm", width=2 * half - 8)
        top += _DETAIL
    _rating(canvas, placing, middle + _rating_width(placing) / 2, top + _DETAIL / 2 - 2)


def _plaque_height(placing: Placing) -> int:
    lines = (placing.score, _SCORE), (placing.note, _DETAIL), (_rating_width(placing), _DETAIL)
    inner = sum(height for content, height in lines if content)
    return inner + 16 if inner else 0


def _row(canvas: Canvas, placing: Placing, top: int, score_width: float) -> None:
    middle, medal = top + _ROW / 2, MEDALS.get(placing.rank or 0)
    canvas.box((LEFT, top + 3, RIGHT, top + _ROW - 3), tint(GOLD, 0.2) if placing.rank == 1 else PANEL, 10)
    left = LEFT + 16.0
    if placing.rank:
        width = max(40, width_of(str(placing.rank), BODY, bold=True))
        canvas.text((left + width / 2, middle), str(placing.rank), BODY, medal or FAINT, bold=True, anchor="mm")
        left += width + 16
    canvas.text((RIGHT - 16, middle), placing.score, BODY, medal or INK, bold=True, anchor="rm")
    right = RIGHT - 16 - (score_width + 20 if placing.score else 0)
    if width := _rating(canvas, placing, right, middle):
        right -= width + 16
    if placing.note:
        right -= canvas.text((right, middle), placing.note, SMALL, FAINT, anchor="rm", width=230) + 16
    canvas.text((left, middle), drawable(placing.name), BODY, bold=True, width=right - left)


def _rating(canvas: Canvas, placing: Placing, right: float, middle: float) -> float:
    """The rating and its change, ending at `right`. Returns their width."""
    width = _rating_width(placing)
    colour = FAINT
    if placing.change:
        colour = GOOD if placing.change > 0 else BAD
    canvas.text((right - width, middle), placing.rating, SMALL, FAINT)
    canvas.text((right, middle), placing.signed_change, SMALL, colour, bold=True, anchor="rm")
    return width


def _rating_width(placing: Placing) -> float:
    gap = 8 if placing.rating and placing.signed_change else 0
    return width_of(placing.rating, SMALL) + gap + width_of(placing.signed_change, SMALL, bold=True)

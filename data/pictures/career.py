"""The picture in a player's stats: their rating and rank, a chart of the rating, and a few figures."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from data.pictures.canvas import BELOW_TITLE, Canvas
from data.pictures.lettering import drawable
from data.pictures.style import FAINT, GOLD, GRID, GROUND, LEFT, MARGIN, PANEL, RIGHT, SMALL, TITLE

_CHART_HEIGHT, _TILE_HEIGHT, _TILE_GAP = 290, 108, 12
_AXIS_WIDTH = 76
_RATING_SIZE = 64
_MOST_DOTS = 30  # More would run together.


class RatingHistory(NamedTuple):
    ratings: Sequence[int]  # before the first match shown, then after each
    latest: str  # the present rating as it is shown
    first_day: str
    last_day: str


def career_png(
    server: str, name: str, standing: str, history: RatingHistory | None, figures: Sequence[tuple[str, str]]
) -> bytes:
    """`figures` are pairs of a number and what it counts."""
    tiles_top = BELOW_TITLE + 12 + (_CHART_HEIGHT if history else 0)
    canvas = Canvas(tiles_top + _TILE_HEIGHT + MARGIN, server)
    title_width: float = RIGHT - LEFT
    if history:
        rating_width = canvas.text(
            (RIGHT, BELOW_TITLE - 52), history.latest, _RATING_SIZE, GOLD, bold=True, anchor="rm"
        )
        title_width -= rating_width + 24
        _chart(canvas, history, top=BELOW_TITLE + 28, bottom=tiles_top - 62)
    canvas.title(drawable(name), standing, title_width)
    _tiles(canvas, figures, tiles_top)
    return canvas.png()


def _tiles(canvas: Canvas, figures: Sequence[tuple[str, str]], top: int) -> None:
    width = (RIGHT - LEFT + _TILE_GAP) / len(figures) - _TILE_GAP
    for index, (number, counted) in enumerate(figures):
        left = LEFT + index * (width + _TILE_GAP)
        canvas.box((left, top, left + width, top + _TILE_HEIGHT), PANEL, radius=12)
        canvas.text((left + width / 2, top + 38), number, TITLE, bold=True, anchor="mm", width=width - 20)
        canvas.text((left + width / 2, top + 82), counted, SMALL, FAINT, anchor="mm", width=width - 8)


def axis_marks(low: int, high: int) -> range:
    """Round numbers, at least two, that enclose the ratings. The step is the smallest that covers them in four."""
    step = next((step for step in (10, 20, 50, 100, 200, 500) if high - low <= 4 * step), 1000)
    return range(floor((low - 1) / step) * step, ceil((high + 1) / step) * step + 1, step)


def _chart(canvas: Canvas, history: RatingHistory, top: int, bottom: int) -> None:
    ratings = history.ratings
    left, right = LEFT + _AXIS_WIDTH, RIGHT - 10
    marks = axis_marks(min(ratings), max(ratings))

    def y_of(rating: int) -> float:
        return bottom - (bottom - top) * (rating - marks[0]) / (marks[-1] - marks[0])

    for mark in marks:
        canvas.box((left, round(y_of(mark)) - 1, right, round(y_of(mark)) + 1), GRID)
        canvas.text((left - 14, y_of(mark)), str(mark), SMALL, FAINT, anchor="rm")
    spacing = (right - left) / (len(ratings) - 1)
    points = [(left + index * spacing, y_of(rating)) for index, rating in enumerate(ratings)]
    canvas.polygon([(left, bottom), *points, (right, bottom)], GOLD, opacity=0.16)
    canvas.line(points, GOLD)
    if len(points) <= _MOST_DOTS:
        for point in points:
            canvas.dot(point, 5, GOLD)
    canvas.dot(points[-1], 10, GOLD)  # These two make a ring around the present rating.
    canvas.dot(points[-1], 5, GROUND)
    canvas.text((left, bottom + 28), history.first_day, SMALL, FAINT)
    if history.last_day != history.first_day:
        canvas.text((right, bottom + 28), history.last_day, SMALL, FAINT, anchor="rm")

"""A player's card: their rating and rank, a chart of the rating, and a few figures."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from data.pictures.canvas import BELOW_TITLE, Canvas
from data.pictures.lettering import drawable
from data.pictures.style import FAINT, GOLD, GRID, GROUND, LEFT, MARGIN, PANEL, RIGHT, SMALL, TITLE

_CHART, _TILE, _GAP = 290, 108, 12  # the heights of the chart and of a figure's tile, and the gap between tiles
_DOTTED_RATINGS = 30  # more would run together


class RatingHistory(NamedTuple):
    ratings: Sequence[int]  # before the first match shown, then after each
    latest: str  # the present rating as it is shown
    first_day: str
    last_day: str


def career_png(
    server: str, name: str, standing: str, history: RatingHistory | None, figures: Sequence[tuple[str, str]]
) -> bytes:
    """`figures` are pairs of a number and what it counts."""
    top = BELOW_TITLE + 12 + (_CHART if history else 0)
    canvas = Canvas(top + _TILE + MARGIN, server)
    rating_width = 0.0
    if history:
        rating_width = 24 + canvas.text((RIGHT, BELOW_TITLE - 52), history.latest, 64, GOLD, bold=True, anchor="rm")
        _chart(canvas, history, BELOW_TITLE + 28, top - 62)
    canvas.title(drawable(name), standing, RIGHT - LEFT - rating_width)
    width = (RIGHT - LEFT + _GAP) / len(figures) - _GAP
    for index, (number, counted) in enumerate(figures):
        left = LEFT + index * (width + _GAP)
        canvas.box((left, top, left + width, top + _TILE), PANEL, 12)
        canvas.text((left + width / 2, top + 38), number, TITLE, bold=True, anchor="mm", width=width - 20)
        canvas.text((left + width / 2, top + 82), counted, SMALL, FAINT, anchor="mm", width=width - 8)
    return canvas.png()


def axis_marks(low: int, high: int) -> range:
    """Round numbers, at least two, that enclose the ratings."""
    step = next((step for step in (10, 20, 50, 100, 200, 500) if high - low <= 4 * step), 1000)
    return range(floor((low - 1) / step) * step, ceil((high + 1) / step) * step + 1, step)


def _chart(canvas: Canvas, history: RatingHistory, top: int, bottom: int) -> None:
    ratings = history.ratings
    left, right = LEFT + 76, RIGHT - 10
    marks = axis_marks(min(ratings), max(ratings))

    def y_of(rating: int) -> float:
        return bottom - (bottom - top) * (rating - marks[0]) / (marks[-1] - marks[0])

    for mark in marks:
        canvas.box((left, round(y_of(mark)) - 1, right, round(y_of(mark)) + 1), GRID)
        canvas.text((left - 14, y_of(mark)), str(mark), SMALL, FAINT, anchor="rm")
    spacing = (right - left) / (len(ratings) - 1)
    points = [(left + index * spacing, y_of(rating)) for index, rating in enumerate(ratings)]
    canvas.polygon([(left, bottom), *points, (right, bottom)], GOLD, 0.16)
    canvas.line(points, GOLD)
    if len(points) <= _DOTTED_RATINGS:
        for point in points:
            canvas.dot(point, 5, GOLD)
    canvas.dot(points[-1], 10, GOLD)
    canvas.dot(points[-1], 5, GROUND)
    canvas.text((left, bottom + 28), history.first_day, SMALL, FAINT)
    if history.last_day != history.first_day:
        canvas.text((right, bottom + 28), history.last_day, SMALL, FAINT, anchor="rm")

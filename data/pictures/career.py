"""A player's card: their rating and rank, the rating's course, and a few figures."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from data.pictures.canvas import BELOW_TITLE, Canvas
from data.pictures.lettering import drawable
from data.pictures.style import FAINT, GOLD, GRID, GROUND, LEFT, MARGIN, PANEL, RIGHT, SMALL, TITLE

_CHART, _TILE, _GAP = 290, 108, 12
_DOTTED_RATINGS = 30  # more would run together


class Course(NamedTuple):
    ratings: Sequence[int]  # before the first match shown, then after each
    latest: str  # as it is written
    first_day: str
    last_day: str


def career_png(
    server: str, name: str, standing: str, course: Course | None, figures: Sequence[tuple[str, str]]
) -> bytes:
    """`figures` are pairs of a number and what it counts."""
    top = BELOW_TITLE + 12 + (_CHART if course else 0)
    canvas = Canvas(top + _TILE + MARGIN, server)
    taken = 0.0
    if course:
        taken = 24 + canvas.text((RIGHT, BELOW_TITLE - 52), course.latest, 64, GOLD, bold=True, anchor="rm")
        _chart(canvas, course, BELOW_TITLE + 28, top - 62)
    canvas.title(drawable(name), standing, RIGHT - LEFT - taken)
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


def _chart(canvas: Canvas, course: Course, top: int, bottom: int) -> None:
    ratings, left, right = course.ratings, LEFT + 76, RIGHT - 10
    marks = axis_marks(min(ratings), max(ratings))

    def level(rating: int) -> float:
        return bottom - (bottom - top) * (rating - marks[0]) / (marks[-1] - marks[0])

    for mark in marks:
        canvas.box((left, round(level(mark)) - 1, right, round(level(mark)) + 1), GRID)
        canvas.text((left - 14, level(mark)), str(mark), SMALL, FAINT, anchor="rm")
    spacing = (right - left) / (len(ratings) - 1)
    points = [(left + index * spacing, level(rating)) for index, rating in enumerate(ratings)]
    canvas.polygon([(left, bottom), *points, (right, bottom)], GOLD, 0.16)
    canvas.line(points, GOLD)
    for point in points if len(points) <= _DOTTED_RATINGS else ():
        canvas.dot(point, 5, GOLD)
    canvas.dot(points[-1], 10, GOLD)
    canvas.dot(points[-1], 5, GROUND)
    canvas.text((left, bottom + 28), course.first_day, SMALL, FAINT)
    if course.last_day != course.first_day:
        canvas.text((right, bottom + 28), course.last_day, SMALL, FAINT, anchor="rm")

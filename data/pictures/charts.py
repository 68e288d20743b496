"""The podium and the rating chart. Each has its own dark ground, so it reads in both of Discord's themes."""

import io
import unicodedata
from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from PIL import Image, ImageDraw, features

from data.language.names import printable
from data.pictures.fonts import font

WIDTH = 720  # twice a phone's message, so type below 22 px would not be legible
GROUND, GRID, INK, FAINT, LINE = "#1f2430", "#3a4152", "#f4f1ea", "#aab1c2", "#f0b232"
MEDALS = {1: "#f0b232", 2: "#c3cad6", 3: "#d08a55"}
NAME_SIZES = (32, 28, 24)
SMOOTHING = 3  # Pillow draws lines without anti-aliasing, so they are drawn larger and scaled down


class Medallist(NamedTuple):
    rank: int  # 1 to 3; equals stand equally high
    name: str
    score: str


def podium(title: str, medallists: Sequence[Medallist]) -> bytes:
    """Up to three players, best first."""
    height, step_width = 380, 224
    image = Image.new("RGB", (WIDTH, height), GROUND)
    draw = ImageDraw.Draw(image)
    draw.text((WIDTH / 2, 36), _cut(title, 26, WIDTH - 40), FAINT, font(26), anchor="mm")
    shift = step_width // 2 if len(medallists) == 2 else 0
    for (rank, name, score), offset in zip(medallists, (0, -step_width, step_width), strict=False):
        middle, top = WIDTH // 2 + offset + shift, 120 + 44 * rank
        edge = step_width // 2 - 4
        draw.rounded_rectangle((middle - edge, top, middle + edge, height + 20), 14, MEDALS[rank])
        draw.text((middle, top + 42), str(rank), GROUND, font(52, bold=True), anchor="mm")
        draw.text((middle, top + 94), score, GROUND, font(32), anchor="mm")
        size, lines = _fit(_drawable(name), 2 * edge - 8)
        for above, line in enumerate(reversed(lines)):
            draw.text((middle, top - 18 - above * (size + 6)), line, INK, font(size, bold=True), anchor="ms")
    return _png(image)


def rating_chart(title: str, ratings: Sequence[int], first_day: str, last_day: str) -> bytes:
    """The rating before the first match shown, then after each."""
    height, left, right, top, bottom = 360, 92, WIDTH - 32, 84, 304
    marks = _marks(min(ratings), max(ratings))

    def level(rating: int) -> float:
        return bottom - (bottom - top) * (rating - marks[0]) / (marks[-1] - marks[0])

    image = Image.new("RGB", (WIDTH, height), GROUND)
    draw = ImageDraw.Draw(image)
    for mark in marks:
        draw.line((left, level(mark), right, level(mark)), GRID, 2)
        draw.text((left - 14, level(mark)), str(mark), FAINT, font(22), anchor="rm")
    spacing = (right - left) / (len(ratings) - 1)
    image.paste(LINE, mask=_curve(image.size, [(left + i * spacing, level(r)) for i, r in enumerate(ratings)]))
    draw.text((24, 38), _cut(_drawable(title), 28, WIDTH - 180), INK, font(28, bold=True), anchor="lm")
    draw.text((right + 8, 38), str(ratings[-1]), LINE, font(36, bold=True), anchor="rm")
    draw.text((left, bottom + 30), first_day, FAINT, font(22), anchor="lm")
    if last_day != first_day:
        draw.text((right, bottom + 30), last_day, FAINT, font(22), anchor="rm")
    return _png(image)


def _marks(low: int, high: int) -> range:
    """Round numbers for the axis, at least two, that enclose the ratings."""
    step = next((step for step in (10, 20, 50, 100, 200) if high - low <= 4 * step), 500)
    return range(floor((low - 1) / step) * step, ceil((high + 1) / step) * step + 1, step)


def _curve(size: tuple[int, int], points: list[tuple[float, float]]) -> Image.Image:
    mask = Image.new("L", (size[0] * SMOOTHING, size[1] * SMOOTHING))
    draw = ImageDraw.Draw(mask)
    large = [(x * SMOOTHING, y * SMOOTHING) for x, y in points]
    draw.line(large, 255, 4 * SMOOTHING, joint="curve")
    for point in large if len(large) <= 30 else large[-1:]:
        draw.circle(point, 6 * SMOOTHING, 255)
    return mask.reduce(SMOOTHING)


def _drawable(name: str) -> str:
    """The name in what the font can draw: ornamental letters become plain, and the rest is left out."""
    plain = unicodedata.normalize("NFKC", printable(name, 64))
    return " ".join("".join(filter(_can_draw, plain)).split()) or "•••"


def _can_draw(character: str) -> bool:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return False
    if unicodedata.bidirectional(character) in ("R", "AL") and not features.check("raqm"):
        return False  # without the system's FriBiDi it would come out backwards
    face = font(24, bold=True)
    return bytes(face.getmask(character)) != bytes(face.getmask("\uffff"))  # the box of a missing glyph


def _fit(name: str, width: int) -> tuple[int, list[str]]:
    """The largest type in which the name fits on one line, else on two, else cut short."""
    for size in NAME_SIZES:
        if _length(name, size) <= width:
            return size, [name]
    size = NAME_SIZES[-1]
    fitting = max(end for end in range(len(name)) if _length(name[:end], size) <= width)
    end = max(name.rfind(gap, fitting // 3, fitting) for gap in " -_") + 1 or fitting
    return size, [name[:end].strip(), _cut(name[end:].strip(), size, width)]


def _cut(line: str, size: int, width: int) -> str:
    while _length(line, size) > width:
        line = line[:-2].rstrip() + "…"
    return line


def _length(line: str, size: int) -> float:
    return font(size, bold=True).getlength(line)


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()

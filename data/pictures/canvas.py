"""What every picture is drawn on. It loads Pillow, so import it only when a picture is first needed."""

import io
from collections.abc import Callable, Sequence
from functools import cache
from math import ceil, floor
from typing import TypeAlias

from PIL import Image, ImageDraw

from data.pictures.fonts import font
from data.pictures.lettering import drawable, fitted, width_of
from data.pictures.style import BODY, BRICK, FAINT, GROUND, INK, LEFT, MORTAR, RIGHT, SMALL, TITLE, WIDTH

Point: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom

HEADER = 72  # its height; a picture's own part begins below
BELOW_TITLE = HEADER + 116
GAME = "DIMNJAK"
_SMOOTHING = 3  # Pillow draws shapes without anti-aliasing, so each is drawn larger and scaled down
BRICK_HEIGHT, _BRICK_LENGTH = 24, 72


class Canvas:
    """A picture whose header has the game's name and the server's. Positions are in pixels from the top left."""

    def __init__(self, height: int, server: str) -> None:
        """`server` is empty where the place has no name."""
        self.height = height
        self._image = Image.new("RGB", (WIDTH, height), GROUND)
        self._draw = ImageDraw.Draw(self._image)
        self.bricks((0, 0, WIDTH, HEADER))
        middle = HEADER / 2
        self._logo(LEFT, middle)
        end = LEFT + 46 + self.text((LEFT + 46, middle), GAME, 30, bold=True)
        if server:
            self.text((RIGHT, middle), drawable(server), 26, anchor="rm", width=RIGHT - end - 32)

    def text(
        self,
        at: Point,
        words: str,
        size: int = BODY,
        colour: str = INK,
        *,
        bold: bool = False,
        anchor: str = "lm",
        width: float = RIGHT - LEFT,
    ) -> float:
        """One line, shrunk and then cut to `width`. Returns how wide it came out. Pass names through `drawable`."""
        smallest = min(size, max(SMALL, size * 2 // 3))
        line, size = fitted(words, width, size, smallest, bold)
        self._draw.text(at, line, colour, font(size, bold), anchor=anchor)
        return width_of(line, size, bold)

    def title(self, title: str, subtitle: str, width: float = RIGHT - LEFT) -> None:
        # The left-to-right mark keeps the order of the words when they start with a name in Arabic or Hebrew.
        self.text((LEFT, HEADER + 48), f"\u200e{title}", TITLE, bold=True, width=width)
        self.text((LEFT, HEADER + 92), subtitle, SMALL, FAINT, width=width)

    def bricks(self, box: Box) -> None:
        left, top, right, bottom = map(round, box)
        self._draw.rectangle((left, top, right - 1, bottom - 1), BRICK)
        for row, upper in enumerate(range(top, bottom, BRICK_HEIGHT)):
            lower = min(upper + BRICK_HEIGHT, bottom) - 1
            self._draw.rectangle((left, lower - 1, right - 1, lower), MORTAR)
            first_brick = _BRICK_LENGTH // 2 if row % 2 else _BRICK_LENGTH
            for joint in range(left + first_brick, right - 8, _BRICK_LENGTH):
                self._draw.rectangle((joint - 2, upper, joint - 1, lower), MORTAR)

    def box(self, box: Box, colour: str, radius: int = 0) -> None:
        left, top, right, bottom = map(round, box)
        radius = min(radius, (right - left) // 2, (bottom - top) // 2)
        if right > left and bottom > top:
            self._image.paste(colour, (left, top), _rounded(right - left, bottom - top, radius))

    def dot(self, centre: Point, radius: float, colour: str) -> None:
        self._smooth([centre], radius, colour, lambda draw, large: draw.circle(large[0], radius * _SMOOTHING, 255))

    def line(self, points: Sequence[Point], colour: str, width: float = 4) -> None:
        """Draws a line with round joints and ends."""

        def stroke(draw: ImageDraw.ImageDraw, large: list[Point]) -> None:
            draw.line(large, 255, round(width * _SMOOTHING))
            for point in large:
                draw.circle(point, (width * _SMOOTHING - 1) / 2, 255)

        self._smooth(points, width, colour, stroke)

    def polygon(self, points: Sequence[Point], colour: str, opacity: float = 1) -> None:
        self._smooth(points, 0, colour, lambda draw, large: draw.polygon(large, round(255 * opacity)))

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG")
        return file.getvalue()

    def _smooth(
        self,
        points: Sequence[Point],
        reach: float,
        colour: str,
        shape: Callable[[ImageDraw.ImageDraw, list[Point]], None],
    ) -> None:
        """Lets `shape` draw on an enlarged mask, which covers only what is within `reach` of the points."""
        xs, ys = zip(*points, strict=True)
        left, top = floor(min(xs) - reach) - 1, floor(min(ys) - reach) - 1
        right, bottom = ceil(max(xs) + reach) + 1, ceil(max(ys) + reach) + 1
        mask = Image.new("L", ((right - left) * _SMOOTHING, (bottom - top) * _SMOOTHING))
        shape(ImageDraw.Draw(mask), [((x - left) * _SMOOTHING, (y - top) * _SMOOTHING) for x, y in points])
        self._image.paste(colour, (left, top), mask.reduce(_SMOOTHING))

    def _logo(self, left: float, middle: float) -> None:
        """A chimney with three puffs of smoke."""
        self.box((left + 4, middle, left + 24, middle + 22), INK, 2)
        self.box((left, middle - 8, left + 28, middle - 2), INK, 2)
        for x, y, radius in ((13, -15, 4), (21, -20, 5), (31, -24, 6)):
            self.dot((left + x, middle + y), radius, INK)


def _rounded(width: int, height: int, radius: int) -> Image.Image:
    """A box's mask, of which only the corners need smoothing."""
    mask = Image.new("L", (width, height), 255)
    if radius:
        disc = _disc(radius)
        for x, left in ((0, 0), (radius, width - radius)):
            for y, top in ((0, 0), (radius, height - radius)):
                mask.paste(disc.crop((x, y, x + radius, y + radius)), (left, top))
    return mask


@cache
def _disc(radius: int) -> Image.Image:
    side = 2 * radius * _SMOOTHING
    disc = Image.new("L", (side, side))
    ImageDraw.Draw(disc).ellipse((0, 0, side - 1, side - 1), 255)
    return disc.reduce(_SMOOTHING)

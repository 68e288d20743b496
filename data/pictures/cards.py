"""A card as an emoji. Discord shows it at about 22 px, so it is only a rank and a suit on a white tile."""

from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw

from data.pictures.fonts import font
from engine.cards import SYMBOLS, Card, rank_label, suit_of

SIZE = 128
_SCALE = 3  # drawn larger and then reduced, for smooth edges; the boxes below are at that scale
_OUTLINE = "#4e5058"
# Four colours, as a second cue beside the shape: at this size a spade and a club are nearly alike.
_INK = {"S": "#111214", "H": "#d0101c", "D": "#0b57d0", "C": "#0a7030"}

Box = tuple[int, int, int, int]
_TILE: Box = (6, 0, 378, 384)
_RANK: Box = (33, 33, 186, 228)
_WIDE_RANK: Box = (33, 33, 246, 192)
_SUIT: Box = (189, 195, 357, 360)


@cache
def card_png(card: Card) -> bytes:
    rank, suit = rank_label(card), suit_of(card)
    tile = Image.new("RGBA", (SIZE * _SCALE, SIZE * _SCALE))
    ImageDraw.Draw(tile).rounded_rectangle(_TILE, 16 * _SCALE, "white", _OUTLINE, 4 * _SCALE)
    _draw_into(tile, rank, _WIDE_RANK if rank == "10" else _RANK, _INK[suit])
    _draw_into(tile, SYMBOLS[suit], _SUIT, _INK[suit])
    png = BytesIO()
    tile.reduce(_SCALE).quantize(64, Image.Quantize.FASTOCTREE).save(png, "PNG", optimize=True)
    return png.getvalue()


def _draw_into(tile: Image.Image, text: str, box: Box, ink: str) -> None:
    """Draw text as tall as the box, narrowed if it would not fit."""
    left, top, right, bottom = box
    sheet = Image.new("L", (2 * tile.width, tile.height))
    ImageDraw.Draw(sheet).text((tile.width // 4, 0), text, fill=255, font=font(100 * _SCALE, bold=True))
    shape = sheet.crop(sheet.getbbox())
    height = bottom - top
    width = min(right - left, shape.width * height // shape.height)
    tile.paste(ink, ((left + right - width) // 2, top), shape.resize((width, height), Image.Resampling.LANCZOS))

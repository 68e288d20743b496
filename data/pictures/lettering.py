"""People's names in what the font can draw, and lines cut to a width."""

import unicodedata
from functools import lru_cache

from PIL import features

from data.language.names import printable
from data.pictures.fonts import font

_LONGEST = 100  # characters, as in a server's name


def drawable(name: str) -> str:
    """Ornamental letters become plain, and what the font lacks is left out."""
    plain = unicodedata.normalize("NFKC", printable(name, _LONGEST))
    return " ".join("".join(filter(_can_draw, plain)).split()) or "?"


def width_of(line: str, size: int, bold: bool = False) -> float:
    return font(size, bold).getlength(line)


def fitted(line: str, width: float, size: int, smallest: int, bold: bool = False) -> tuple[str, int]:
    """The line and the largest type in which it fits. If even the smallest is too wide, it is cut short."""
    full = width_of(line, size, bold)
    if full <= width:
        return line, size
    size = max(smallest, int(size * width / full))
    while len(line) > 1 and (full := width_of(line, size, bold)) > width:
        kept = min(len(line) - 2, int(len(line) * width / full) + 1)
        line = line[:kept].rstrip() + "…"
    return line, size


@lru_cache(maxsize=4096)
def _can_draw(character: str) -> bool:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return False
    if unicodedata.bidirectional(character) in ("R", "AL") and not features.check("raqm"):
        return False  # without the system's FriBiDi it would come out backwards
    faces = font(24), font(24, bold=True)
    return all(bytes(face.getmask(character)) != bytes(face.getmask("\uffff")) for face in faces)  # a missing glyph

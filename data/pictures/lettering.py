"""People's names in what the font can draw, and lines cut to a width."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from anyascii import anyascii
from PIL import features

from data.language.names import printable
from data.language.typed_cards import MARKS_AND_FORMATTING
from data.pictures.fonts import font
from data.pictures.style import SMALL

_LONGEST = 100  # characters, as in a server's name
_NAME_IN_TITLE = 310  # pixels, in the smallest type
_GAP = re.compile(r"[ _.-]|(?<=[a-z])(?=[A-Z])")


def drawable(name: str) -> str:
    """Letters that the font lacks are transliterated. Its missing emoji are left out, or named if no letter is left."""
    plain = unicodedata.normalize("NFKC", printable(name, _LONGEST))[:_LONGEST]
    spelt = "".join(_spelt(plain))
    if not any(map(str.isalnum, spelt)):
        named = "".join(f" {anyascii(sign)} " if _is_emoji(sign) else _if_drawable(sign) for sign in plain)
        words = dict.fromkeys(named.split())  # a repeated emoji is named once
        spelt = " ".join(words).replace(":", "").replace("_", " ")  # `anyascii` names an emoji like `:fox_face:`
    return " ".join(spelt.split()) or "?"


def in_title(name: str) -> str:
    """The name made drawable, and short enough to leave room for the words around it."""
    return fitted(drawable(name), _NAME_IN_TITLE, SMALL, SMALL, bold=True)[0]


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


def wrapped(name: str, width: float, size: int) -> tuple[list[str], int]:
    """The lines of a name in bold, and their type size. It takes two lines only if shrinking is not enough."""
    line, fitting = fitted(name, width, size, SMALL + 2, bold=True)
    if line == name:
        return [line], fitting
    # The first line ends at the last gap between words that fits, unless that would leave it very short.
    most = len(line) - 1
    end = max((gap.end() for gap in _GAP.finditer(name, most // 3, most + 1)), default=most)
    return [name[:end].strip(), fitted(name[end:].strip(), width, fitting, fitting, bold=True)[0]], fitting


def _spelt(name: str) -> Iterator[str]:
    # After a letter that the font lacks, a combining mark is a vowel to transliterate. Elsewhere it is left out.
    is_foreign = False
    for character in name:
        kind = unicodedata.category(character)[0]  # L is a letter, N a number and M a mark
        if kind != "M":
            is_foreign = kind in "LN" and not _can_draw(character)
        yield anyascii(character) if is_foreign else _if_drawable(character)


def _if_drawable(character: str) -> str:
    return character if _can_draw(character) else ""


def _is_emoji(sign: str) -> bool:
    return unicodedata.category(sign) == "So" and not _can_draw(sign)


@lru_cache(maxsize=4096)
def _can_draw(character: str) -> bool:
    if unicodedata.category(character) in MARKS_AND_FORMATTING:
        return False
    if unicodedata.bidirectional(character) in ("R", "AL") and not features.check("raqm"):
        return False  # without the system's FriBiDi it would come out backwards
    # A character that the font lacks is drawn as the same box as U+FFFF, which no font has.
    faces = font(SMALL), font(SMALL, bold=True)
    return all(bytes(face.getmask(character)) != bytes(face.getmask("\uffff")) for face in faces)

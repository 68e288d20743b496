"""The pieces that screens are made of, in Discord's own JSON (Components V2).

Plain dicts compare by value, which is how an unchanged screen is skipped, and cost far less than
`discord.ui` objects.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, TypeAlias

from msgspec import Struct

Part: TypeAlias = dict[str, Any]

PICTURE, DOWNLOAD = 12, 13
MAX_LENGTH = 4000  # characters in a message
MAX_ROW = 5  # buttons
MAX_CHOICES = 25  # in a menu or a command's option


class Style(IntEnum):
    PRIMARY = 1
    PLAIN = 2
    GO = 3
    DANGER = 4


class Accent(IntEnum):
    BRICK = 0xC0563B
    GREEN = 0x3BA55D
    GOLD = 0xF0B232
    GREY = 0x80848E


class Screen(Struct, frozen=True):
    parts: list[Part]
    files: tuple[tuple[str, bytes], ...] = ()  # name and content, shown by `picture` or `download`
    pings: tuple[int, ...] = ()  # the only people whom the message may notify
    without_files: str = ""  # what is said in their place, if Discord refuses them


def screen(*parts: Part | None, files: tuple[tuple[str, bytes], ...] = (), without_files: str = "") -> Screen:
    return Screen([part for part in parts if part], files, without_files=without_files)


def drop_files(shown: Screen) -> Screen:
    def kept(parts: list[Part]) -> list[Part]:
        others = [part for part in parts if part["type"] not in (PICTURE, DOWNLOAD)]
        return [part | {"components": kept(part["components"])} if "components" in part else part for part in others]

    return screen(*kept(shown.parts), text(shown.without_files))


def length(parts: list[Part]) -> int:
    """Towards `MAX_LENGTH`. Whether labels count is not known, so they do here."""
    own = sum(len(part.get(field, "")) for part in parts for field in ("content", "label", "placeholder"))
    return own + sum(length(part.get("components") or part.get("options", [])) for part in parts)


def note(content: str) -> Screen:
    return screen(text(content))


def text(*lines: str | None) -> Part | None:
    content = "\n".join([line for line in lines if line])
    return {"type": 10, "content": content} if content else None


def box(*parts: Part | None, accent: Accent = Accent.BRICK) -> Part:
    return {"type": 17, "accent_color": int(accent), "components": [part for part in parts if part]}


def divider() -> Part:
    return {"type": 14}


def row(*controls: Part | None) -> Part | None:
    present = [control for control in controls if control]
    return {"type": 1, "components": present} if present else None


def rows(buttons: Sequence[Part], width: int) -> list[Part | None]:
    return [row(*buttons[start : start + width]) for start in range(0, len(buttons), width)]


def button(
    label: str, custom_id: str, style: Style = Style.PLAIN, *, enabled: bool = True, emoji: Part | None = None
) -> Part:
    part: Part = {"type": 2, "style": int(style), "custom_id": custom_id}
    if label:
        part["label"] = label
    if not enabled:
        part["disabled"] = True
    if emoji:
        part["emoji"] = emoji
    return part


def link(label: str, url: str) -> Part:
    return {"type": 2, "style": 5, "label": label, "url": url}


def menu(custom_id: str, choices: Iterable[tuple[str, str]], placeholder: str, chosen: str | None = None) -> Part:
    """A drop-down of (value, label) pairs, for a row of its own."""
    options = [{"value": value, "label": label, "default": value == chosen} for value, label in choices][:MAX_CHOICES]
    return {"type": 3, "custom_id": custom_id, "placeholder": placeholder, "options": options}


def role_menu(custom_id: str, placeholder: str) -> Part:
    """A drop-down of the server's roles, for a row of its own."""
    return {"type": 6, "custom_id": custom_id, "placeholder": placeholder}


def picture(name: str, description: str) -> Part:
    return {"type": PICTURE, "items": [{"media": {"url": f"attachment://{name}"}, "description": description}]}


def with_thumbnail(words: Part | None, url: str, description: str) -> Part:
    thumbnail = {"type": 11, "media": {"url": url}, "description": description}
    return {"type": 9, "components": [words], "accessory": thumbnail}


def with_button(words: Part | None, control: Part) -> Part:
    return {"type": 9, "components": [words], "accessory": control}


def download(name: str) -> Part:
    return {"type": DOWNLOAD, "file": {"url": f"attachment://{name}"}}


def timestamp(seconds: float, style: str = "R") -> str:
    return f"<t:{round(seconds)}:{style}>"

"""Typed clicks: a button's id is declared once, as a struct, and is encoded and decoded from that."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar, TypeAlias, TypeVar, get_origin, get_type_hints

import msgspec
from discord import Interaction
from msgspec import Struct
from msgspec.structs import astuple, fields

from engine.refusal import Refused


class Click(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """`ID` is how the id begins, with `{}` for each of the first fields. The other fields follow, after colons.

    A menu's choice arrives as one more field. A last field that is empty is left out, and a tuple is joined by `-`.
    """

    ID: ClassVar[str]

    @property
    def id(self) -> str:
        pattern, values = _pattern(type(self)), astuple(self)
        if tuple in map(type, values):
            values = tuple(["-".join(value) if type(value) is tuple else value for value in values])
        return (pattern % values).rstrip(":")


C = TypeVar("C", bound=Click)
Handler: TypeAlias = Callable[[Interaction, Any], Awaitable[None]]


def decode(kind: type[C], words: list[str]) -> C | None:
    start, tuples = _layout(kind)
    if len(words) < len(start) or any(fixed not in ("{}", word) for fixed, word in zip(start, words, strict=False)):
        return None
    given = [word for fixed, word in zip(start, words, strict=False) if fixed == "{}"] + words[len(start) :]
    values = [word.split("-") * bool(word) if place in tuples else word for place, word in enumerate(given)]
    with suppress(msgspec.ValidationError):
        # A family's root ignores what is left over, and so takes the outdated ids.
        return msgspec.convert(
            values[: len(kind.__struct_fields__)] if kind.__base__ is Click else values, kind, strict=False
        )
    return None


@cache
def _pattern(kind: type[Click]) -> str:
    return kind.ID.replace("{}", "%s") + ":%s" * (len(kind.__struct_fields__) - kind.ID.count("{}"))


@cache
def _layout(kind: type[Click]) -> tuple[list[str], set[int]]:
    return kind.ID.split(":"), {place for place, field in enumerate(fields(kind)) if get_origin(field.type) is tuple}


class Router:
    """A handler takes the click that it is annotated with, and its subclasses. Those are tried first, in order."""

    def __init__(self, *handlers: Handler) -> None:
        families = {get_type_hints(handle)["click"]: handle for handle in handlers}
        self._routes = {family.ID: ([*family.__subclasses__(), family], handle) for family, handle in families.items()}

    def owns(self, interaction: Interaction) -> bool:
        return _words(interaction)[0] in self._routes

    async def route(self, interaction: Interaction) -> None:
        words = _words(interaction)
        kinds, handler = self._routes[words[0]]
        click = next((click for kind in kinds if (click := decode(kind, words)) is not None), None)
        if click is None:
            raise Refused("stale")
        await handler(interaction, click)


def click_in(interaction: Interaction, kind: type[C]) -> C | None:
    return decode(kind, _words(interaction))


def _words(interaction: Interaction) -> list[str]:
    data: Any = interaction.data
    return [*data.get("custom_id", "").split(":"), *data.get("values", ())]

"""What is stored with a table about its messages."""

import logging
from functools import cache, reduce
from operator import or_
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct, field

from cogs.table.messages import board, panel, pings  # noqa: F401  Importing them adds their kinds to `KINDS`.
from cogs.table.messages.context import ChannelFacts, Invited
from cogs.table.messages.kind import KINDS
from cogs.transport.channel import Place

log = logging.getLogger(__name__)

AnyKind = TypeVar("AnyKind")


class Notes(Struct, Generic[AnyKind], omit_defaults=True):
    messages: list[tuple[AnyKind, Place]] = []
    leftovers: list[Place] = []  # earlier copies, which are to be deleted
    done: list[AnyKind] = []
    closed_dms: set[int] = set()
    unaware: set[int] = set()
    invited: Invited | None = None
    channel: ChannelFacts = field(default_factory=ChannelFacts)
    unreachable: bool = False  # The bot's own requests cannot reach the channel.


def read_notes(stored: bytes, table_id: str) -> Notes[Any]:
    try:
        return _decoder().decode(stored)
    except msgspec.DecodeError:
        log.error("The messages of table %s are damaged, and will be posted again", table_id)
        return Notes()


@cache
def _decoder() -> msgspec.json.Decoder[Notes[Any]]:
    any_kind: Any = reduce(or_, KINDS)
    return msgspec.json.Decoder(Notes[any_kind])

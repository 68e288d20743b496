"""Discord has one event for a deleted message, and another for many."""

from collections.abc import Collection
from typing import TypeAlias

from discord import RawBulkMessageDeleteEvent, RawMessageDeleteEvent

Deletion: TypeAlias = RawMessageDeleteEvent | RawBulkMessageDeleteEvent


def deleted_ids(event: Deletion) -> Collection[int]:
    return [event.message_id] if isinstance(event, RawMessageDeleteEvent) else event.message_ids

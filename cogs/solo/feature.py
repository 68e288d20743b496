"""Builds the private game against the computer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from discord import Interaction

from cogs.common.feature import Feature
from cogs.solo.play_now import Solo
from cogs.table.feature import TableFeature
from cogs.transport.answers import Answers
from data.store.core.database import Database
from data.store.core.servers import Servers
from engine.live.search import Search
from engine.options import Options


@dataclass(frozen=True, kw_only=True)
class SoloFeature(Feature):
    play_alone: Callable[[Interaction, Options], Awaitable[None]]


def build(
    *, tables: TableFeature, search: Search, answers: Answers, servers: Servers, database: Database
) -> SoloFeature:
    solo = Solo(
        tables=tables.running,
        delivery=tables.delivery,
        seating=tables.seating,
        limits=tables.limits,
        search=search,
        answers=answers,
        servers=servers,
        database=database,
    )
    return SoloFeature(click_handlers=[solo.on_click], play_alone=solo.new)

"""Builds `/dimnjak-admin` and `/dimnjak-settings`."""

from collections.abc import Callable

from cogs.admin.commands import Admin
from cogs.admin.settings import Settings
from cogs.common.feature import Feature
from cogs.common.store_cog import Basics
from cogs.league.upkeep import Upkeep
from cogs.transport.transport import Transport
from data.store.core.people import People
from data.store.league.bars import Bars
from data.store.league.moderation import Moderation
from data.store.league.recomputation import Recomputations
from engine.live.tables import Tables


def build(
    *,
    basics: Basics,
    transport: Transport,
    people: People,
    bars: Bars,
    upkeep: Upkeep,
    tables: Tables,
    tell_tournaments: Callable[[int], None],
) -> Feature:
    recomputations = Recomputations(basics.database, transport.background)
    moderation = Moderation(basics.database, bars, recomputations)
    moderation.listeners += [upkeep.standings_changed, tell_tournaments]
    admin = Admin(basics, moderation=moderation, tables=tables, people=people, rest=transport.rest)
    settings = Settings(basics, upkeep=upkeep)
    return Feature(
        cogs=[admin, settings], click_handlers=[admin.on_click, settings.on_click], loaders=[recomputations.resume]
    )

"""Builds `/dimnjak-admin` and `/dimnjak-settings`."""

from cogs.admin.commands import Admin
from cogs.admin.settings import Settings
from cogs.common.feature import Feature
from cogs.common.store_cog import Basics
from cogs.league.upkeep import Upkeep
from data.store.core.people import People
from data.store.league.bars import Bars
from data.store.league.moderation import Moderation
from data.store.league.recomputation import Recomputations
from engine.live.background import Background


def build(*, basics: Basics, background: Background, people: People, bars: Bars, upkeep: Upkeep) -> Feature:
    recomputations = Recomputations(basics.database, background)
    moderation = Moderation(basics.database, bars, recomputations)
    moderation.listeners.append(upkeep.standings_changed)
    admin = Admin(basics, moderation=moderation)
    settings = Settings(basics, upkeep=upkeep, people=people)
    return Feature(
        cogs=[admin, settings], click_handlers=[admin.on_click, settings.on_click], loaders=[recomputations.resume]
    )

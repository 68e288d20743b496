"""Builds a person's own settings, the export and erasure of their data, and the privacy page."""

from collections.abc import Sequence

from cogs.account.forget import Forgetting, LeaveGames
from cogs.account.me import Me
from cogs.account.privacy_page import PrivacyPage
from cogs.common.feature import Feature
from cogs.common.store_cog import Basics
from cogs.league.upkeep import Upkeep
from data.store.core.people import People


def build(*, basics: Basics, people: People, upkeep: Upkeep, leave_games: Sequence[LeaveGames]) -> Feature:
    me = Me(people, basics.answers, basics.voice)
    forgetting = Forgetting(basics, leave_games=leave_games, upkeep=upkeep, people=people)
    return Feature(
        cogs=[me, forgetting], click_handlers=[me.on_click, forgetting.on_click, PrivacyPage(basics.answers).on_click]
    )

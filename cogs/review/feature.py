"""Builds the replay and the report of a finished deal."""

from cogs.common.feature import Feature
from cogs.common.markup import CardFaces
from cogs.common.sharing import Sharing
from cogs.common.store_cog import Basics
from cogs.review.commands import Replays
from engine.live.reports import Reports
from engine.live.search import Search


def build(*, basics: Basics, faces: CardFaces, search: Search, sharing: Sharing) -> Feature:
    replays = Replays(basics, faces=faces, reports=Reports(search), sharing=sharing)
    return Feature(cogs=[replays], click_handlers=[replays.on_click])

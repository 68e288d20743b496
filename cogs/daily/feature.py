"""Builds the daily puzzle, its list and its morning post."""

from dataclasses import dataclass

from cogs.common.feature import Feature
from cogs.common.markup import CardFaces
from cogs.common.places import FindGuild
from cogs.common.roster import Roster
from cogs.common.sharing import Sharing
from cogs.common.store_cog import Basics
from cogs.daily.commands import DailyPuzzle
from cogs.daily.daily_list import DailyLists
from cogs.daily.morning import MorningPosts
from cogs.transport.transport import Transport
from data.store.puzzle.puzzles import Puzzles


@dataclass(frozen=True, kw_only=True)
class DailyFeature(Feature):
    lists: DailyLists


def build(
    *, basics: Basics, transport: Transport, find_guild: FindGuild, roster: Roster, faces: CardFaces, sharing: Sharing
) -> DailyFeature:
    puzzle = DailyPuzzle(basics, puzzles=Puzzles(basics.database), faces=faces, sharing=sharing)
    lists = DailyLists(basics, roster=roster)
    morning = MorningPosts(basics, transport=transport, find_guild=find_guild, roster=roster)
    return DailyFeature(
        cogs=[puzzle, morning], click_handlers=[puzzle.on_click, lists.on_click, morning.on_click], lists=lists
    )

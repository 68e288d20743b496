"""Builds the leaderboards, the stats, the pictures of results, and the upkeep of each server's league."""

from dataclasses import dataclass

from cogs.common.feature import Feature
from cogs.common.places import FindGuild
from cogs.common.roster import Roster
from cogs.common.sharing import Sharing
from cogs.common.store_cog import Basics
from cogs.daily.daily_list import DailyLists
from cogs.league.commands import Leaderboards
from cogs.league.league_settings import LeagueSettings
from cogs.league.result_picture import ResultPictures
from cogs.league.stats import PlayerStats
from cogs.league.upkeep import Upkeep
from cogs.transport.transport import Transport
from data.store.core.people import People
from engine.live.tables import Tables


@dataclass(frozen=True, kw_only=True)
class LeagueFeature(Feature):
    upkeep: Upkeep


def build(
    *,
    basics: Basics,
    transport: Transport,
    find_guild: FindGuild,
    tables: Tables,
    roster: Roster,
    people: People,
    daily_lists: DailyLists,
    sharing: Sharing,
) -> LeagueFeature:
    upkeep = Upkeep(basics.database, basics.servers, transport, find_guild=find_guild, roster=roster, people=people)
    tables.subscribers.append(upkeep.notice_table)
    basics.servers.listeners.append(upkeep.standings_changed)
    roster.listeners.append(upkeep.standings_changed)
    leaderboards = Leaderboards(basics, roster=roster, daily_lists=daily_lists, sharing=sharing)
    return LeagueFeature(
        cogs=[leaderboards, PlayerStats(basics), upkeep],
        click_handlers=[
            leaderboards.on_click,
            leaderboards.on_share,
            LeagueSettings(basics, upkeep=upkeep, rest=transport.rest).on_click,
            ResultPictures(basics, sharing=sharing).on_click,
        ],
        upkeep=upkeep,
    )

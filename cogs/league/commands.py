"""`/leaderboard` and its controls: the menus, the pages, Share, the CSV and the past champions."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import cast, get_args

from discord import Interaction, app_commands
from msgspec.structs import replace

from cogs.common.paging import is_own_message
from cogs.common.places import server_of
from cogs.common.roster import Roster
from cogs.common.sharing import Sharing, server_name
from cogs.common.store_cog import StoreCog
from cogs.daily.daily_list import DailyLists
from cogs.league.clicks import (
    ChooseMeasure,
    ChoosePeriod,
    ExportCsv,
    LeaderboardClick,
    OpenChampions,
    OpenLeaderboard,
    ShareLeaderboard,
    TurnChampions,
    TurnPage,
)
from cogs.league.screens import leaderboard_screen, title_of
from cogs.league.season_screens import champions_screen
from cogs.transport.commands import choices, describe_options, described
from cogs.transport.installs import is_on_ephemeral
from cogs.transport.parts import Screen
from data.store.league import leaderboard
from data.store.league.champions import past_champions
from data.store.league.leaderboard import LeaderboardQuery, Measure
from data.store.league.leaderboard_csv import as_csv
from data.store.league.periods import Period
from data.store.league.seasons import current_season
from engine.refusal import Refused


@dataclass(eq=False)
class Leaderboards(StoreCog):
    roster: Roster
    daily_lists: DailyLists
    sharing: Sharing

    @app_commands.command(description=described("command.leaderboard"))
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=True)
    @describe_options("by", "period", "season", "page")
    @app_commands.choices(
        by=[*choices("standings.by", get_args(Measure)), *choices("standings.by", ["daily"])],
        period=choices("standings.period", get_args(Period)),
    )
    async def leaderboard(
        self,
        interaction: Interaction,
        by: str = "rating",
        period: str | None = None,
        season: app_commands.Range[int, 1] | None = None,
        page: app_commands.Range[int, 1] = 1,
    ) -> None:
        if by == "daily":
            if period or season:
                raise Refused("puzzle_list_is_daily")
            shown = await self.daily_lists.screen(interaction, number=page - 1, public=True)
            await self.answers.tell(interaction, shown, public=True)
            return
        if season:
            latest = await current_season(self.database, server_of(interaction))
            if season > latest:
                raise Refused("no_season", number=season, latest=latest)
        query = LeaderboardQuery(server_of(interaction), cast(Measure, by), season or cast(Period, period or "season"))
        await self.answers.tell(
            interaction, await self._screen(interaction, query, page - 1, private=False), public=True
        )

    async def on_click(self, interaction: Interaction, click: LeaderboardClick) -> None:
        query = LeaderboardQuery(server_of(interaction), click.by, click.period)
        match click:
            case OpenLeaderboard():
                await self.answers.tell(interaction, await self._screen(interaction, query, 0, private=True))
            case ChooseMeasure(choice="daily"):
                await self.answers.tell(interaction, await self.daily_lists.screen(interaction, public=False))
            case ChooseMeasure(choice=by) if by:
                await self._turn_to(interaction, replace(query, by=by))
            case ChoosePeriod(choice=period) if period:
                await self._turn_to(interaction, replace(query, period=period))
            case TurnPage(number=number):
                await self._turn_to(interaction, query, number)
            case ExportCsv():
                await self._export(interaction, query)
            case OpenChampions():
                await self.answers.tell(interaction, await self._champions(interaction, 0))
            case TurnChampions(number=number):
                answer = self.answers.update if is_own_message(interaction) else self.answers.tell
                await answer(interaction, await self._champions(interaction, number))
            case _:
                raise Refused("stale")

    async def on_share(self, interaction: Interaction, click: ShareLeaderboard) -> None:
        query = LeaderboardQuery(server_of(interaction), click.by, click.period)
        draw = partial(self._screen, interaction, query, click.number, private=False)
        await self.sharing.share(interaction, self.public_voice(interaction), click.id, draw)

    async def _turn_to(self, interaction: Interaction, query: LeaderboardQuery, number: int = 0) -> None:
        """Changes the presser's own list in place. A press on anyone else's gets a private list."""
        if is_own_message(interaction):
            shown = await self._screen(interaction, query, number, private=is_on_ephemeral(interaction))
            await self.answers.update(interaction, shown)
        else:
            await self.answers.tell(interaction, await self._screen(interaction, query, number, private=True))

    async def _champions(self, interaction: Interaction, number: int) -> Screen:
        await self.roster.refresh(interaction)
        champions = await past_champions(self.database, server_of(interaction), number)
        return champions_screen(self.voice(interaction), champions)

    async def _export(self, interaction: Interaction, query: LeaderboardQuery) -> None:
        self.admit_long_job(interaction, "export")
        await self.answers.defer(interaction)
        season = await current_season(self.database, query.guild_id)
        sheet = await as_csv(self.database, query, self.clock.now())
        title = title_of(self.voice(interaction), query, season)
        await self.finish_with_file(interaction, title, f"dimnjak-{query.by}-{query.period}.csv", sheet)

    async def _screen(self, interaction: Interaction, query: LeaderboardQuery, number: int, *, private: bool) -> Screen:
        await self.roster.refresh(interaction)
        page = await leaderboard.page(self.database, query, number, interaction.user.id, self.clock.now())
        self.roster.check_shown(query.guild_id, [row for row in page.rows if row != page.own])
        say = self.voice(interaction) if private else self.public_voice(interaction)
        return await asyncio.to_thread(leaderboard_screen, say, page, server_name(interaction), private=private)

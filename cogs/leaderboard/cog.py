"""`/leaderboard`, its menus and its CSV."""

import asyncio
from typing import cast, get_args

from discord import Interaction, app_commands
from msgspec.structs import replace

from cogs.common.feature import StoreCog, server_of
from cogs.leaderboard.screen import LeaderboardClick, board_title, leaderboard
from cogs.transport.commands import choices, describe_options, described
from cogs.transport.parts import Screen
from data.store import leaderboard as standings
from data.store.leaderboard import LeaderboardQuery, Measure
from data.store.periods import Period
from engine.refusal import Refused


class Leaderboards(StoreCog):
    @app_commands.command(description=described("command.leaderboard"))
    @app_commands.guild_only()
    @describe_options("by", "period", "season", "page")
    @app_commands.choices(
        by=choices("standings.by", get_args(Measure)), period=choices("standings.period", get_args(Period))
    )
    async def leaderboard(
        self,
        interaction: Interaction,
        by: str = "rating",
        period: str = "season",
        season: app_commands.Range[int, 1] | None = None,
        page: app_commands.Range[int, 1] = 1,
    ) -> None:
        if season:
            latest = await standings.current_season(self.database, server_of(interaction))
            if season > latest:
                raise Refused("no_season", number=season, latest=latest)
        query = LeaderboardQuery(server_of(interaction), cast(Measure, by), season or cast(Period, period))
        await self.answers.tell(interaction, await self._screen(interaction, query, page - 1), public=True)

    async def on_click(self, interaction: Interaction, click: LeaderboardClick) -> None:
        query = LeaderboardQuery(server_of(interaction), click.by, click.period)
        if click.verb == "csv":
            await self._export(interaction, query)
            return
        if click.verb != "page":
            query = replace(query, **{click.verb: int(click.choice) if click.choice.isdecimal() else click.choice})
        shown = await self._screen(interaction, query, int(click.choice) if click.verb == "page" else 0)
        # Someone else's message shows their row, so it stays, and this person gets a private one.
        await (self.answers.update if _is_own_message(interaction) else self.answers.tell)(interaction, shown)

    async def _export(self, interaction: Interaction, query: LeaderboardQuery) -> None:
        self.admit_long_job(interaction, "export")
        await self.answers.defer(interaction)
        season = await standings.current_season(self.database, query.guild_id)
        sheet = await standings.as_csv(self.database, query, self.clock.now())
        title = board_title(self.voice(interaction), query, season)
        await self.finish_with_file(interaction, title, f"dimnjak-{query.by}-{query.period}.csv", sheet)

    async def _screen(self, interaction: Interaction, query: LeaderboardQuery, number: int) -> Screen:
        page = await standings.page(self.database, query, number, interaction.user.id, self.clock.now())
        return await asyncio.to_thread(leaderboard, self.voice(interaction), page)


def _is_own_message(interaction: Interaction) -> bool:
    origin = interaction.message.interaction_metadata if interaction.message else None
    return origin is not None and origin.user.id == interaction.user.id

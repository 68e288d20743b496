"""`/leaderboard`, its menus, its CSV and the past champions."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import cast, get_args

from discord import Interaction, app_commands
from msgspec.structs import replace

from cogs.common.places import server_of
from cogs.common.roster import Roster
from cogs.common.sharing import server_name
from cogs.common.store_cog import StoreCog
from cogs.league.clicks import LeaderboardClick, is_own_message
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
    daily_list: Callable[..., Awaitable[Screen]]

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
        period: str = "season",
        season: app_commands.Range[int, 1] | None = None,
        page: app_commands.Range[int, 1] = 1,
    ) -> None:
        if by == "daily":
            shown = await self.daily_list(interaction, number=page - 1)
            await self.answers.tell(interaction, shown, public=True)
            return
        if season:
            latest = await current_season(self.database, server_of(interaction))
            if season > latest:
                raise Refused("no_season", number=season, latest=latest)
        query = LeaderboardQuery(server_of(interaction), cast(Measure, by), season or cast(Period, period))
        await self.answers.tell(interaction, await self._screen(interaction, query, page - 1), public=True)

    async def on_click(self, interaction: Interaction, click: LeaderboardClick) -> None:
        query = LeaderboardQuery(server_of(interaction), click.by, click.period)
        if click.verb == "csv":
            await self._export(interaction, query)
            return
        if click.choice == "daily":
            shown = await self.daily_list(interaction, in_place=False)
            await self.answers.tell(interaction, shown)
            return
        if click.verb in ("by", "period"):
            query = replace(query, **{click.verb: int(click.choice) if click.choice.isdecimal() else click.choice})
        number = int(click.choice) if click.verb in ("page", "champions_page") else 0
        in_place = click.verb not in ("open", "champions") and is_own_message(interaction)
        if click.verb in ("champions", "champions_page"):
            await self.roster.refresh(interaction)
            champions = await past_champions(self.database, query.guild_id, number)
            shown = champions_screen(self.voice(interaction), champions)
        else:
            private = not in_place or is_on_ephemeral(interaction)
            shown = await self._screen(interaction, query, number, private=private)
        await (self.answers.update if in_place else self.answers.tell)(interaction, shown)

    async def _export(self, interaction: Interaction, query: LeaderboardQuery) -> None:
        self.admit_long_job(interaction, "export")
        await self.answers.defer(interaction)
        season = await current_season(self.database, query.guild_id)
        sheet = await as_csv(self.database, query, self.clock.now())
        title = title_of(self.voice(interaction), query, season)
        await self.finish_with_file(interaction, title, f"dimnjak-{query.by}-{query.period}.csv", sheet)

    async def _screen(
        self, interaction: Interaction, query: LeaderboardQuery, number: int, *, private: bool = False
    ) -> Screen:
        await self.roster.refresh(interaction)
        page = await leaderboard.page(self.database, query, number, interaction.user.id, self.clock.now())
        self.roster.notice_shown(page)
        say, server = (self.voice if private else self.public_voice)(interaction), server_name(interaction)
        return await asyncio.to_thread(leaderboard_screen, say, page, server, private=private)

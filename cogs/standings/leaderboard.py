"""`/leaderboard`, its menus and its CSV."""

import asyncio
from typing import cast, get_args

from discord import app_commands
from discord.ext import commands

from cogs import answers
from cogs.answers import Interaction
from cogs.commands import choices, describe_options, described
from cogs.runtime import now
from cogs.screens.parts import Screen
from cogs.standings.common import LongJobs, file_screen, server_of
from cogs.standings.leaderboard_screen import board_title, leaderboard
from data.store import leaderboard as standings
from data.store.leaderboard import LeaderboardQuery, Measure
from data.store.periods import Period
from engine.refusal import Refused


class Leaderboards(commands.Cog):
    def __init__(self) -> None:
        self._exports = LongJobs()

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
            latest = await standings.current_season(interaction.client.database, server_of(interaction))
            if season > latest:
                raise Refused("no_season", number=season, latest=latest)
            period = str(season)
        await answers.tell(
            interaction, await _screen(interaction, _board(interaction, by, period), page - 1), public=True
        )

    async def on_click(self, interaction: Interaction, fields: list[str]) -> None:
        match fields:
            case ["csv", by, period]:
                return await self._export(interaction, _board(interaction, by, period))
            case ["by", _, period, by] | ["period", by, _, period]:
                number = "0"
            case ["page", by, period, number]:
                pass
            case _:
                raise Refused("stale")
        shown = await _screen(interaction, _board(interaction, by, period), int(number))
        # Someone else's message shows their row, so it stays, and this person gets a private one.
        await (answers.update if _is_own_message(interaction) else answers.tell)(interaction, shown)
        return None

    async def _export(self, interaction: Interaction, board: LeaderboardQuery) -> None:
        self._exports.admit(interaction)
        await answers.defer(interaction)
        bot = interaction.client
        title = board_title(bot.voice(interaction), board, await standings.current_season(bot.database, board.guild_id))
        sheet = await standings.as_csv(bot.database, board, now())
        await answers.finish(interaction, await file_screen(title, f"dimnjak-{board.by}-{board.period}.csv", sheet))


def _board(interaction: Interaction, by: str, period: str) -> LeaderboardQuery:
    if by not in get_args(Measure) or not (period.isdecimal() or period in get_args(Period)):
        raise Refused("stale")
    return LeaderboardQuery(
        server_of(interaction), cast(Measure, by), int(period) if period.isdecimal() else cast(Period, period)
    )


async def _screen(interaction: Interaction, board: LeaderboardQuery, number: int) -> Screen:
    bot = interaction.client
    page = await standings.page(bot.database, board, number, interaction.user.id, now())
    return await asyncio.to_thread(leaderboard, bot.voice(interaction), page)


def _is_own_message(interaction: Interaction) -> bool:
    origin = interaction.message.interaction_metadata if interaction.message else None
    return origin is not None and origin.user.id == interaction.user.id

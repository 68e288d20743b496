"""Share, on a leaderboard that only one person sees."""

import asyncio
from dataclasses import dataclass

from discord import Interaction

from cogs.common.places import server_of
from cogs.common.sharing import Sharing, server_name
from cogs.common.store_cog import StoreCog
from cogs.league.screens import ShareLeaderboard, leaderboard_screen
from cogs.transport.parts import Screen
from data.store.league.leaderboard import LeaderboardQuery, page


@dataclass(eq=False)
class LeaderboardSharing(StoreCog):
    sharing: Sharing

    async def on_click(self, interaction: Interaction, click: ShareLeaderboard) -> None:
        say, query = self.public_voice(interaction), LeaderboardQuery(server_of(interaction), click.by, click.period)

        async def draw() -> Screen:
            shown = await page(self.database, query, click.number, interaction.user.id, self.clock.now())
            return await asyncio.to_thread(leaderboard_screen, say, shown, server_name(interaction))

        await self.sharing.share(interaction, say, click.id, draw)

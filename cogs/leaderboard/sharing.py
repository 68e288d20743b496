"""Share, on a leaderboard that only one person sees."""

import asyncio

from discord import Interaction

from cogs.common.feature import StoreCog, server_of
from cogs.common.sharing import Sharing, server_name
from cogs.leaderboard.screens import ShareLeaderboard, leaderboard_screen
from cogs.transport.parts import Screen
from data.store.leaderboard import LeaderboardQuery, page


class LeaderboardSharing(StoreCog):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._sharing = Sharing(self.answers, self.clock)

    async def on_click(self, interaction: Interaction, click: ShareLeaderboard) -> None:
        say, query = self.public_voice(interaction), LeaderboardQuery(server_of(interaction), click.by, click.period)

        async def draw() -> Screen:
            shown = await page(self.database, query, click.number, interaction.user.id, self.clock.now())
            return await asyncio.to_thread(leaderboard_screen, say, shown, server_name(interaction))

        await self._sharing.share(interaction, say, click.id, draw)

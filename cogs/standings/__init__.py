"""Leaderboards, stats, replays, server settings and erasure in Discord."""

from typing import TYPE_CHECKING

from cogs.standings import leaderboard_screen, privacy, review_screen, settings
from cogs.standings.leaderboard import Leaderboards
from cogs.standings.replays import Replays
from cogs.standings.stats import PlayerStats

if TYPE_CHECKING:
    from cogs.client import Dimnjak


async def setup(bot: "Dimnjak") -> None:
    clickable: dict[str, Leaderboards | Replays | privacy.Forgetting | settings.Settings] = {
        leaderboard_screen.CLICK: Leaderboards(),
        review_screen.CLICK: Replays(),
        privacy.CLICK: privacy.Forgetting(),
        settings.CLICK: settings.Settings(),
    }
    for cog in (*clickable.values(), PlayerStats(), privacy.Purging(bot)):
        await bot.add_cog(cog)
    bot.clicks |= {prefix: cog.on_click for prefix, cog in clickable.items()}

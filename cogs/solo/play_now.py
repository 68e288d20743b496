"""Play now: a game against the computer that only its player sees, on one message."""

import asyncio
from dataclasses import dataclass
from weakref import WeakValueDictionary

from discord import Interaction

from cogs.common.clicks import PlayNow
from cogs.common.places import server_of
from cogs.table.clicks import Afresh
from cogs.table.link import DiscordLink
from cogs.table.lobby import Lobby, person
from cogs.table.screens.solo import choice
from cogs.transport.answers import Answers
from cogs.transport.installs import is_forced_private
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.core.venues import Venue
from data.store.league.ladder import ladder_of
from engine.ladder import level_due
from engine.live import moves
from engine.live.registry import Registry
from engine.live.table import LiveTable
from engine.options import Options
from engine.table import solo
from engine.table.outcome import close


@dataclass
class Solo:
    """A person's latest game goes on wherever they next ask for it."""

    tables: Registry
    link: DiscordLink
    lobby: Lobby
    answers: Answers
    servers: Servers
    database: Database

    def __post_init__(self) -> None:
        self._dealing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()  # by person, for a doubled tap

    async def on_click(self, interaction: Interaction, click: PlayNow) -> None:
        if not isinstance(click, Afresh):
            usual = self.servers.settings(server_of(interaction)).options
            await self._play(interaction, self._afresh(interaction, Options(rules=usual.rules)))
        else:
            await (self._play if click.rivals else self._ask)(interaction, click)

    async def new(self, interaction: Interaction, options: Options) -> None:
        """`/dimnjak new`, where nobody else could join."""
        game = self._afresh(interaction, options)
        if self.tables.solo_game_of(interaction.user.id):
            await self._ask(interaction, game)
        else:
            await self._play(interaction, game, "solo.private_here" * is_forced_private(interaction))

    def _afresh(self, interaction: Interaction, options: Options) -> Afresh:
        return Afresh.of(self.servers.language(server_of(interaction)), options)

    def _running(self, user_id: int, table_id: str) -> LiveTable | None:
        """That game of theirs, or else the one that they played last."""
        return min(self.tables.solo_games_of(user_id), key=lambda live: live.table.id != table_id, default=None)

    async def _ask(self, interaction: Interaction, game: Afresh) -> None:
        user_id = interaction.user.id
        say, running = self.link.people.voice(user_id, game.language), self._running(user_id, game.ends)
        ends = running.table.id if running else None
        await self.answers.tell(interaction, choice(say, game.language, game.options, ends))

    async def _play(self, interaction: Interaction, game: Afresh, notice: str = "") -> None:
        user_id = interaction.user.id
        async with self._dealing.setdefault(user_id, asyncio.Lock()):
            if (live := self._running(user_id, game.ends)) and live.table.id != game.ends:
                await moves.show_up(live, user_id)
                notice = "solo.goes_on"
            else:
                live = await self._deal(interaction, game, in_place_of=live)
        messages = self.link.by_id[live.table.id]
        words = notice and f"-# {messages.screens.scene(user_id).say(notice)}"
        await messages.answer_with_panel(interaction, new=True, notice=words)

    async def _deal(self, interaction: Interaction, game: Afresh, in_place_of: LiveTable | None) -> LiveTable:
        player, services = person(interaction.user), self.tables.services
        rivals = game.rivals or (level_due(await ladder_of(self.database, player.id)),)
        venue = Venue(server_of(interaction), interaction.channel_id or 0).in_private(services.rng)
        self.lobby.admit(venue, player.id)
        self.tables.count_opening(player.id, solo=True)
        if in_place_of:  # only now, so that a refusal leaves them their game
            await in_place_of.change(lambda table, now: close(table, "stopped", now))
        table = solo.deal(str(venue), player, rivals, game.language, game.options, services.clock.now(), services.rng)
        live = await self.tables.open(table)
        if "hard" in rivals:
            services.background.spawn(self.lobby.search.warm_up(), live.name)
        return live

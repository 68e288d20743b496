"""Play now: a game against the computer that only its player sees, on one message."""

from dataclasses import dataclass

from discord import Interaction

from cogs.common.clicks import PlayNow
from cogs.common.feature import server_of
from cogs.table.clicks import Afresh
from cogs.table.finder import Finder
from cogs.table.lobby import Lobby, person
from cogs.table.screens.solo import choice
from cogs.transport.answers import Answers
from cogs.transport.installs import is_forced_private
from data.store.database import Database
from data.store.ladder import ladder_of
from data.store.venues import Venue
from engine.ladder import level_due
from engine.live import moves
from engine.live.table import LiveTable
from engine.options import Options
from engine.rules import Level
from engine.table import solo
from engine.table.outcome import close


@dataclass
class Solo:
    """A person's latest game goes on wherever they next ask for it."""

    finder: Finder
    lobby: Lobby
    answers: Answers
    database: Database

    async def on_click(self, interaction: Interaction, click: PlayNow) -> None:
        if not isinstance(click, Afresh):
            usual = self.finder.servers.settings(server_of(interaction)).options
            await self._play(interaction, Options(rules=usual.rules))
        elif not click.rivals:
            await self._ask(interaction, click.options, self.finder.tables.solo_game_of(interaction.user.id))
        else:
            await self._play(interaction, click.options, click.rivals, ends=click.ends)

    async def new(self, interaction: Interaction, options: Options) -> None:
        """`/dimnjak new`, where nobody else could join."""
        if running := self.finder.tables.solo_game_of(interaction.user.id):
            await self._ask(interaction, options, running)
        else:
            await self._play(interaction, options, notice="solo.private_here" * is_forced_private(interaction))

    async def _ask(self, interaction: Interaction, options: Options, running: LiveTable | None) -> None:
        await self.answers.tell(
            interaction, choice(self.finder.voice(interaction), options, running.table.id if running else None)
        )

    async def _play(
        self,
        interaction: Interaction,
        options: Options,
        rivals: tuple[Level, ...] = (),
        notice: str = "",
        ends: str = "",
    ) -> None:
        tables, user_id = self.finder.tables, interaction.user.id
        rivals = rivals or (level_due(await ladder_of(self.database, user_id)),)
        if (live := tables.solo_game_of(user_id)) and live.table.id != ends:
            await moves.show_up(live, user_id)
            notice = "solo.goes_on"
        else:
            venue = Venue(server_of(interaction), interaction.channel_id or 0).in_private(tables.services.rng)
            self.lobby.admit(venue, user_id)
            tables.require_capacity(solo=True)
            tables.count_opening(user_id)
            if live:  # only now, so that a refusal leaves them their game
                await live.change(lambda table, now: close(table, "stopped", now))
            language, services = self.finder.servers.language(venue.guild_id), tables.services
            now, player = services.clock.now(), person(interaction.user)
            live = await tables.open(solo.deal(str(venue), player, rivals, language, options, now, services.rng))
            if "hard" in rivals:
                services.background.spawn(self.lobby.search.warm_up(), live.name)
        messages = self.finder.link.by_id[live.table.id]
        words = notice and f"-# {messages.screens.scene(user_id).say(notice)}"
        await messages.answer_with_panel(interaction, new=True, notice=words)

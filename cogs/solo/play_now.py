"""Play now: a game against the computer that only its player sees, on one message."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from discord import Interaction

from cogs.common.clicks import PlayNow
from cogs.common.places import server_of
from cogs.table.clicks import NewSoloGame
from cogs.table.commands.seating import Seating, person_of
from cogs.table.limits import Limits
from cogs.table.messages.delivery import Delivery
from cogs.table.screens.solo import choice
from cogs.transport.answers import Answers
from cogs.transport.installs import is_forced_private
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.core.venues import Venue
from data.store.league.ladder import ladder_of
from engine.ladder import level_due
from engine.live.search import Search
from engine.live.table import LiveTable
from engine.live.tables import Tables
from engine.options import Options
from engine.table import solo
from engine.table.events import Ended


@dataclass
class Solo:
    """A person's latest game goes on wherever they next ask for it."""

    tables: Tables
    delivery: Delivery
    seating: Seating
    limits: Limits
    search: Search
    answers: Answers
    servers: Servers
    database: Database
    # A lock for each person keeps a doubled tap from dealing two games.
    _dealing: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary, init=False)

    async def on_click(self, interaction: Interaction, click: PlayNow) -> None:
        if not isinstance(click, NewSoloGame):
            usual = self.servers.settings(server_of(interaction)).options
            await self._play(interaction, self._game_with(interaction, Options(rules=usual.rules)))
        elif click.rivals:
            await self._play(interaction, click)
        else:
            await self._ask(interaction, click)

    async def new(self, interaction: Interaction, options: Options) -> None:
        """`/dimnjak new`, where nobody else could join."""
        game = self._game_with(interaction, options)
        if self.tables.solo_games_of(interaction.user.id):
            await self._ask(interaction, game)
        else:
            await self._play(interaction, game, "solo.private_here" if is_forced_private(interaction) else None)

    def _game_with(self, interaction: Interaction, options: Options) -> NewSoloGame:
        return NewSoloGame.of(self.servers.language(server_of(interaction)), options)

    def _running(self, user_id: int, table_id: str) -> LiveTable | None:
        """That game of theirs, or else the one that they played last."""
        games = self.tables.solo_games_of(user_id)
        return next((live for live in games if live.table.id == table_id), games[0] if games else None)

    async def _ask(self, interaction: Interaction, game: NewSoloGame) -> None:
        user_id = interaction.user.id
        say, running = self.delivery.people.voice(user_id, game.language), self._running(user_id, game.ends)
        await self.answers.tell(
            interaction, choice(say, game.language, game.options, running.table if running else None)
        )

    async def _play(self, interaction: Interaction, game: NewSoloGame, notice: str | None = None) -> None:
        """A game that is running goes on, unless it is the one that the click gives up. `notice` is a text's key."""
        user_id = interaction.user.id
        async with self._dealing.setdefault(user_id, asyncio.Lock()):
            live = self._running(user_id, game.ends)
            if live and live.table.id != game.ends:
                await live.note_press(user_id)
                notice = "solo.goes_on"
            else:
                live = await self._deal(interaction, game, in_place_of=live)
        messages = self.delivery.by_id[live.table.id]
        words = f"-# {messages.context.scene(user_id).say(notice)}" if notice else ""
        await messages.answer_with_panel(interaction, new=True, notice=words)

    async def _deal(self, interaction: Interaction, game: NewSoloGame, in_place_of: LiveTable | None) -> LiveTable:
        person, services = person_of(interaction.user), self.tables.services
        rivals = game.rivals or (level_due(await ladder_of(self.database, person.id)),)
        venue = Venue(server_of(interaction), interaction.channel_id or 0).in_private(services.rng)
        self.seating.admit(venue, person.id)
        self.limits.count_opening(person.id, solo=True)
        if in_place_of:  # It ends only now, so that a refusal leaves them their game.
            await in_place_of.send(Ended("stopped"))
        table = solo.deal(str(venue), person, rivals, game.language, game.options, services.clock.now(), services.rng)
        live = await self.tables.open(table)
        if "hard" in rivals:
            services.background.spawn(self.search.warm_up(), live.name)
        return live

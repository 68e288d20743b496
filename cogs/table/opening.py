"""Opening a table: in the channel, in a thread if the channel is taken, or as a rematch from a DM."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import discord
from discord import Interaction

from cogs.common.places import server_of
from cogs.table import threads
from cogs.table.clicks import Rematch
from cogs.table.kinds import Occasion
from cogs.table.link import DiscordLink
from cogs.table.lobby import Lobby, has_moved_on, is_moderator, person, require_public_answer
from cogs.table.messages import TableMessages
from cogs.table.reach import GUARDED
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, is_passing
from cogs.transport.installs import has_bot, in_own_dm
from cogs.transport.parts import Screen, link, row, screen, text
from cogs.transport.transport import Transport
from data.language.names import printable
from data.language.voice import Voice
from data.store.core.venues import Venue
from data.store.games.notified import Notified
from data.store.games.tables import TableStore
from engine.live.errors import StorageError
from engine.live.registry import Registry
from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import Rules
from engine.table import match, seating, solo
from engine.table.state import Player, Table


@dataclass
class Opening:
    tables: Registry
    link: DiscordLink
    lobby: Lobby
    transport: Transport
    store: TableStore
    notified: Notified
    _splitting: set[str] = field(default_factory=set, init=False)  # tables whose threads are being opened
    _taking_over: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary, init=False)

    async def new(
        self,
        interaction: Interaction,
        options: Options,
        language: Language,
        invited: list[int] | None = None,
        occasion: Occasion = "notify",
    ) -> TableMessages:
        """Answers too. Unless others are `invited`, those who have asked for it are pinged."""
        host = person(interaction.user)
        venue = Venue(server_of(interaction), interaction.channel_id or 0)
        require_public_answer(interaction)
        self.lobby.admit(venue, host.id)
        waiting = await self._clear_of_solo_game(venue.key, host.id)
        taken = self._occupant(venue.key)
        if taken and not self._sits_at(taken, host.id):
            messages = await self._open_in_thread(interaction, venue, options, language)
        else:
            messages = await self._open_here(interaction, venue, options, language)
        is_private = getattr(interaction.channel, "type", None) is discord.ChannelType.private_thread
        if invited is None and messages.channel.reachable and not is_private:
            with suppress(StorageError):  # the table is open all the same
                invited = await self.notified.take_due(threads.home(interaction), host.id, self.transport.clock.now())
        self.lobby.invite(messages, invited or [], occasion, waiting)
        return messages

    async def join(self, interaction: Interaction, messages: TableMessages, *, on_board: bool) -> None:
        """Nobody is queued behind a solo game that has been left waiting. They get a lobby of their own."""
        table, channel_id = messages.live.table, messages.venue.channel_id
        is_in_the_way = messages.venue.solo or solo.is_left_waiting(table, self.transport.clock.now())
        if not is_in_the_way or interaction.channel_id != channel_id or interaction.user.id == table.host:
            return await self.lobby.join(interaction, messages, on_board=on_board)
        async with self._taking_over.setdefault(channel_id, asyncio.Lock()):  # friends press together
            if (taken := self._occupant(channel_id)) and taken is not messages:
                await self.lobby.join(interaction, taken, on_board=False)
            else:
                await self.new(interaction, table.options, table.language)
        return None

    async def rematch(self, interaction: Interaction, click: Rematch) -> None:
        """The first press opens a lobby and pings the others, whose presses join it."""
        if in_own_dm(interaction):
            return await self._rematch_by_dm(interaction, click)
        rivals = await self._rivals(click, interaction.user.id)
        messages = self._rematch_table(click)
        if messages is None or has_moved_on(interaction, messages):
            messages = await self.new(interaction, _options(click), click.language, rivals, "rematch")
            messages.kept.rematch_of = click.table
        elif messages.venue.channel_id == interaction.channel_id:
            await self.lobby.join(interaction, messages, on_board=False)
        else:
            await self.lobby.seat(messages, person(interaction.user))
            await self.transport.answers.tell(interaction, _way_to_rematch(messages, interaction.user.id))
        return None

    async def split(self, interaction: Interaction, messages: TableMessages) -> None:
        """The host's table stays, the others go to threads, and all are dealt."""
        live, user_id, rng = messages.live, interaction.user.id, self.tables.services.rng
        lobby, moderator = live.table, is_moderator(interaction, messages)
        staying, *leaving = seating.split(lobby, user_id, rng, moderator=moderator)
        threads.require_threads(interaction)
        if lobby.id in self._splitting:
            raise Refused("already_started")
        self.tables.count_opening(user_id, at=live)

        def start(table: Table, now: float) -> Table:
            return match.start(seating.keep_only(table, staying, lobby.players), table.host, now, rng)

        rooms: list[Venue] = []
        self._splitting.add(lobby.id)
        try:
            await self.transport.answers.acknowledge(interaction)
            for players in leaving:
                rooms.append(await self._thread(messages.venue, players[0], lobby.options, lobby.language))
            await live.change(start)
        except (Refused, StorageError):
            self.transport.background.spawn(threads.put_away(self.transport, rooms), live.name)
            raise
        finally:
            self._splitting.remove(lobby.id)
        for room, players in zip(rooms, leaving, strict=True):
            table = seating.deal_to(str(room), players, lobby.language, lobby.options, self.transport.clock.now(), rng)
            await self.tables.open(table)
            self.link.by_id[table.id].invite([player.id for player in players], "dealt")

    async def _rematch_by_dm(self, interaction: Interaction, click: Rematch) -> None:
        user_id, channel_id = interaction.user.id, click.channel_id or 0
        await self.transport.answers.defer(interaction)
        member = await self._member_in(interaction, channel_id)
        rivals = await self._rivals(click, user_id)
        # Looked for only now, as a rival may have pressed theirs meanwhile.
        if messages := self._rematch_table(click):
            if not self._sits_at(messages, user_id):
                await self.lobby.seat(messages, person(member))
        else:
            self.lobby.admit(venue := Venue(member.guild.id, channel_id), user_id)
            waiting = await self._clear_of_solo_game(channel_id, user_id)
            if self._occupant(channel_id):
                raise Refused("channel_taken")
            messages = await self._open(venue, person(member), _options(click), click.language, user_id)
            messages.kept.rematch_of = click.table
            messages.kept.holds_threads = threads.is_text(member.guild.get_channel(channel_id))
            self.lobby.invite(messages, rivals, "rematch", waiting)
        messages.refresh()
        await self.transport.answers.update(interaction, _way_to_rematch(messages, user_id))

    def _rematch_table(self, click: Rematch) -> TableMessages | None:
        """The button's own table, or the one that was opened in its place after it closed or made way."""
        if (own := self.link.by_id.get(click.table)) and not _makes_way(own):
            return own
        heirs = (messages for messages in self.link.by_id.values() if messages.kept.rematch_of == click.table)
        return next((heir for heir in heirs if heir.live.table.stage != "result" and not _makes_way(heir)), None)

    async def _rivals(self, click: Rematch, user_id: int) -> list[int]:
        """Of this person in the table's last match. An onlooker has none, and so pings nobody."""
        played = [player.user_id for player in await self.store.last_players(click.table) if player.user_id]
        return played if user_id in played else []

    async def _clear_of_solo_game(self, channel_id: int, opener: int) -> list[int]:
        """It goes on in private. Returns those who were waiting for its next match."""
        if not ((old := self.link.by_channel.get(channel_id)) and solo.may_step_aside(old.live.table)):
            return []
        self.tables.require_may_open(opener)
        public, private = str(old.venue), str(old.venue.in_private(self.tables.services.rng))
        waiting = [player.id for player in old.live.table.waiting]
        with suppress(Refused):
            await old.live.change(lambda table, _: solo.step_aside(table, private) if table.venue == public else table)
        return waiting

    def _occupant(self, channel_id: int) -> TableMessages | None:
        """The table that keeps another out of this channel."""
        messages = self.link.by_channel.get(channel_id)
        return messages if messages and messages.live.table.stage != "result" else None

    def _sits_at(self, messages: TableMessages, user_id: int) -> bool:
        return messages.live in self.tables.tables_of(user_id)

    async def _open_here(
        self, interaction: Interaction, venue: Venue, options: Options, language: Language
    ) -> TableMessages:
        missing = threads.lacking_to_post(interaction.channel, interaction.app_permissions)
        if missing and has_bot(interaction) and getattr(interaction.channel, "type", None) not in GUARDED:
            raise Refused("missing_permissions", names=missing)
        # The same channel is another venue once its server has added or removed the app.
        if (old := self.link.by_channel.get(venue.key)) and old.venue != venue:
            await self.tables.vacate(str(old.venue))
        messages = await self._open(venue, person(interaction.user), options, language, interaction.user.id)
        messages.kept.holds_threads = threads.can_hold_threads(interaction)
        if missing or not has_bot(interaction):
            messages.shut_out()
        await messages.answer(interaction, new=True)
        return messages

    async def _open_in_thread(
        self, interaction: Interaction, parent: Venue, options: Options, language: Language
    ) -> TableMessages:
        host = person(interaction.user)
        if not threads.can_hold_threads(interaction):
            raise Refused("table_exists")
        if names := threads.lacking(interaction.app_permissions):
            raise Refused("table_exists_no_thread", names=names)
        self.tables.count_opening(host.id)
        await self.transport.answers.defer(interaction)
        messages = await self._open(await self._thread(parent, host, options, language), host, options, language)
        await self.transport.answers.update(interaction, _way_to(messages, host.id, "done.in_thread"))
        return messages

    async def _open(
        self, venue: Venue, host: Player, options: Options, language: Language, opener: int | None = None
    ) -> TableMessages:
        now = self.transport.clock.now()
        table = seating.open_table(str(venue), host, language, options, now, self.tables.services.rng)
        await self.tables.open(table, opener)
        return self.link.by_id[table.id]

    async def _thread(self, parent: Venue, host: Player, options: Options, language: Language) -> Venue:
        name = Voice(language)("lobby.thread", host=printable(host.name, 32))
        return await threads.open_thread(self.transport, parent, name, options)

    async def _member_in(self, interaction: Interaction, channel_id: int) -> discord.Member:
        """A DM's button outlives its owner's right to play in the channel, so Discord is asked."""
        rest, client = self.transport.rest, interaction.client
        try:
            if (channel := client.get_channel(channel_id)) is None:
                channel = await rest.fetch_channel(channel_id, urgency=Urgency.MUST_ACT)
            if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
                member = await rest.fetch_member(channel.guild, interaction.user.id, urgency=Urgency.MUST_ACT)
                if channel.permissions_for(member).use_application_commands:
                    if missing := threads.lacking_to_post(channel, channel.permissions_for(channel.guild.me)):
                        raise Refused("missing_there", names=missing)
                    return member
        except (*FAILURES, discord.ClientException) as error:
            if is_passing(error):
                raise Refused("try_in_channel") from error
        raise Refused("cannot_play_there")


def _makes_way(messages: TableMessages) -> bool:
    """A solo game may wait for days, so nobody is queued behind it for a rematch."""
    return bool(messages.venue.solo) or solo.may_step_aside(messages.live.table)


def _options(click: Rematch) -> Options:
    return Options(click.deals, click.turn_seconds, click.grab_by, Rules(click.ace, click.odzacar, click.grabac_start))


def _way_to_rematch(messages: TableMessages, user_id: int) -> Screen:
    table = messages.live.table
    if table.seat_of(user_id) is None:
        return _way_to(messages, user_id, "done.queued")
    return _way_to(
        messages, user_id, "done.rematch_host" if table.stage == "lobby" and table.host == user_id else "done.rematch"
    )


def _way_to(messages: TableMessages, user_id: int, key: str) -> Screen:
    say = messages.screens.scene(user_id).say
    return screen(text(say(key)), row(link(say("button.table"), messages.venue.url)))

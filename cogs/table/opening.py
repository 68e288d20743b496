"""Opening a table: in the channel, in a thread if the channel is taken, or as a rematch from a DM."""

from dataclasses import dataclass

import discord
from discord import Interaction

from cogs.common.feature import server_of
from cogs.table import threads
from cogs.table.clicks import Rematch
from cogs.table.kinds import Occasion
from cogs.table.link import DiscordLink
from cogs.table.lobby import Lobby, has_moved_on, is_moderator, person
from cogs.table.messages import TableMessages
from cogs.table.reach import GUARDED
from cogs.transport.budget import Urgency
from cogs.transport.installs import has_bot, in_own_dm, is_forced_private
from cogs.transport.parts import Screen, link, row, screen, text
from cogs.transport.rest import FAILURES, is_passing
from cogs.transport.synced import Transport
from data.language.names import printable
from data.language.voice import Voice
from data.store.notified import Notified
from data.store.tables import TableStore
from data.store.venues import Venue
from engine.live.registry import Registry
from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import Rules
from engine.table import match, seating
from engine.table.state import Player, Table


@dataclass
class Opening:
    tables: Registry
    link: DiscordLink
    lobby: Lobby
    transport: Transport
    store: TableStore
    notified: Notified

    async def new(
        self,
        interaction: Interaction,
        options: Options,
        language: Language,
        invited: list[int] | None = None,
        occasion: Occasion = "notify",
    ) -> None:
        """Answers too. Unless others are `invited`, those who have asked for it are pinged."""
        host = person(interaction.user)
        venue = Venue(server_of(interaction), interaction.channel_id or 0, host.id * is_forced_private(interaction))
        self.lobby.admit(venue, host.id)
        taken = self.link.by_channel.get(venue.key)
        if taken and taken.live.table.stage != "result" and host.id not in taken.live.table.people:
            messages = await self._open_in_thread(interaction, venue, options, language)
        else:
            messages = await self._open_here(interaction, venue, options, language)
        if invited is None and messages.channel.reachable:
            channel_id = getattr(interaction.channel, "parent_id", venue.channel_id)
            if getattr(interaction.channel, "type", None) is not discord.ChannelType.private_thread:
                invited = await self.notified.take_due(channel_id, host.id, self.transport.clock.now())
        messages.invite(invited or [], occasion)

    async def rematch(self, interaction: Interaction, click: Rematch) -> None:
        """The first press opens a lobby and pings the others, whose presses join it."""
        user, messages = interaction.user, self.link.by_id.get(click.table)
        options = Options(
            click.deals, click.turn_seconds, click.grab_by, Rules(click.ace, click.odzacar, click.grabac_start)
        )
        there = self.link.by_channel.get(channel_id := click.channel_id or interaction.channel_id or 0)
        messages = messages or (there if there and user.id in there.kept.invited else None)
        opens = messages is None or messages.live.table.stage == "result"
        last = await self.store.last_players(click.table) if opens else []
        others = [player.user_id for player in last if player.user_id != user.id]
        if not in_own_dm(interaction):
            if messages is None or has_moved_on(interaction, messages):
                return await self.new(interaction, options, click.language, others, "rematch")
            await self.lobby.join(interaction, messages, on_board=False)
        else:
            await self.transport.answers.defer(interaction)
            member = await self._member_in(interaction, channel_id)
            if messages:
                await self.lobby.seat(messages, person(member))
            else:
                self.lobby.admit(venue := Venue(member.guild.id, channel_id), user.id)
                messages = await self._open(venue, person(member), options, click.language, user.id)
            messages.refresh()
            await self.transport.answers.update(interaction, _way_to(messages, "done.rematch"))
        if opens and messages.live.table.host == user.id:
            messages.invite(others, "rematch")
        return None

    async def split(self, interaction: Interaction, messages: TableMessages) -> None:
        """The host's table stays, the others go to threads, and all are dealt."""
        live, user_id, rng = messages.live, interaction.user.id, self.tables.services.rng
        lobby, moderator = live.table, is_moderator(interaction, messages)
        staying, *leaving = seating.split(lobby, user_id, rng, moderator=moderator)
        threads.require_threads(interaction)
        self.tables.count_opening(user_id)
        await self.transport.answers.acknowledge(interaction)
        rooms = [await self._thread(messages.venue, group[0], lobby.options, lobby.language) for group in leaving]

        def start(table: Table, now: float) -> Table:
            return match.start(seating.keep_only(table, staying, lobby.players), table.host, now, rng)

        await live.change(start)
        for room, players in zip(rooms, leaving, strict=True):
            table = seating.deal_to(str(room), players, lobby.language, lobby.options, self.transport.clock.now(), rng)
            await self.tables.open(table)
            self.link.by_id[table.id].invite([player.id for player in players], "dealt")

    async def _open_here(
        self, interaction: Interaction, venue: Venue, options: Options, language: Language
    ) -> TableMessages:
        in_thread = isinstance(interaction.channel, discord.Thread)
        missing = threads.lacking(interaction, "view_channel", "send_messages" + "_in_threads" * in_thread)
        if missing and has_bot(interaction) and getattr(interaction.channel, "type", None) not in GUARDED:
            raise Refused("missing_permissions", names=missing)
        # The same channel is another venue once its server has added or removed the app.
        if (old := self.link.by_channel.get(venue.key)) and old.venue != venue:
            await self.tables.vacate(str(old.venue))
        messages = await self._open(venue, person(interaction.user), options, language, interaction.user.id)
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
        if names := threads.lacking(interaction):
            raise Refused("table_exists_no_thread", names=names)
        self.tables.require_room(host.id)
        self.tables.count_opening(host.id)
        await self.transport.answers.defer(interaction)
        messages = await self._open(await self._thread(parent, host, options, language), host, options, language)
        await self.transport.answers.update(interaction, _way_to(messages, "done.in_thread"))
        return messages

    async def _open(
        self, venue: Venue, host: Player, options: Options, language: Language, opener: int | None = None
    ) -> TableMessages:
        now = self.transport.clock.now()
        table = seating.open_table(str(venue), host, language, options, now, self.tables.services.rng)
        await self.tables.open(seating.add_computer(table, host.id, "normal", now) if venue.solo else table, opener)
        return self.link.by_id[table.id]

    async def _thread(self, parent: Venue, host: Player, options: Options, language: Language) -> Venue:
        name = Voice(language)("lobby.thread", host=printable(host.name, 32))
        return await threads.open_thread(self.transport, parent, name, options)

    async def _member_in(self, interaction: Interaction, channel_id: int) -> discord.Member:
        """A DM's button outlives its owner's right to play in the channel, so Discord is asked."""
        budget, client = self.transport.budget, interaction.client
        try:
            if (channel := client.get_channel(channel_id)) is None:
                await budget.request(Urgency.MUST_ACT)
                channel = await client.fetch_channel(channel_id)
            if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
                await budget.request(Urgency.MUST_ACT)
                member = await channel.guild.fetch_member(interaction.user.id)
                if channel.permissions_for(member).use_application_commands:
                    return member
        except (*FAILURES, discord.ClientException) as error:
            if is_passing(error):
                raise Refused("try_in_channel") from error
        raise Refused("cannot_play_there")


def _way_to(messages: TableMessages, key: str) -> Screen:
    say = messages.screens.scene().say
    return screen(text(say(key)), row(link(say("button.table"), messages.venue.url)))

"""Joining and starting a table, the same by command and by button."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import discord
from discord import Interaction

from cogs.common.places import server_of
from cogs.table.kinds import Occasion
from cogs.table.messages import TableMessages
from cogs.transport.answers import Answers
from cogs.transport.installs import in_own_dm, is_forced_private
from cogs.transport.parts import note
from data.store.core.people import People
from data.store.core.venues import Venue
from engine.live.registry import Registry
from engine.live.search import Search
from engine.refusal import Refused
from engine.table import live_race, match, seating
from engine.table.state import Player, Table

PUTTING_OUT = discord.Permissions(moderate_members=True, kick_members=True, ban_members=True, manage_guild=True)


@dataclass
class Lobby:
    tables: Registry
    answers: Answers
    search: Search
    people: People
    is_barred: Callable[[int, int], bool]  # given a server and a person

    def admit(self, venue: Venue, user_id: int) -> None:
        if self.is_barred(venue.guild_id, user_id):
            raise Refused("barred_here")

    def invite(
        self, messages: TableMessages, people: Iterable[int], occasion: Occasion, waiting: Collection[int] = ()
    ) -> None:
        """Ping those of them who could sit down and have not, and those who were `waiting` for a seat here."""
        table, guild_id, asked = messages.live.table, messages.venue.guild_id, set(people)
        pinged = {user_id for user_id in (*asked, *waiting) if self.people[user_id].pings}
        pinged |= asked if occasion == "notify" else set()  # which they have asked for
        absent = {user_id for user_id in pinged - table.people if not table.has_removed(user_id)}
        occasion = "notify" if waiting else occasion  # whose words fit anyone
        messages.invite(sorted(user_id for user_id in absent if not self.is_barred(guild_id, user_id)), occasion)

    async def seat(self, messages: TableMessages, player: Player) -> bool:
        """Whether that has opened a rematch."""
        live = messages.live
        if messages.venue.solo:  # by a button from before it left the channel
            raise Refused("table_closed")
        self.admit(messages.venue, player.id)
        async with live.held() as (table, now):
            self.tables.require_room(player.id, live)
            joined = seating.join(table, player, now)
            if table.stage == "result":
                self.tables.count_opening(player.id, at=live)
                messages.insist_on_result()
            await live.commit(joined)
        if table.stage == "result":
            messages.begin_match()
            if table.seat_of(player.id) is not None:  # an onlooker pings nobody
                self.invite(messages, table.people, "rematch")
        elif player.id in messages.kept.invited:
            messages.kept.invited.remove(player.id)  # or leaving would ping them again
        return table.stage == "result"

    async def join(self, interaction: Interaction, messages: TableMessages, *, on_board: bool) -> None:
        """Answers too: with a new lobby if this opens a rematch, else on the board or in a private word."""
        live, user_id = messages.live, interaction.user.id
        if live.table.stage == "result":
            if interaction.channel_id != messages.venue.channel_id:
                raise Refused("server_only")
            if has_moved_on(interaction, messages):
                await self.tables.vacate(live.table.venue)
            require_public_answer(interaction)
        rematch = await self.seat(messages, person(interaction.user))
        if rematch or on_board:
            await messages.answer(interaction, new=rematch)
        elif live.table.deal and live.table.seat_of(user_id) is not None:
            await messages.answer_with_panel(interaction, new=True)
        else:
            say = messages.screens.scene(user_id).say
            joined = "done.joined" if messages.screens.gets_hand_by_dm(user_id) else "done.joined_no_dm"
            await self.answers.tell(interaction, note(say("done.queued" if live.table.deal else joined)))

    async def start(self, interaction: Interaction, messages: TableMessages, wait: int | None = None) -> None:
        live, granted, moderator = messages.live, interaction.app_permissions, is_moderator(interaction, messages)
        permitted = in_own_dm(interaction) or (granted.add_reactions and granted.read_message_history)
        may_react = permitted and messages.channel.reachable

        def change(table: Table, now: float) -> Table:
            if wait not in (None, table.wait):
                raise Refused("already_started")
            if table.options.grab_by == "reactions" and not may_react:
                table = live_race.use_buttons(table)
            return match.start(table, interaction.user.id, now, live.services.rng, moderator=moderator)

        await live.change(change)
        self.tables.end_surplus_solo_games(live.table.host)
        if not live.table.rated:
            live.services.background.spawn(self.search.warm_up(), live.name)


def require_public_answer(interaction: Interaction) -> None:
    if is_forced_private(interaction):
        raise Refused("private_answers")


def has_moved_on(interaction: Interaction, messages: TableMessages) -> bool:
    """Whether this result's server has since added or removed the app, so that a rematch would count elsewhere."""
    is_elsewhere = not in_own_dm(interaction) and server_of(interaction) != messages.venue.guild_id
    return messages.live.table.stage == "result" and is_elsewhere


def is_moderator(interaction: Interaction, messages: TableMessages) -> bool:
    in_its_server = interaction.guild_id is not None and interaction.channel_id == messages.venue.channel_id
    return in_its_server and interaction.permissions.manage_messages


def could_put_out(user: discord.User | discord.Member) -> bool:
    """Whether they could put someone out of the server, or off its tables."""
    granted = user.resolved_permissions or user.guild_permissions if isinstance(user, discord.Member) else None
    return bool(granted and granted.value & PUTTING_OUT.value)


def person(user: discord.User | discord.Member) -> Player:
    return Player(user.id, user.display_name, moderator=could_put_out(user))

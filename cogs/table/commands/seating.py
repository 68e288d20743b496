"""Inviting people to a table, joining it and starting it, the same by command and by button."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import discord
from discord import Interaction

from cogs.common.places import server_of
from cogs.table.limits import Limits
from cogs.table.messages.context import Invited, Occasion
from cogs.table.messages.table_messages import TableMessages
from cogs.transport.answers import Answers
from cogs.transport.installs import in_own_dm, is_forced_private
from cogs.transport.parts import note
from data.store.core.venues import Venue
from engine.live.search import Search
from engine.refusal import Refused
from engine.table.events import Joined, Started
from engine.table.phases import Lobby
from engine.table.seat import Person
from engine.table.state import Table


@dataclass
class Seating:
    limits: Limits
    answers: Answers
    search: Search
    is_barred: Callable[[int, int], bool]  # It is given a server and a person.

    def admit(self, venue: Venue, user_id: int) -> None:
        if self.is_barred(venue.guild_id, user_id):
            raise Refused("barred_here")

    def invite(self, messages: TableMessages, sender: int, people: Iterable[int], occasion: Occasion) -> None:
        """Ping those of them who could sit down and have not, as far as the sender may."""
        context, table = messages.context, messages.live.table
        absent = [
            user_id
            for user_id in sorted(set(people) - table.people)
            if not table.keeps_out(user_id) and not self.is_barred(context.venue.guild_id, user_id)
        ]
        # Whoever pressed Notify me has asked for this ping.
        willing = [user_id for user_id in absent if occasion == "notify" or context.readers.people[user_id].pings]
        if invited := self.limits.count_invitations(sender, willing):
            context.invited = Invited(occasion, sender, invited)
            messages.refresh()

    async def seat(self, messages: TableMessages, person: Person) -> None:
        """After a result, that opens the rematch."""
        context, live = messages.context, messages.live
        if context.venue.solo:  # The button is from before the game left the channel.
            raise Refused("table_closed")
        self.admit(context.venue, person.id)
        self.limits.require_room(person.id, live)
        opens_rematch = live.table.stage == "result" and live.table.seat_of(person.id) is not None
        if opens_rematch and not live.table.fixture:
            self.limits.count_opening(person.id, at=live)
            messages.insist_on_result()
        await live.send(Joined(person.id, person.name))
        if context.invited and person.id in context.invited.people:
            self.limits.note_accepted(context.invited.by, person.id)
            context.invited = context.invited.without(person.id)
            messages.refresh()
        if opens_rematch:
            self.invite(messages, person.id, last_players(live.table), "rematch")

    async def join(self, interaction: Interaction, messages: TableMessages, *, on_board: bool) -> None:
        """It answers too: with a new lobby if this opens a rematch, else on the board or in a private word."""
        live, user_id = messages.live, interaction.user.id
        if live.table.is_in_match(user_id):
            return await messages.answer_with_panel(interaction, new=True)
        opens_rematch = live.table.stage == "result"
        if opens_rematch:
            if interaction.channel_id != messages.context.venue.channel_id:
                raise Refused("server_only")
            if has_moved_on(interaction, messages):
                raise Refused("table_closed")
            require_public_answer(interaction)
        await self.seat(messages, person_of(interaction.user))
        if live.table.is_running:
            words = "done.queued"
        elif opens_rematch or on_board:
            await messages.answer(interaction, new=opens_rematch)
            return None
        else:
            words = "done.joined" if messages.context.gets_hand_by_dm(user_id) else "done.joined_no_dm"
        await self.answers.tell(interaction, note(messages.context.scene(user_id).say(words)))
        return None

    async def start(self, interaction: Interaction, messages: TableMessages, wait: int | None = None) -> None:
        live = messages.live
        started = Started(
            interaction.user.id,
            is_moderator=is_moderator(interaction, messages),
            can_react=can_react(interaction, messages),
            wait=wait,
        )
        await live.send(started)
        if live.table.has_computers:
            self.limits.end_surplus_solo_games(live.table.host.id)
            live.services.background.spawn(self.search.warm_up(), live.name)


def last_players(table: Table) -> list[int]:
    """The people whom a rematch's lobby expects."""
    return [person.id for person in table.phase.last_players] if isinstance(table.phase, Lobby) else []


def require_public_answer(interaction: Interaction) -> None:
    if is_forced_private(interaction):
        raise Refused("private_answers")


def has_moved_on(interaction: Interaction, messages: TableMessages) -> bool:
    """Whether this result's server has since added or removed the app, so that a rematch would count elsewhere."""
    is_elsewhere = not in_own_dm(interaction) and server_of(interaction) != messages.context.venue.guild_id
    return messages.live.table.stage == "result" and is_elsewhere


def is_moderator(interaction: Interaction, messages: TableMessages) -> bool:
    in_its_channel = interaction.guild_id is not None and interaction.channel_id == messages.context.venue.channel_id
    return in_its_channel and interaction.permissions.manage_messages


def can_react(interaction: Interaction, messages: TableMessages) -> bool:
    """Whether the bot may add reactions here, and so also in a thread that it opens here."""
    granted = interaction.app_permissions
    is_allowed = in_own_dm(interaction) or (granted.add_reactions and granted.read_message_history)
    return is_allowed and messages.context.channel.reachable


def person_of(user: discord.User | discord.Member) -> Person:
    return Person(user.id, user.display_name)

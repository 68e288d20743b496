"""Who has come to Home and from where, which decides what it may show them."""

from dataclasses import dataclass

from discord import Interaction, Member, Thread

from cogs.common.permissions import TO_READ, to_enter
from cogs.common.places import server_of
from cogs.transport.installs import in_own_dm, is_forced_private, is_installed_here, may_write
from data.language.voice import Voice
from data.store.core.venues import Venue
from engine.refusal import Refused


@dataclass(frozen=True, kw_only=True)
class Visit:
    user_id: int
    say: Voice
    guild_id: int  # as in `Venue.guild_id`
    channel_id: int
    in_own_dm: bool
    no_table_here: Refused | None  # This says why, if they cannot open a table here.
    member: Member | None = None
    is_admin: bool = False

    @classmethod
    def by_dm(cls, user_id: int, channel_id: int, say: Voice) -> "Visit":
        return cls(
            user_id=user_id,
            say=say,
            guild_id=Venue.at(None, channel_id, has_app=False).guild_id,
            channel_id=channel_id,
            in_own_dm=True,
            no_table_here=Refused("friends_elsewhere"),
        )

    @classmethod
    def of(cls, interaction: Interaction, say: Voice) -> "Visit":
        return cls(
            user_id=interaction.user.id,
            say=say,
            guild_id=server_of(interaction),
            channel_id=interaction.channel_id or 0,
            member=interaction.user if isinstance(interaction.user, Member) else None,
            in_own_dm=in_own_dm(interaction),
            is_admin=may_set_up(interaction),
            no_table_here=_obstacle_to_table(interaction),
        )

    @property
    def channel_ids(self) -> set[int]:
        """This channel, and every other of this server that the bot knows, seen by this person or not."""
        others = [*self.member.guild.channels, *self.member.guild.threads] if self.member else []
        return {self.channel_id, *(channel.id for channel in others)}

    def can_see(self, channel_id: int) -> bool:
        """Where that cannot be told, as for a private thread, the answer is no."""
        if channel_id == self.channel_id:
            return True
        channel = self.member.guild.get_channel_or_thread(channel_id) if self.member else None
        if isinstance(channel, Thread):
            channel = None if channel.is_private() else channel.parent
        if channel is None or self.member is None:
            return False
        return channel.permissions_for(self.member) >= TO_READ | to_enter(channel)


def may_set_up(interaction: Interaction) -> bool:
    return is_installed_here(interaction) and interaction.permissions.manage_guild


def _obstacle_to_table(interaction: Interaction) -> Refused | None:
    # A button can be pressed even where its presser may not write, and a lobby would be their way to post there.
    if in_own_dm(interaction) or not may_write(interaction):
        return Refused("friends_elsewhere")
    return Refused("private_answers") if is_forced_private(interaction) else None

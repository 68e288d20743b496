"""What a server's moderators can do to its members."""

from tests.support.wire.permissions import Permission
from tests.support.wire.world import World

HEARS_OF_BANS = Permission.BAN_MEMBERS | Permission.VIEW_AUDIT_LOG | Permission.ADMINISTRATOR


class Members(World):
    def kick(self, guild, person):
        if guild.has_member(person):
            guild.membership[person.id] = False
            self._tell_of_member("GUILD_MEMBER_REMOVE", guild, {"user": person.json()})

    def ban(self, guild, person):
        if guild.bot_permissions & HEARS_OF_BANS:
            self._tell_of_member("GUILD_BAN_ADD", guild, {"user": person.json()})
        self.kick(guild, person)

    def join(self, guild, person):
        """Let a person in, or back in after a kick or a ban."""
        guild.membership[person.id] = True
        self._tell_of_member("GUILD_MEMBER_ADD", guild, person.member_json(guild))

    def time_out(self, guild, person, seconds):
        """None lifts it. One that runs out sends no event, and its end stays in the member object."""
        guild.timeouts[person.id] = None if seconds is None else self.clock.now() + seconds
        self._tell_of_member("GUILD_MEMBER_UPDATE", guild, person.member_json(guild))

    def _tell_of_member(self, event, guild, data):
        self.gateway.dispatch(event, data | {"guild_id": str(guild.id)}, guild)

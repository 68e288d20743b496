"""The servers and channels that a test sets up, and what their administrators can do to them."""

from tests.support.wire.channel import Channel, ChannelType
from tests.support.wire.model import Guild, shard_of, snowflake
from tests.support.wire.permissions import BOT_PERMISSIONS, Permission
from tests.support.wire.world import World


class Places(World):
    def add_guild(self, name="Kafana", *, bot_permissions=BOT_PERMISSIONS, has_bot=True, has_app=True):
        """Guilds go to the shards in turn, starting with shard 0.

        To a running bot it is one that it was in all along, and has only now come online; `add_bot` is a joining.
        Without `has_bot` it added the app's commands alone, and without `has_app` nothing at all.
        """
        id, shards = snowflake(), self.gateway.shard_count
        while shard_of(id, shards) != len(self.guilds) % shards:
            id -= 1 << 22
        guild = Guild(id, name, self.bot, bot_permissions, has_bot and has_app, has_app)
        self.guilds.append(guild)
        self.gateway.dispatch("GUILD_CREATE", guild.json() | {"unavailable": False}, guild)
        return guild

    def remove_bot(self, guild):
        self.gateway.dispatch("GUILD_DELETE", {"id": str(guild.id)}, guild)
        guild.has_bot = guild.has_app = False

    def add_bot(self, guild):
        guild.has_bot = guild.has_app = True
        self.gateway.dispatch("GUILD_CREATE", guild.json(), guild)

    def add_channel(self, guild=None, name="cards"):
        """A text channel, in a new guild unless one is given."""
        return self._add(Channel(name, guild or self.add_guild()))

    def add_voice_channel(self, guild=None, name="lounge", *, connect=True):
        """Its chat is closed to a bot without Connect."""
        allowed = Permission.CONNECT if connect else Permission.NONE
        return self._add(Channel(name, guild or self.add_guild(), type=ChannelType.VOICE, allowed=allowed))

    def add_forum(self, guild=None, name="games"):
        """It holds no messages. `add_thread` makes a post in it."""
        return self._add(Channel(name, guild or self.add_guild(), type=ChannelType.FORUM))

    def add_thread(self, parent, name="table", *, private=False, bot_is_member=False):
        type = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        return self._add(Channel(name, parent.guild, parent, type=type, bot_is_member=bot_is_member))

    def start_thread(self, parent, name, type, auto_archive_duration):
        """As the bot does it. A public one is announced in `parent` by a message in the bot's name."""
        thread = Channel(name, parent.guild, parent, type=type, bot_is_member=True, owner=self.bot)
        thread.auto_archive_duration = auto_archive_duration
        self._add(thread, newly_created=True)
        if type is ChannelType.PUBLIC_THREAD:
            notice = self.draft(parent)
            notice.content, notice.started_thread = name, thread
            self.publish(notice)
        return thread

    def threads_of(self, channel):
        """Oldest first, with the archived ones."""
        return [each for each in channel.guild.channels if each.parent is channel]

    def add_group_dm(self, *people, name="friends"):
        return self._add(Channel(name, type=ChannelType.GROUP_DM, people=people))

    def add_dm_between(self, one, other):
        return self._add(Channel(f"DM of {one.name} and {other.name}", type=ChannelType.DM, people=(one, other)))

    def set_bot_in_thread(self, thread, present=True):
        thread.bot_is_member = present
        update = {"id": str(thread.id), "guild_id": str(thread.guild.id), "member_count": 1 + present}
        if present:
            self._tell("CREATE", thread)
            update["added_members"] = [thread.thread_member_json()]
        else:
            update["removed_member_ids"] = [str(self.bot.id)]
        self.gateway.dispatch("THREAD_MEMBERS_UPDATE", update, thread.guild)

    def deny(self, channel, permissions):
        """Set what the bot may not do in a channel and its threads. `Permission.NONE` gives it all back."""
        channel = channel.parent or channel
        channel.denied = permissions
        self._tell("UPDATE", channel)

    def delete_channel(self, channel):
        """Its threads and messages go with it, and get no events of their own."""
        guild = channel.guild
        self._tell("DELETE", channel)
        for gone in [each for each in guild.channels if channel in (each, each.parent)] if guild else [channel]:
            gone.deleted = True
            gone.by_id.clear()
            if guild:
                guild.channels.remove(gone)

    def _add(self, channel, **more):
        self.channels[channel.id] = channel
        if channel.guild:
            channel.guild.channels.append(channel)
        self._tell("CREATE", channel, **more)
        return channel

    def _tell(self, change, channel, **more):
        """A bot hears of all channels in its servers, but only of the threads that it can see."""
        if not channel.guild:
            return
        if not channel.parent:
            self.gateway.dispatch(f"CHANNEL_{change}", channel.json(), channel.guild)
        elif channel.bot_sees:
            self.gateway.dispatch(f"THREAD_{change}", channel.json_with_membership() | more, channel.guild)

"""A person at a Discord client, who can do only what the client would offer."""

from tests.support.wire.channel import Channel, ChannelType
from tests.support.wire.commands import command_data, in_apps_menu, user_command_data
from tests.support.wire.errors import NotOffered
from tests.support.wire.installs import owners_of_click, owners_of_command
from tests.support.wire.interaction import Interaction, Trigger
from tests.support.wire.message import PUBLIC, Kind
from tests.support.wire.model import User
from tests.support.wire.permissions import Permission


class Person(User):
    def __init__(self, world, name, **traits):
        super().__init__(name, **traits)
        self.dm_refusals = {}  # by step: (status, code)
        self._world = world
        self._taps = {}  # by message id: the last, unless taps may overlap
        self.replace_dm()

    def replace_dm(self):
        self.dm = Channel(f"DM with {self.name}", recipient=self, type=ChannelType.DM)
        self._world.channels[self.dm.id] = self.dm

    def refuse_dms(self, code, *, at="send", status=None):
        """Have Discord answer `code` when the bot tries to "open" this DM or "send" in it. None ends that."""
        if at not in ("open", "send"):
            raise ValueError(f"A DM has no step {at!r}")
        self.dm_refusals[at] = None if code is None else (status or (400 if 40000 <= code < 50000 else 403), code)

    def sees(self, channel):
        """The channel's messages as this person sees them now, oldest first."""
        return [message for message in channel.by_id.values() if message.audience in (PUBLIC, self.id)]

    def ephemerals(self, channel):
        return [message for message in self.sees(channel) if message.ephemeral]

    def command(self, channel, name, /, **options):
        """Send a slash command such as "dimnjak new". A user option takes a `Person`."""
        return self._type(channel, Trigger.COMMAND, name, options)

    def autocomplete(self, channel, name, focused, /, **options):
        """Type in the option named `focused`. What is typed so far goes among `options`."""
        return self._type(channel, Trigger.AUTOCOMPLETE, name, {focused: ""} | options, focused)

    def use_on(self, channel, name, target):
        """Choose a user command in the Apps menu of `target`, a `Person` or `wire.bot`."""
        world = self._world
        command, owners = self._offered(channel, in_apps_menu(name))
        if channel.guild and channel.send_permission not in world.permissions_of(self, channel):
            raise NotOffered(f"{self.name} cannot write in {channel.name}")
        data = user_command_data(world, channel, command, target)
        return Interaction(world, self, channel, Trigger.COMMAND, data, owners=owners)

    def click(self, message, button):
        """Press a button, given as itself, its label or its `custom_id`, on any version of a message."""
        return self._use(message, Kind.BUTTON, self._find(message, message.buttons, button))

    def select(self, message, menu, *values):
        """Choose in a select, given as itself, its placeholder or its `custom_id`."""
        menu = self._find(message, message.selects, menu)
        if missing := set(values) - {option["value"] for option in menu["options"]}:
            raise NotOffered(f"The select has no {missing}")
        return self._use(message, Kind.SELECT, menu, values=values)

    def react(self, message, emoji):
        self._check_access(message.channel)
        self._world.set_reaction(message, self, emoji, True)

    def unreact(self, message, emoji):
        self._check_access(message.channel)
        self._world.set_reaction(message, self, emoji, False)

    def chat(self, channel, content):
        self._check_access(channel)
        return self._world.post(channel, {"content": content}, {}, author=self)

    def delete(self, message):
        """Delete a message as a moderator would, or dismiss an ephemeral one."""
        self._world.delete(message)

    def _find(self, message, controls, wanted):
        if message.audience not in (PUBLIC, self.id):
            raise NotOffered(f"{self.name} cannot see this message")
        for control in controls:
            names = control, control.get("custom_id"), control.get("label"), control.get("placeholder")
            if wanted in names and "custom_id" in control and not control.get("disabled"):
                return control
        raise NotOffered(f"{wanted!r} is not enabled among {controls}")

    def _use(self, message, kind, control, **more):
        data = {"component_type": kind, "custom_id": control["custom_id"], **more}
        world, channel = self._world, message.channel
        self._check_access(channel, despite_timeout=world.assumed.clicks_while_timed_out)
        owners = owners_of_click(world, self, message)
        if not owners or channel.deleted or channel.archived or message.author is not world.bot:
            raise NotOffered(f"This message cannot be used in {channel.name}")
        if not world.assumed.taps_overlap:
            self._taps = {id: tap for id, tap in self._taps.items() if not tap.done}
            if message.id in self._taps:
                raise NotOffered(f"{self.name}'s last tap on this message has not been answered")
        # However stale the screen, Discord attaches the message as it has it now.
        tap = Interaction(world, self, channel, Trigger.COMPONENT, data, message.latest or message, owners=owners)
        if not world.assumed.taps_overlap:
            self._taps[message.id] = tap
        return tap

    def _type(self, channel, trigger, name, values, focused=None):
        world, (top, *path) = self._world, name.split()
        command, owners = self._offered(channel, top)
        data = command_data(world, channel, command, path, values, focused)
        return Interaction(world, self, channel, trigger, data, owners=owners)

    def _offered(self, channel, key):
        self._check_access(channel)
        command = self._world.commands.get(key)
        owners = command and owners_of_command(self._world, self, channel, command)
        if not owners or not self._may_use(command, channel):
            raise NotOffered(f"{self.name} is not offered the command {key} in {channel.name}")
        return command, owners

    def _may_use(self, command, channel):
        if channel.deleted or channel.archived or channel.type is ChannelType.FORUM:
            return False
        if not channel.guild:
            return True
        needed = command.get("default_member_permissions")
        needed = 0 if needed is None else int(needed) or Permission.ADMINISTRATOR
        needed |= Permission.USE_APPLICATION_COMMANDS
        if channel.locked:
            needed |= Permission.MANAGE_THREADS
        return self._world.permissions_of(self, channel) & needed == needed

    def _check_access(self, channel, despite_timeout=False):
        guild = channel.guild
        if not (guild.has_member(self) if guild else self is channel.recipient or self in channel.people):
            raise NotOffered(f"{self.name} is not in {channel.name}")
        if guild and not despite_timeout and self._world.is_timed_out(self, guild):
            raise NotOffered(f"{self.name} is timed out")

"""A person at a Discord client, who can do only what the client would offer."""

from tests.wire.channel import Channel, ChannelType
from tests.wire.errors import NotOffered
from tests.wire.interaction import Interaction, Trigger
from tests.wire.message import PUBLIC, Kind
from tests.wire.model import User
from tests.wire.permissions import Permission

SUBCOMMAND_TYPES = (1, 2)
VALUE_TYPES = {3: str, 4: int, 5: bool, 6: User, 10: int | float}


class Person(User):
    def __init__(self, world, name, **traits):
        super().__init__(name, **traits)
        self.dm = Channel(f"DM with {name}", recipient=self, type=ChannelType.DM)
        self._world = world

    def sees(self, channel):
        """The channel's messages as this person sees them now, oldest first."""
        return [message for message in channel.by_id.values() if message.audience in (PUBLIC, self.id)]

    def ephemerals(self, channel):
        return [message for message in self.sees(channel) if message.ephemeral]

    def command(self, channel, name, /, **options):
        """Send a slash command such as "dimnjak new". A user option takes a `Person`."""
        return self._interact(channel, Trigger.COMMAND, self._command_data(channel, name, options))

    def autocomplete(self, channel, name, focused, /, **options):
        """Type in the option named `focused`. What is typed so far goes among `options`."""
        data = self._command_data(channel, name, {focused: ""} | options, focused)
        return self._interact(channel, Trigger.AUTOCOMPLETE, data)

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
        self._world.set_reaction(message, self, emoji, True)

    def unreact(self, message, emoji):
        self._world.set_reaction(message, self, emoji, False)

    def chat(self, channel, content):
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
        # However stale the screen, Discord attaches the message as it has it now.
        return self._interact(message.channel, Trigger.COMPONENT, data, message.latest or message)

    def _interact(self, channel, trigger, data, clicked=None):
        if channel.deleted or channel.archived or (channel.guild and not channel.guild.has_bot):
            raise NotOffered(f"The bot cannot be used in {channel.name}")
        return Interaction(self._world, self, channel, trigger, data, clicked)

    def _command_data(self, channel, name, values, focused=None):
        top, *path = name.split()
        spec = command = self._world.commands.get(top)
        if command is None or not self._may_use(command, channel):
            raise NotOffered(f"{self.name} is not offered /{top} in {channel.name}")
        level = data = {"id": command["id"], "name": top, "type": 1}
        for word in path:
            spec = _option(spec, word)
            level["options"] = [{"name": word, "type": spec["type"]}]
            level = level["options"][0]
        for option in spec.get("options", ()):
            needed = option["type"] in SUBCOMMAND_TYPES or (option.get("required") and not focused)
            if needed and option["name"] not in values:
                raise NotOffered(f"/{name} needs {option['name']}")
        level["options"] = [_filled(_option(spec, key), value, key == focused) for key, value in values.items()]
        if users := [value for value in values.values() if isinstance(value, User)]:
            data["resolved"] = _resolved(users, channel)
        return data

    def _may_use(self, command, channel):
        if not channel.guild:
            return 1 in (command.get("contexts") or [1]) and command.get("dm_permission") is not False
        needed = command.get("default_member_permissions")
        needed = 0 if needed is None else int(needed) or Permission.ADMINISTRATOR
        return 0 in (command.get("contexts") or [0]) and self.all_permissions & needed == needed


def _option(spec, name):
    for option in spec.get("options", ()):
        if option["name"] == name:
            return option
    raise NotOffered(f"{spec['name']} has no {name}")


def _filled(option, value, focused):
    filled = {"name": option["name"], "type": option["type"]}
    if focused:
        if not option.get("autocomplete"):
            raise NotOffered(f"{option['name']} has no autocomplete")
        return filled | {"value": str(value), "focused": True}
    if not _accepts(option, value):
        raise NotOffered(f"{option['name']} does not take {value!r}")
    return filled | {"value": str(value.id) if isinstance(value, User) else value}


def _accepts(option, value):
    if not isinstance(value, VALUE_TYPES[option["type"]]):
        return False
    if option.get("choices"):
        return value in [choice["value"] for choice in option["choices"]]
    if isinstance(value, str):
        return option.get("min_length", 0) <= len(value) <= option.get("max_length", 6000)
    return isinstance(value, User) or option.get("min_value", value) <= value <= option.get("max_value", value)


def _resolved(users, channel):
    resolved = {"users": {str(user.id): user.json() for user in users}}
    if channel.guild:
        resolved["members"] = {str(user.id): user.resolved_member_json() for user in users}
        for member in resolved["members"].values():
            del member["user"]
    return resolved

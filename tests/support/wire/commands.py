"""A command as the client fills it in."""

from tests.support.wire.errors import NotOffered
from tests.support.wire.model import User

USER_COMMAND = 2
SUBCOMMAND_TYPES = (1, 2)
VALUE_TYPES = {3: str, 4: int, 5: bool, 6: User, 10: int | float}


def command_data(world, channel, command, path, values, focused=None):
    """An interaction's `data`. `path` holds the names of the subcommands."""
    spec = command
    level = data = {"id": command["id"], "name": command["name"], "type": 1}
    for word in path:
        spec = _option(spec, word)
        level["options"] = [{"name": word, "type": spec["type"]}]
        level = level["options"][0]
    for option in spec.get("options", ()):
        needed = option["type"] in SUBCOMMAND_TYPES or (option.get("required") and not focused)
        if needed and option["name"] not in values:
            raise NotOffered(f"{spec['name']} needs {option['name']}")
    level["options"] = [_filled(_option(spec, key), value, key == focused) for key, value in values.items()]
    if users := [value for value in values.values() if isinstance(value, User)]:
        data["resolved"] = _resolved(world, users, channel)
    return data


def in_apps_menu(name):
    """A user command's key in `World.commands`, since a slash command may have the same name."""
    return f"Apps > {name}"


def user_command_data(world, channel, command, target):
    data = {"id": command["id"], "name": command["name"], "type": USER_COMMAND}
    return data | {"target_id": str(target.id), "resolved": _resolved(world, [target], channel)}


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


def _resolved(world, users, channel):
    resolved = {"users": {str(user.id): user.json() for user in users}}
    if channel.guild:
        members = filter(channel.guild.has_member, users)
        resolved["members"] = {str(user.id): world.resolved_member_json(user, channel) for user in members}
        for member in resolved["members"].values():
            del member["user"]
    return resolved

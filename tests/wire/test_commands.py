"""User commands, and the types of a slash command's options."""

import pytest

from tests.support.wire import NotOffered, Permission
from tests.support.wire.samples import commands, register

CHALLENGE = {"name": "Challenge", "type": 2}


@pytest.mark.parametrize(
    "wrong",
    [
        [CHALLENGE | {"description": "Play"}],
        [CHALLENGE | {"options": [{"name": "who", "description": "Who", "type": 6}]}],
        [CHALLENGE | {"name": "x" * 33}],
        [CHALLENGE | {"name_localizations": {"hr": ""}}],
        [CHALLENGE, CHALLENGE],
        [CHALLENGE | {"name": f"Challenge {number}"} for number in range(16)],
    ],
)
async def test_user_commands_are_checked(wire, api, wrong):
    assert (await api("PUT", commands(wire), wrong)).code == 50035


async def test_a_user_command_may_share_a_slash_commands_name(wire, api):
    both = [{"name": "play", "description": "Play"}, {"name": "play", "type": 2}]
    listed = (await api("PUT", commands(wire), both)).json
    assert [(each["type"], each["description"]) for each in listed] == [(1, "Play"), (2, "")]


async def test_a_user_command_resolves_its_target_and_needs_the_right_to_write(wire, api):
    channel, ana, boris = wire.add_channel(), wire.add_user("ana"), wire.add_user("boris", nickname="Bora")
    await api("PUT", commands(wire), [CHALLENGE])
    data, id = ana.use_on(channel, "Challenge", boris).data, str(boris.id)
    assert (data["type"], data["target_id"]) == (2, id)
    assert (data["resolved"]["users"][id]["username"], data["resolved"]["members"][id]["nick"]) == ("boris", "Bora")
    with pytest.raises(NotOffered):
        ana.command(channel, "Challenge")
    channel.denied_to_people = Permission.SEND_MESSAGES
    with pytest.raises(NotOffered):
        ana.use_on(channel, "Challenge", boris)


async def test_integer_and_boolean_options(wire, api):
    channel, ana = wire.add_channel(), wire.add_user("ana")
    seats = {"name": "seats", "description": "Seats", "type": 4, "min_value": 2}
    await register(wire, api, options=[seats, {"name": "weekly", "description": "Weekly", "type": 5}])
    options = ana.command(channel, "play", seats=2, weekly=False).data["options"]
    assert [option["value"] for option in options] == [2, False]
    for wrong in {"seats": 1}, {"seats": "2"}, {"weekly": 1}:
        with pytest.raises(NotOffered):
            ana.command(channel, "play", **wrong)

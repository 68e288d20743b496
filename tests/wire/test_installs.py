"""Where the application is offered, and what each kind of install allows."""

import pytest

from tests.support.wire import PUBLIC, BotProcess, NotOffered, Permission, Wire
from tests.support.wire.samples import HELLO, TINY_BOT, board, callback, events, messages, names, register, webhook

ANSWER = {"type": 4, "data": HELLO}


def offered(person, channel):
    try:
        return person.command(channel, "play").owners
    except NotOffered:
        return None


async def test_a_server_without_the_bot_scope_sends_only_interactions(wire, api):
    await register(wire, api)
    heard = events(wire)
    channel = wire.add_channel(wire.add_guild(has_bot=False))
    command = wire.add_user("ana").command(channel, "play")
    await api("POST", callback(command), ANSWER)
    assert [(await api("POST", webhook(wire, command), HELLO)).status for _ in range(6)] == [200] * 6
    assert (await api("POST", messages(channel), HELLO)).code == 50001
    assert names(heard) == ["INTERACTION_CREATE"]
    event = heard[0][1]
    assert event["authorizing_integration_owners"] == {"0": event["guild"]["id"]}
    assert not int(event["app_permissions"]) & Permission.VIEW_CHANNEL


async def test_installs_and_contexts_decide_where_a_command_is_offered(wire, api):
    ana, boris = wire.add_user("ana", has_user_install=True), wire.add_user("boris")
    home, away = wire.add_channel(), wire.add_channel(wire.add_guild(has_app=False))
    group = wire.add_group_dm(ana, boris)
    by_guild, by_ana = {"0": str(home.guild.id)}, {"1": str(ana.id)}

    async def offers(person, **fields):
        await register(wire, api, **fields)
        return [offered(person, place) for place in (home, away, person.dm, group)]

    assert await offers(ana) == [by_guild | by_ana, by_ana, {"0": "0"} | by_ana, by_ana]
    assert await offers(boris) == await offers(ana, integration_types=[0]) == [by_guild, None, {"0": "0"}, None]
    assert await offers(boris, dm_permission=False) == [by_guild, None, None, None]
    assert await offers(boris, dm_permission=False, contexts=[1]) == [None, None, {"0": "0"}, None]
    del wire.application.integration_types_config["1"]
    assert (await register(wire, api)).code == 50035


async def test_a_user_install_allows_five_follow_ups(wire, api):
    await register(wire, api)
    ana = wire.add_user("ana", has_user_install=True)
    heard = events(wire)
    command = ana.command(wire.add_dm_between(ana, wire.add_user("boris")), "play")
    await api("POST", callback(command), ANSWER)
    replies = [await api("POST", webhook(wire, command), HELLO) for _ in range(6)]
    assert [reply.code for reply in replies] == [None] * 5 + [40094]
    assert replies[0].json["interaction_metadata"]["original_response_message_id"] == str(command.message.id)
    assert [(name, data["context"]) for name, data in heard] == [("INTERACTION_CREATE", 2)]


@pytest.mark.parametrize(
    ("has_app", "denied", "public"),
    [
        (False, Permission.NONE, True),
        (False, Permission.USE_EXTERNAL_APPS, False),
        (False, Permission.SEND_MESSAGES, False),
        (True, Permission.USE_EXTERNAL_APPS, True),
    ],
)
async def test_answers_are_forced_ephemeral(wire, api, has_app, denied, public):
    await register(wire, api)
    channel, ana = wire.add_channel(wire.add_guild(has_app=has_app)), wire.add_user("ana", has_user_install=True)
    channel.denied_to_people = denied
    requests = []
    wire.on_request.append(requests.append)
    command = ana.command(channel, "play")
    await api("POST", callback(command), ANSWER)
    await api("POST", webhook(wire, command), HELLO)
    assert [each.audience for each in ana.sees(channel) + requests] == [PUBLIC if public else ana.id] * 4


async def test_a_server_that_removed_the_bot(wire, api):
    await register(wire, api)
    message, ana = board(wire), wire.add_user("ana")
    click = ana.click(message, "Tap")
    await api("POST", callback(click), {"type": 6})
    wire.remove_bot(message.channel.guild)
    assert (await api("POST", webhook(wire, click), HELLO)).status == 200
    wire.assumed.removal_ends_tokens = True
    assert (await api("POST", webhook(wire, click), HELLO)).code == 50001
    assert offered(ana, message.channel) is None
    ana.has_user_install = True
    assert offered(ana, message.channel) == {"1": str(ana.id)}
    wire.add_bot(message.channel.guild)
    assert (await api("POST", messages(message.channel), HELLO)).status == 200


async def test_a_dm_needs_a_shared_server(wire, api):
    guild, ana = wire.add_guild(), wire.add_user("ana", has_user_install=True, guilds=[])
    assert (await api("POST", messages(ana.dm), HELLO)).code == 50278
    wire.assumed.user_install_allows_dms = True
    assert (await api("POST", messages(ana.dm), HELLO)).status == 200
    ana.has_user_install = False
    wire.join(guild, ana)
    assert (await api("POST", messages(ana.dm), HELLO)).status == 200


async def test_discord_py_plays_in_every_place_under_one_persons_install(tmp_path):
    async with Wire() as wire:
        parent = wire.add_channel()
        wire.add_thread(parent, private=True, bot_is_member=True)
        ana, boris = wire.add_user("ana", has_user_install=True), wire.add_user("boris")
        async with BotProcess(wire, tmp_path, TINY_BOT) as bot:
            places = [
                wire.add_thread(parent, private=True),
                wire.add_voice_channel(connect=False),
                wire.add_thread(wire.add_forum()),
                wire.add_channel(wire.add_guild(has_bot=False)),
                wire.add_channel(wire.add_guild(has_app=False)),
                wire.add_group_dm(ana, boris),
                wire.add_dm_between(ana, boris),
            ]
            wire.set_bot_in_thread(wire.add_thread(parent, private=True))
            for place in places:
                click = await boris.click((await ana.command(place, "tiny count")).message, "More")
                assert (click.message.text, click.owners["1"]) == ("1", str(ana.id))
            assert "Traceback" not in bot.output

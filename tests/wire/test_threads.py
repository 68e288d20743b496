"""Threads that the bot starts and archives, and who gets into them."""

import pytest

from tests.support.wire import BotProcess, Permission, until
from tests.support.wire.samples import HELLO, TINY_BOT, events, messages, names


async def start(api, parent, **fields):
    return await api("POST", f"/channels/{parent.id}/threads", {"name": "Round 1", "type": 11} | fields)


async def modify(api, thread, **fields):
    return (await api("PATCH", f"/channels/{thread.id}", fields)).code


async def test_a_new_thread_is_the_bots_and_is_announced_in_its_parent(wire, api):
    parent = wire.add_channel()
    wire.add_thread(wire.add_channel(parent.guild))
    heard = events(wire)
    made = (await start(api, parent, auto_archive_duration=60)).json
    (thread,) = wire.threads_of(parent)
    assert (made["id"], made["owner_id"]) == (str(thread.id), str(wire.bot.id))
    assert made["thread_metadata"]["auto_archive_duration"] == 60
    assert names(heard) == ["THREAD_CREATE", "MESSAGE_CREATE"]
    (_, created), (_, notice) = heard
    assert created == made | {"newly_created": True}
    assert (notice["type"], notice["content"], notice["channel_id"]) == (18, "Round 1", str(parent.id))
    assert notice["message_reference"]["channel_id"] == made["id"]


@pytest.mark.parametrize("wrong", [{"name": ""}, {"name": "x" * 101}, {"type": 0}, {"auto_archive_duration": 120}])
async def test_a_threads_settings_are_checked(wire, api, wrong):
    parent = wire.add_channel()
    assert (await start(api, parent, **wrong)).code == 50035
    assert (await start(api, parent, name="x" * 100)).status == 200


async def test_a_thread_needs_a_text_channel_and_the_permission_for_its_type(wire, api):
    parent = wire.add_channel()
    for place in wire.add_thread(parent), wire.add_voice_channel(), wire.add_user("ana").dm:
        assert (await start(api, place)).code == 50024
    untyped = f"/channels/{parent.id}/threads", {"name": "private"}
    assert (await api("POST", *untyped)).code == 50013
    parent.allowed = Permission.CREATE_PRIVATE_THREADS
    wire.deny(parent, Permission.CREATE_PUBLIC_THREADS)
    assert (await start(api, parent)).code == 50013
    assert (await api("POST", *untyped)).json["type"] == 12
    assert not parent.messages


async def test_a_server_has_room_for_so_many_active_threads(wire, api):
    wire.assumed.most_active_threads = 1
    parent = wire.add_channel()
    other = wire.add_thread(wire.add_channel(parent.guild))
    assert (await start(api, parent)).code == 160006
    wire.set_archived(other)
    assert (await start(api, parent)).status == 200
    assert await modify(api, other, archived=False) == 160006


async def test_new_threads_are_limited_for_each_parent(wire, api):
    wire.limits.enabled = True
    wire.limits.rules["global"] = wire.limits.rules["global"]._replace(requests=100)
    parent = wire.add_channel()
    replies = [await start(api, parent) for _ in range(51)]
    assert [reply.status for reply in replies] == [200] * 50 + [429]
    assert replies[-1].json["retry_after"] > 240
    assert (await start(api, wire.add_channel(parent.guild))).status == 200


async def test_the_bot_archives_only_its_own_threads_unless_it_manages_all(wire, api):
    parent = wire.add_channel()
    await start(api, parent)
    wire.add_thread(parent)
    own, others = wire.threads_of(parent)
    heard = events(wire)
    assert [await modify(api, each, archived=True) for each in (own, others, parent)] == [None, 50013, 50013]
    assert (own.archived, others.archived, names(heard)) == (True, False, ["THREAD_UPDATE"])
    assert await modify(api, own, archived=True) == 50083
    assert await modify(api, own, archived=False, locked=True) == 50013
    assert await modify(api, own, archived=False) is None
    parent.allowed = Permission.MANAGE_THREADS
    assert await modify(api, others, archived=True) is None
    assert (own.archived, others.archived) == (False, True)


async def test_a_ping_adds_a_member_of_the_server_to_the_thread(wire, api):
    thread = wire.add_thread(wire.add_channel())
    ana, boris, stranger = wire.add_user("ana"), wire.add_user("boris"), wire.add_user("vera", guilds=[])
    await api("POST", messages(thread), HELLO)
    await api("POST", messages(thread), {"content": f"<@{boris.id}>", "allowed_mentions": {"parse": []}})
    await api("POST", messages(thread), {"content": f"<@{ana.id}> <@{stranger.id}>"})
    assert thread.members == {ana}


async def test_discord_py_starts_and_archives_a_thread_from_a_user_command(wire, tmp_path):
    channel, ana, boris = wire.add_channel(), wire.add_user("ana"), wire.add_user("boris", nickname="Bora")
    async with BotProcess(wire, tmp_path, script=TINY_BOT):
        await until(lambda: wire.commands)
        await ana.use_on(channel, "Challenge", boris)
        await until(lambda: any(thread.archived for thread in wire.threads_of(channel)))
    assert [(thread.name, thread.members) for thread in wire.threads_of(channel)] == [("Bora", {boris})]

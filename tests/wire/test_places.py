"""Threads, voice chats, forums and other people's DMs."""

from tests.support.wire import Permission
from tests.support.wire.samples import HELLO, board, callback, events, messages, names, path_of, webhook


async def test_a_private_thread_is_closed_to_the_bot_until_it_is_added(wire, api):
    parent, ana = wire.add_channel(), wire.add_user("ana")
    heard = events(wire)
    thread = wire.add_thread(parent, private=True)
    ana.react(ana.chat(thread, "hello"), "🇦")
    wire.set_archived(thread, False)
    assert heard == parent.guild.json()["threads"] == []
    assert (await api("GET", f"/channels/{thread.id}")).code == 50001
    assert (await api("POST", messages(thread), HELLO)).code == 50001

    wire.set_bot_in_thread(thread)
    assert (await api("POST", messages(thread), HELLO)).status == 200
    found = (await api("GET", f"/channels/{thread.id}")).json
    assert (found["type"], found["member"]["user_id"]) == (12, str(wire.bot.id))
    wire.set_bot_in_thread(thread, False)
    wire.delete_channel(thread)
    assert names(heard) == ["THREAD_CREATE", "THREAD_MEMBERS_UPDATE", "MESSAGE_CREATE", "THREAD_MEMBERS_UPDATE"]


async def test_tokens_work_in_a_private_thread_and_do_not_tell_that_the_bot_is_outside(wire, api):
    thread, ana = wire.add_thread(wire.add_channel(), private=True), wire.add_user("ana")
    message, heard = board(wire, thread), events(wire)
    click = ana.click(message, "Tap")
    await api("POST", callback(click), {"type": 6})
    assert (await api("PATCH", webhook(wire, click, "@original"), HELLO)).status == 200
    assert (await api("PATCH", path_of(message), HELLO)).code == 50001
    wire.assumed.app_permissions_outside_thread = Permission.NONE
    ana.click(message, "Tap")
    assert [int(data["app_permissions"]) for _, data in heard] == [thread.parent.bot_permissions, 0]


async def test_a_voice_chat_needs_connect(wire, api):
    closed, open = wire.add_voice_channel(connect=False), wire.add_voice_channel()
    heard = events(wire)
    assert (await api("GET", f"/channels/{closed.id}")).json["type"] == 2
    assert [(await api("POST", messages(each), HELLO)).code for each in (closed, open)] == [50001, None]
    wire.add_user("ana").click(board(wire, closed), "Tap")
    assert names(heard) == ["MESSAGE_CREATE", "INTERACTION_CREATE"]
    assert not int(heard[-1][1]["app_permissions"]) & Permission.CONNECT


async def test_a_forum_takes_messages_only_in_its_posts(wire, api):
    forum = wire.add_forum()
    post = wire.add_thread(forum)
    assert [(await api("POST", messages(each), HELLO)).code for each in (forum, post)] == [50008, None]
    assert [(await api("GET", f"/channels/{each.id}")).json["type"] for each in (forum, post)] == [15, 11]


async def test_the_dms_of_others_are_closed_to_the_bot(wire, api):
    ana, boris = wire.add_user("ana"), wire.add_user("boris")
    for place in wire.add_group_dm(ana, boris), wire.add_dm_between(ana, boris):
        assert (await api("GET", f"/channels/{place.id}")).code == 50001
        assert (await api("POST", messages(place), HELLO)).code == 50001


async def test_a_locked_thread_takes_only_ephemeral_messages(wire, api):
    thread = wire.add_thread(wire.add_channel())
    message = board(wire, thread)
    wire.set_archived(thread, False, locked=True)
    assert (await api("PATCH", path_of(message), HELLO)).code == 160005
    click = wire.add_user("ana").click(message, "Tap")
    assert (await api("POST", callback(click), {"type": 4, "data": HELLO})).code == 160005
    assert (await api("POST", callback(click), {"type": 4, "data": HELLO | {"flags": 64}})).status == 204
    wire.set_archived(thread, locked=True)
    assert (await api("POST", messages(thread), HELLO)).code == 160005
    thread.guild.bot_permissions |= Permission.MANAGE_THREADS
    assert (await api("POST", messages(thread), HELLO)).status == 200

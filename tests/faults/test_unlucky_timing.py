"""Messages when two things happen at nearly the same moment, or a request fails at the worst one."""

import asyncio

from tests.support.decks import ALL_RANKS, THREE
from tests.support.scenes import pings


def ping_ids(club):
    return [shown.id for shown in club.public() if shown.content]


def keep_failing(club, method, path):
    club.env.inject_error(method, path, status=503, times=None)


async def announce(club, shard_event, shard):
    with club.env._bot_scope():  # Outside it, simcord keeps the real time and waits for no task.
        club.bot.client.dispatch(shard_event, shard)
    await club.env.settle(idle=0.001)


async def test_a_timer_that_rings_early_loses_no_ping(club, monkeypatch):
    """uvloop's timers count whole milliseconds, and some ring before their time."""
    clock = club.bot.transport.clock
    on_time = clock.call_later
    monkeypatch.setattr(
        clock, "call_later", lambda seconds, ring: on_time(seconds - (0.5 if seconds > 10 else 0), ring)
    )
    ana, *_ = await club.seat(3, deck=THREE)
    await club.wait(30)
    assert pings(club) == [[ana.id]]


async def test_a_ping_that_went_out_during_an_outage_is_not_repeated(club):
    await club.seat(3, deck=THREE)
    await club.wait(10)
    await announce(club, "shard_disconnect", 0)
    await club.wait(30)
    first = ping_ids(club)
    await announce(club, "shard_resumed", 0)
    await club.wait(30)
    assert (len(first), ping_ids(club)) == (1, first)


async def test_a_short_gap_on_a_shard_without_dms_leaves_no_clock_standing(club, monkeypatch):
    shards = club.bot.shards
    monkeypatch.setattr(shards, "hears", lambda _: shards._is_up(1))
    await announce(club, "shard_connect", 1)
    friends = await club.seat(2, deck=ALL_RANKS)
    await club.play_until("countdown", friends)
    await club.wait(2)
    keep_failing(club, "PATCH", "*")
    await club.wait(1.1)
    assert (club.table().stage, club.table().clock.is_standing) == ("race", True)
    await announce(club, "shard_disconnect", 1)
    club.env.backend.faults.clear()
    await club.wait(2)
    await announce(club, "shard_resumed", 1)
    await club.wait(1)
    assert (len(club.pool()), club.table().clock.is_standing) == (12, False)


async def test_a_rematchs_invitation_goes_by_token_once_the_bot_is_refused(club):
    thread = club.private_thread()
    ana, boris = friends = await club.seat(2, channel=thread)
    await club.play_until("result", friends, channel=thread)
    await ana.press(club.board(thread), "Rematch")
    await club.wait(5)
    assert [f"<@{boris.id}>" in shown.content for shown in club.public(thread) if shown.content] == [True]


async def test_an_invitation_is_not_repeated_while_a_deleted_lobby_is_posted_again(club):
    ana, _ = friends = await club.seat(2)
    await club.play_until("result", friends)
    await ana.press(club.board(), "Rematch")
    first = ping_ids(club)
    keep_failing(club, "POST", "/webhooks/*")
    keep_failing(club, "POST", f"/channels/{club.channel.id}/messages")
    club.env.backend.delete_message(club.channel.id, club.board().id)
    await club.wait(1)
    await club.friend().command("dimnjak join")
    club.env.backend.faults.clear()
    await club.wait(30)
    assert (len(first), ping_ids(club)) == (1, first)


async def test_a_rematch_gets_a_board_although_the_result_was_deleted_just_before(club, monkeypatch):
    ana, _ = friends = await club.seat(2)
    await club.play_until("result", friends)
    live = club.bot.delivery.by_channel[club.channel.id].live
    send_soon = live.send_soon
    with monkeypatch.context() as patch:  # The news of the deletion reaches the table after the press.
        patch.setattr(live, "send_soon", lambda event: live.services.clock.call_later(5, lambda: send_soon(event)))
        club.env.backend.delete_message(club.channel.id, club.board().id)
        await club.wait(1)
    await ana.press(ana.panel(), "Rematch")
    await club.wait(30)
    assert club.table().stage == "lobby"
    assert "Join" in club.board().labels


async def test_a_dm_that_is_refused_after_its_reader_was_erased_leaves_no_id_in_the_notes(club, monkeypatch):
    ana, *_ = friends = [club.friend() for _ in range(3)]
    dm = club.close_dms(ana)
    rest = club.bot.transport.rest
    post = rest.post

    async def slowly(channel_id, *request, **how):
        if channel_id == dm:
            await asyncio.sleep(5)
        return await post(channel_id, *request, **how)

    monkeypatch.setattr(rest, "post", slowly)
    await club.seat(3, deck=THREE, friends=friends)
    await ana.press_stale(await ana.command("dimnjak forget"), "forget:erase")
    assert club.table().seat_of(ana.id) is None
    await club.wait(10)
    assert str(ana.id).encode() not in club.bot.delivery.by_channel[club.channel.id].encode_notes()

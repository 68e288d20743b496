"""What happens to a table's messages and channel, and what time does to it."""

import discord
import pytest

from engine.table import taps
from tests.support.decks import THREE


async def test_five_minutes_of_downtime_cost_nobody_a_turn(club):
    await club.seat(3, deck=THREE)
    await club.wait(50)
    await club.restart(downtime=300)
    await club.wait(59)
    assert club.table().deal.actions == ()
    assert f"<t:{round(club.table().clock.deadline)}:R>" in club.board().text
    await club.wait(2)
    assert len(club.table().deal.actions) == 1


async def test_after_an_hour_of_downtime_a_brisk_table_waits_for_everyone_and_then_gives_a_whole_turn(club):
    friends = await club.seat(3, deck=THREE)
    await club.wait(50)
    await club.restart(downtime=3600)
    for friend in friends:
        await club.wait(120)
        assert "Paused until everyone is back" in club.board().text
        await friend.press(club.board(), "I'm back")
    await club.wait(59)
    assert club.table().deal.actions == ()
    await club.wait(2)
    assert len(club.table().deal.actions) == 1


async def test_while_discord_takes_nothing_but_answers_no_turn_is_lost(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    for path in "/channels/*", "/webhooks/*":
        club.env.inject_error("*", path, status=503, times=None)
    await ana.move("dalje")
    await club.wait(500)
    assert len(club.table().deal.actions) == 1
    club.env.backend.faults.clear()
    while "Your turn" not in boris.panel().text or "Ana says Dalje" not in club.board().text:
        await club.wait(5)
    assert len(club.table().deal.actions) == 1
    assert "cannot DM" not in club.board().text


@pytest.mark.parametrize("status", [400, 403, 503])
async def test_while_discord_takes_no_edit_a_ping_is_the_way_to_play(club, status):
    friends = await club.seat(3, deck=THREE)
    for method in ("PATCH", "DELETE", "PUT"):
        club.env.inject_error(method, "*", status=status, times=None)
    await friends[0].move("dalje")
    for friend in friends[1:]:
        await club.wait(55)
        (ping,) = [shown for shown in club.public() if f"<@{friend.id}>, it is your turn" in shown.text]
        await friend.move("dalje", on=await friend.press(ping, "My cards"))
    assert (len(club.table().deal.actions), club.table().match.unattended) == (3, ())
    club.env.backend.faults.clear()
    while not all("Ceca says Dalje" in shown.text for shown in (club.board(), friends[-1].panel())):
        await club.wait(5)
    await club.play_until("result", friends)
    assert club.count("matches") == 1


async def test_a_deleted_board_is_posted_again(club):
    ana, *_ = await club.seat(3, deck=THREE)
    old = club.board()
    club.env.backend.delete_message(old.channel_id, old.id)
    await club.wait(0)
    assert [shown.text for shown in club.public()] == [old.text]
    assert str(club.board().id) in str((await ana.press(ana.panel(), "Refresh")).buttons)


async def test_a_twin_of_the_board_left_by_a_crash_goes_when_it_is_pressed(club):
    ana, boris = club.friend(), club.friend()
    real = await ana.command("dimnjak new")
    await club.restart()
    backend = club.env.backend
    subscribers, backend.subscribers = backend.subscribers, []  # the bot was down, so it heard nothing
    backend.create_message(club.channel.id, club.env.bot.user.id, "", components=real.components, flags=1 << 15)
    backend.subscribers = subscribers
    await boris.command("dimnjak join")
    assert "already have a seat" in (await boris.press(club.board(), "Join")).text
    assert [shown.id for shown in club.public()] == [real.id]


async def test_a_deleted_panel_is_posted_again(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    club.env.backend.delete_message(boris.panel().channel_id, boris.panel().id)
    await ana.move("dalje")
    assert "Your turn" in boris.panel().text


async def test_a_deleted_channel_closes_its_table(club):
    ana, *_ = await club.seat(3, deck=THREE)
    club.env.backend.delete_channel(club.channel.id)
    await club.wait(0)
    assert club.table() is None
    assert "no longer reach its channel" in ana.dms[0].text


async def test_a_missing_permission_is_named(club):
    muted = club.guild.create_text_channel(
        "muted", overwrites={club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    )
    club.demote_bot()
    assert "Send Messages" in (await club.friend().command("dimnjak new", channel=muted)).text
    assert club.table(muted) is None


@pytest.mark.parametrize("by", ["buttons", "commands"])
async def test_a_game_outlasts_its_tokens(club, by):
    friends = await club.seat(2, turn_time="24h", by=by)
    while club.table().stage == "play":
        await club.wait(2 * 3600)
        await club.step(friends, by=by)
    await club.wait(2 * 3600)
    await club.play_until("result", friends, by=by)
    assert "Rematch" in club.board().labels
    assert len(club.public()) == 1


async def test_a_buried_board_comes_down_without_spam(club):
    ana, boris, ceca = await club.seat(3, deck=THREE, turn_time="4min")

    async def chat():
        for _ in range(10):
            await ceca.member.send(club.channel, "hej")

    await boris.press(boris.panel(), "Refresh")  # a first press is a change of its own, which the board could follow
    first = club.board()
    await chat()
    moved = club.board()
    assert [shown.id > first.id for shown in club.public()] == [True]
    await club.wait(10)
    await ana.move("dalje")
    await chat()
    assert club.board().id == moved.id  # too soon
    await club.wait(25)
    await boris.move("dalje")
    assert club.board().id > moved.id
    moved = club.board()
    await club.wait(40)
    await chat()
    assert club.board().id == moved.id  # nothing has happened since
    await ceca.move("dalje")
    assert (await ana.command("dimnjak board")).id == club.board().id != moved.id
    assert len(club.public()) == 1


async def test_an_unexpected_error_gets_an_apology_and_harms_no_other_table(club, monkeypatch, caplog):
    other = club.guild.create_text_channel("other")
    ana, *_ = await club.seat(3, deck=THREE)
    dejan, *_ = await club.seat(3, deck=THREE, channel=other)
    with monkeypatch.context() as patch:
        patch.setattr(taps, "moves_for", lambda *_: 1 / 0)
        answer = await ana.move("dalje")
    reference = answer.text.split("`")[1]
    assert answer.ephemeral
    assert f"{reference} in table {club.table().id}" in caplog.text
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    await dejan.move("dalje", channel=other)
    await ana.move("dalje")
    assert len(club.table().deal.actions) == len(club.table(other).deal.actions) == 1

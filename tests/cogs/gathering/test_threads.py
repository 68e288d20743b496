"""A table in a thread, and splitting a lobby."""

import asyncio

import pytest

from cogs.transport.parts import Style
from tests.support.gathering import deny, is_archived, lobby_of, moderator, pings, threads, times_pinged


def refuse_threads(club, code):
    club.env.inject_error("POST", "/channels/*/threads", status=400, code=code)


async def test_a_second_table_opens_in_a_thread_and_outlives_a_restart(club):
    _, boris = await lobby_of(club, 2)
    ceca = club.friend()
    answer = await ceca.command("dimnjak new", deals="3")
    (thread,) = threads(club)
    assert answer.ephemeral
    assert answer.buttons[0]["url"].endswith(f"/{thread.id}")
    await club.restart()
    await boris.press(club.board(thread), "Join")
    await club.start(ceca, channel=thread)
    assert (club.table(thread).stage, club.table(thread).deals, club.table().stage) == ("play", 3, "lobby")


async def test_whoever_has_resigned_opens_a_thread(club):
    ana, *_ = await club.seat(3)
    await ana.resign()
    assert "in a thread" in (await ana.command("dimnjak new")).text


async def test_a_refused_thread_takes_the_place_of_thinking(club):
    await lobby_of(club, 1)
    refuse_threads(club, 160006)
    boris = club.friend()
    await boris.command("dimnjak new")
    (answer,) = club.messages(club.channel.id, boris)
    assert "as many open threads" in answer.text
    assert club.requests("PATCH", "*/@original") == 1


async def test_a_missing_thread_permission_is_named(club):
    ana, *_ = await lobby_of(club, 7)
    deny(club, "create_public_threads")
    assert "I need Create Public Threads." in (await club.friend().command("dimnjak new")).text
    assert "Create Public Threads" in (await ana.press(club.board(), "Split and start")).text
    await club.start(ana)
    assert club.table().stage == "play"


async def test_a_thread_offers_no_further_threads(club):
    club.channel = club.thread()
    await lobby_of(club, 7)
    assert "Split and start" not in club.board().labels
    assert "already has a table" in (await club.friend().command("dimnjak new")).text


async def test_the_seventh_player_makes_split_the_main_button_and_moves_no_button(club):
    await lobby_of(club, 6)
    before = [len(part["components"]) for part in club.board().parts if part["type"] == 1], club.board().labels
    await club.friend().press(club.board(), "Join")
    assert club.board().labels == [*(label.replace("Start", "Split and start") for label in before[1]), "Start"]
    assert [button["label"] for button in club.board().buttons if button["style"] == Style.GO] == ["Split and start"]
    assert sum(part["type"] == 1 for part in club.board().parts) == len(before[0])


async def test_a_split_deals_everyone_in_and_pings_those_who_moved_once(club):
    ana, boris, *others = await lobby_of(club, 10)
    board = club.board()
    assert "up to the host" in (await boris.press(board, "Split and start")).text
    await ana.press(board, "Split and start")
    tables = [club.table(channel) for channel in (club.channel, *threads(club))]
    assert [(table.stage, len(table.seats)) for table in tables] == [("play", 4), ("play", 3), ("play", 3)]
    assert sorted(seat.user_id for table in tables for seat in table.seats) == [f.id for f in (ana, boris, *others)]
    assert tables[0].host.id == ana.id

    thread = threads(club)[0]
    moved = [friend for friend in club.friends if friend.id in tables[1].people]
    await club.restart()
    await club.wait(1)
    assert [times_pinged(club, friend) for friend in moved] == [1, 1, 1]
    assert "your table is here" in pings(club, thread)[0].text
    while not all(seat.took_part for seat in club.table(thread).seats):
        await club.step(moved, channel=thread)
    assert not pings(club, thread)


async def test_a_split_without_the_right_to_react_deals_every_table_with_buttons(club):
    ana, *_ = await lobby_of(club, 7, grabac="reactions")
    deny(club, "add_reactions")
    await ana.press(club.board(), "Split and start")
    tables = [club.table(channel) for channel in (club.channel, *threads(club))]
    assert [(table.options.grab_by, table.reactions_refused) for table in tables] == [("buttons", True)] * 2


async def test_a_moderator_whose_split_was_refused_can_try_again(club):
    await lobby_of(club, 8)
    board, boss = club.board(), moderator(club)
    refuse_threads(club, 0)
    await boss.press(board, "Split and start")
    assert "will not open a thread" in club.messages(club.channel.id, boss)[-1].text
    await boss.press(board, "Split and start")
    assert (club.table().stage, len(club.table().seats)) == ("play", 4)


async def test_someone_who_is_seated_at_a_slow_table_gets_a_thread_like_anyone(club):
    ana, _ = await club.seat(2, turn_time="24h")
    assert "in a thread" in (await ana.command("dimnjak new")).text
    (thread,) = threads(club)
    assert (club.table(thread).people, club.table().is_playing(ana.id)) == ({ana.id}, True)
    assert "1. Ana · host" in club.board(thread).text


async def test_the_bot_archives_its_own_thread_when_the_table_closes_and_no_other(club):
    ana, boris = await lobby_of(club, 2)
    await boris.command("dimnjak new")
    own, other = threads(club)[0], club.thread()
    await ana.command("dimnjak new", channel=other)
    await club.restart()
    assert not is_archived(club, own)
    await boris.command("dimnjak stop", channel=own)
    await ana.command("dimnjak stop", channel=other)
    await club.wait(1)
    assert "was stopped" in club.board(own).text
    assert (is_archived(club, own), is_archived(club, other)) == (True, False)


def die_at(monkeypatch, owner, name, moment):
    """Whoever next makes this call gets no further than just before it, or just after."""
    call = getattr(owner, name)

    async def dying(*args, **kwargs):
        monkeypatch.undo()
        if moment == "after":
            await call(*args, **kwargs)
        raise asyncio.CancelledError

    monkeypatch.setattr(owner, name, dying)


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("step", ["thread", "commit"])
async def test_a_crash_during_a_split_leaves_everyone_with_a_seat(club, monkeypatch, step, moment):
    friends = await lobby_of(club, 8)
    if step == "thread":
        die_at(monkeypatch, club.bot.transport.rest, "open_thread", moment)
    else:
        die_at(monkeypatch, club.database, "transact", moment)
    await friends[0].press(club.board(), "Split and start")
    await club.restart()
    await club.wait(1)
    if (step, moment) != ("commit", "after"):
        assert "Players (8/11)" in club.board().text
        assert club.count("live_tables") == 1
        await friends[0].press(club.board(), "Split and start")
    thread = threads(club)[-1]
    assert club.count("live_tables") == 2
    for friend in friends:
        (channel,) = [channel for channel in (club.channel, thread) if friend.id in club.table(channel).people]
        assert friend.name in club.board(channel).text
        assert "Sulundar" in str(friend.panel(channel).buttons)
        assert times_pinged(club, friend) == (1 if channel is thread else 0)

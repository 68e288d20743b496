from itertools import combinations

import pytest

from engine.combinations import kind_of
from engine.record import read_record, record_of, replay, write_record
from tests.support.decks import THREE


def assert_finished(club, channel=None):
    table, board = club.table(channel), club.board(channel)
    assert board.labels == ["Rematch", "Review", "Picture"]
    for player, points in zip(table.seats, table.match.banked, strict=True):
        assert f"**{player.name}** · {points} point" in board.text
    assert sum(table.match.banked) > 0
    record = read_record(write_record(record_of(table.deal, [player.name for player in table.seats])))
    assert list(replay(record))[-1] == table.deal
    assert [shown.id for shown in club.public(channel)] == [board.id]


@pytest.mark.parametrize("players", [2, 4, 11])
@pytest.mark.parametrize(("by", "grabac"), [("buttons", "buttons"), ("commands", "buttons"), ("buttons", "reactions")])
async def test_whole_game(club, players, by, grabac):
    friends = await club.seat(players, by=by, grabac=grabac)
    await club.play_until("result", friends, by=by)
    assert_finished(club)
    assert all(len(friend.dms) == 1 for friend in friends)


@pytest.mark.parametrize("by", ["buttons", "commands"])
async def test_game_with_a_remont_an_odzacar_a_wrong_grab_and_closed_dms(club, by):
    friends = ana, boris, ceca = [club.friend() for _ in range(3)]
    club.close_dms(boris)
    await club.seat(3, deck=THREE, by=by, friends=friends)
    await (boris.command("dimnjak hand") if by == "commands" else boris.press(club.board(), "My cards"))
    for friend in friends:
        await friend.move("dalje", by=by)
    await ceca.move("remont", ("8D", "QD"), by=by)
    assert club.table().deal.centre == ("4C", "9C", "10C", "10H")

    await boris.move("odzacar", by=by)
    for friend, card in zip(friends, ("KC", "2C", "JS"), strict=True):
        await friend.move("give", (card,), by=by)
    assert (ana.hand, boris.hand) == (["2C", "3S", "4H", "5D"], ["7D", "9S", "JS", "KH"])

    await club.play_until("race", friends, by=by)
    await ceca.grab(next(four for four in combinations(club.pool(), 4) if not kind_of(four, "both")), by=by)
    assert "wrong grab, out" in club.board().text
    await club.play_until("result", friends, by=by)
    assert_finished(club)
    assert boris.dms == []


@pytest.mark.parametrize("grabac", ["buttons", "reactions"])
async def test_restart_in_every_phase(club, grabac):
    async def restart():
        before, buttons = club.table(), [shown.buttons for shown in club.public()]
        await club.restart()
        assert club.table() == before
        await club.wait(0.3)
        assert [shown.buttons for shown in club.public()] == buttons

    friends = ana, _, ceca = [club.friend() for _ in range(3)]
    await ana.command("dimnjak new")
    await restart()
    await ana.command("dimnjak stop")
    club.env.backend.delete_message(club.channel.id, club.board().id)
    await club.seat(3, deck=THREE, friends=friends, grabac=grabac, deals="2")
    await restart()
    for friend in friends:
        await friend.move("dalje")
    await restart()
    await ceca.move("remont", ("8D", "QD"))
    await ana.move("odzacar")
    await ana.move("give", ("KC",))
    await restart()
    for stage in ("call", "countdown", "race", "break", "play", "result"):
        await club.play_until(stage, friends)
        await restart()
    assert_finished(club)
    assert club.count("deals") == 2
    assert club.count("matches") == 1


async def test_two_channels_at_once_with_the_same_players(club):
    thread = club.thread()
    friends = await club.seat(3)
    await club.seat(3, friends=friends, channel=thread)
    for _ in range(1000):
        for channel in (club.channel, thread):
            if club.table(channel).stage != "result":
                await club.step(friends, channel=channel)
    for channel in (club.channel, thread):
        assert_finished(club, channel)
    assert all(len(friend.dms) == 2 for friend in friends)


async def test_match_rotates_the_dealer_then_rematch(club):
    friends = ana, boris = await club.seat(2, deals="each")
    first_dealer = club.table().deal.dealer
    late = club.friend()
    await late.press(club.board(), "Join")
    assert "Waiting for a seat: Ceca" in club.board().text
    await club.play_until("break", friends)
    first_scores = club.table().deal.scores
    await club.play_until("result", friends)
    table = club.table()
    assert table.deal.dealer == 1 - first_dealer
    assert list(table.match.banked) == [a + b for a, b in zip(first_scores, table.deal.scores, strict=True)]

    result = club.board()
    await boris.press(result, "Rematch")
    assert [player.name for player in club.table().seats] == ["Boris", "Ceca"]
    await ana.press(result, "Rematch")
    assert "Players (3/11)" in club.board().text
    assert result.labels == ["Rematch", "Review", "Picture"]
    await boris.press(club.board(), "Start")
    assert (len(ana.dms), len(late.dms)) == (2, 1)
    assert "win" in ana.dms[0].text
    assert len(ana.hand) == 4


async def test_a_late_rematch_keeps_the_options_and_the_language(club):
    friends = await club.seat(2, turn_time="24h", ace="low", odzacar="off")
    await club.play_until("result", friends)
    options = club.table().options
    await club.wait(3600)
    assert club.table() is None
    club.servers.default_language = "sr"
    await friends[1].press(club.board(), "Rematch")
    assert (club.table().options, club.table().language) == (options, "en")


async def test_alone_against_every_level_of_computer(club):
    ana = club.friend()
    await ana.command("dimnjak new")
    for level in ("easy", "easy", "remove", "normal", "hard"):
        await ana.choose(club.board(), level)
    assert [player.level for player in club.table().seats] == [None, "easy", "normal", "hard"]
    await ana.press(club.board(), "Start")
    while "Dalje" not in ana.panel().labels:
        await club.step([ana])
    assert "💡" in (await ana.press(ana.panel(), "Hint")).text
    await club.play_until("result", [ana])
    assert {action.seat for action in club.table().deal.actions if hasattr(action, "seat")} == {0, 1, 2, 3}
    assert club.table().phase.earned.ratings == ()


@pytest.mark.parametrize(("language", "words"), [("Srpski", "Tvoj potez"), ("Српски", "Твој потез")])
async def test_serbian_from_the_lobby_on(club, language, words):
    friends = ana, boris = club.friend(), club.friend()
    await ana.command("dimnjak new")
    await boris.press(club.board(), "Join")
    await boris.press(club.board(), language)
    await ana.command("dimnjak start")
    assert any(words in friend.panel().text for friend in friends)
    await club.play_until("result", friends)
    assert club.board().labels in (["Revanš", "Pregled", "Slika"], ["Реванш", "Преглед", "Слика"])

"""A solo game that goes on somewhere else than where it was dealt."""

import pytest

from tests.support.solo import game_of, play_out, welcome, with_a_board

DAY = 24 * 3600


async def test_review_opens_wherever_the_game_was_finished(club):
    ana = club.friend()
    await with_a_board(club, ana)
    game = ana.dms[-1]
    await club.friend().command("dimnjak new")
    await play_out(ana, game)
    report = await ana.press(game, "Review")
    assert "Step by step" in report.labels
    await ana.press(report, "Step by step")
    assert report.attachments


async def test_review_opens_from_a_panel_between_deals_and_for_no_stranger(club):
    ana, _ = friends = await club.seat(2, deals="2")
    await club.play_until("break", friends)
    review = ana.dms[-1].id_of("Review")
    assert "Step by step" in (await ana.press(ana.dms[-1], "Review")).labels
    ceca = club.friend()
    assert not (await ceca.press_stale(await welcome(club, ceca), review)).labels


async def test_replay_finds_a_game_of_the_bots_dm(club):
    ana = club.friend()
    await play_out(ana, await ana.dm_command("dimnjak new"))
    assert "Step by step" in (await ana.dm_command("dimnjak replay")).labels


async def test_a_second_game_in_a_channel_makes_way_too(club):
    ana, boris = club.friend(), club.friend()
    for _ in range(2):
        await with_a_board(club, ana)
        await boris.command("dimnjak new")
        assert [player.name for player in club.table().seats] == ["Boris"]
        await boris.command("dimnjak leave")
    await club.restart()
    assert len(club.bot.tables.tables_of(ana.id)) == 2


async def test_a_solo_game_with_a_board_waits_seven_days_through_a_restart_and_never_moves_for_its_player(club):
    ana = club.friend()
    await with_a_board(club, ana)
    await club.wait(60)
    deal = game_of(club, ana).deal
    await club.restart()
    await club.wait(6 * DAY)
    assert game_of(club, ana).deal == deal
    await club.wait(DAY + 60)
    assert game_of(club, ana) is None


async def test_a_new_game_that_is_refused_does_not_end_the_old_one(club):
    ana = club.friend()
    game = await ana.dm_command("dimnjak new")
    choice = await ana.press(game, "New game")
    club.bot.transport.load.is_full = True
    assert "too busy" in (await ana.press(choice, "Hard")).text
    assert game_of(club, ana)


async def test_the_computer_races_on_a_panel_while_the_board_is_out_of_reach(club):
    ana = club.friend()
    await with_a_board(club, ana)
    club.bot.delivery.by_channel[club.channel.id].context.channel.reachable = False
    await club.wait(3600)
    game = ana.dms[-1]
    await play_out(ana, game, lambda table: table.stage == "countdown")
    await club.wait(4)
    assert game_of(club, ana).stage == "race"


async def test_shared_reports_count_among_a_persons_shares(club):
    ana, answers = club.friend(), []
    for _ in range(2):
        await play_out(ana, game := await ana.dm_command("dimnjak new"))
        answers += [await ana.press(game, label) for label in ("Picture", "Review")]
    shares = [await ana.press(shown, "Share") for shown in answers]
    assert [shown.ephemeral for shown in shares] == [False, False, False, True]


@pytest.mark.parametrize("is_private", [False, True])
async def test_a_rematch_does_not_wait_for_a_solo_game(club, is_private):
    ana, boris = friends = await club.seat(2)
    await club.play_until("result", friends)
    result = club.board()
    await ana.press(result, "Rematch")
    await ana.choose(club.board(), "easy")
    await club.start(ana)
    if is_private:
        await boris.command("dimnjak new")
        await boris.command("dimnjak leave")
    await boris.press(result, "Rematch")
    await ana.press(result, "Rematch")
    assert [player.name for player in club.table().seats] == ["Boris", "Ana"]
    assert game_of(club, ana).waiting == ()


async def test_nobody_joins_a_private_game_by_its_old_board(club):
    ana, boris = club.friend(), club.friend()
    await with_a_board(club, ana)
    join = club.board().id_of("Join")
    await boris.command("dimnjak new")
    assert "already have a seat" in (await boris.press_stale(club.board(), join)).text
    assert game_of(club, ana).waiting == ()

"""What a game against the computer counts for, and that the screens say so beforehand."""

from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from data.store.league.ladder import ladder_of
from engine.combinations import points_of
from engine.ladder import LevelRecord
from engine.options import DAY
from engine.table.events import Ended, Moved
from engine.table.seat import Person
from engine.table.state import with_phase
from engine.table.step import step
from tests.support.solo import game_of, play_out, with_a_board
from tests.support.strategy import pool_of

LOST, WON = [LevelRecord("easy", 1, 0)], [LevelRecord("easy", 1, 1)]


async def career(club):
    """The stats show it beside the ladder, so the two must agree."""
    return await club.database.read("SELECT matches, wins, streak FROM careers WHERE matches")


async def begun(club, *, moves=True):
    ana = club.friend()
    game = await ana.dm_command("dimnjak new")
    assert "a game with a hint is no win, and one left unfinished is lost" in game.text
    if moves:
        await ana.press(game, "Dalje")
    return ana, game


async def racing(club, ana, game, scores):
    """Play up to the race, and go into it with these points."""
    await play_out(ana, game, until=lambda table: table.stage == "race" and table.clock.deadline)
    live = club.bot.tables.solo_games_of(ana.id)[0]
    match = live.table.match
    live.state = with_phase(live.table, match=replace(match, deal=replace(match.deal, scores=scores)))
    return live


@pytest.mark.parametrize("hinted", [False, True])
async def test_a_game_with_a_hint_is_played_but_not_won_even_after_a_restart(club, hinted):
    ana, game = await begun(club, moves=False)
    if hinted:
        await ana.press(game, "Hint")
        assert ("💡" in game.text, "With a hint, this game is no win" in game.text) == (True, True)
        await club.restart()
    await racing(club, ana, game, (30, 0))
    await play_out(ana, game)
    assert ("Ana wins" in game.text, "With a hint" in game.text) == (not hinted, hinted)
    assert ("🥈 **Ana**" in game.text, "Most points, but with a hint" in game.text) == (hinted, hinted)
    assert ("Most points, but with a hint" in str((await ana.press(game, "Picture")).parts)) == hinted
    assert ("Next level: normal" in game.labels) != hinted
    assert await ladder_of(club.database, ana.id) == (LOST if hinted else WON)
    assert await career(club) == [(1, 0, 0) if hinted else (1, 1, 1)]


async def test_a_press_of_hint_that_brings_none_costs_nothing(club):
    ana, game = await begun(club)
    await ana.press(game, "Hint")
    assert ("Nothing to do" in game.text, game_of(club, ana).match.hinted) == (True, False)


@pytest.mark.parametrize("moves", [False, True])
@pytest.mark.parametrize("way", ["new", "leave", "stop"])
async def test_giving_up_is_a_loss_from_the_first_move_on_and_the_question_says_which(club, moves, way):
    ana, _ = await begun(club, moves=moves)
    question = await ana.dm_command(f"dimnjak {way}")
    assert ("counts as a loss" in question.text, "costs you nothing" in question.text) == (moves, not moves)
    await ana.click(question, question.buttons[0]["custom_id"])
    assert await ladder_of(club.database, ana.id) == (LOST if moves else [])
    assert await career(club) == ([(1, 0, 0)] if moves else [])


async def test_a_game_that_is_left_to_lapse_is_lost(club):
    ana, game = await begun(club)
    await play_out(ana, game, until=lambda table: table.awaited == (0,))
    await club.wait(8 * DAY)
    assert await ladder_of(club.database, ana.id) == LOST
    assert await career(club) == [(1, 0, 0)]


@pytest.mark.parametrize("ending", [Ended("gone"), Ended("stopped", Person(9, "Moderator"))])
async def test_a_game_that_others_end_does_not_count(club, ending):
    ana, _ = await begun(club)
    await club.bot.tables.solo_games_of(ana.id)[0].send(ending)
    assert (game_of(club, ana), await ladder_of(club.database, ana.id)) == (None, [])
    assert await career(club) == []


async def test_erasure_in_the_middle_of_a_game_leaves_no_record(club):
    ana, _ = await begun(club)
    await ana.press_stale(await ana.dm_command("dimnjak forget"), "forget:erase")
    assert (game_of(club, ana), club.count("ladder"), club.count("matches")) == (None, 0, 0)


def no_combination(game):
    return next(four for four in combinations(pool_of(game.buttons), 4) if not points_of(four, "both"))


async def grab_wrongly(ana, game):
    for card in no_combination(game):
        await ana.press(game, card)
    await ana.press(game, "Grab")


async def test_a_wrong_grab_ends_the_race_at_once_and_the_computer_still_takes_the_pool(club):
    ana, game = await begun(club)
    live = await racing(club, ana, game, (9, 9))
    start = club.now
    await grab_wrongly(ana, game)
    assert ("Play again" in game.labels, club.now - start < 5) == (True, True)
    assert live.table.deal.scores[1] > 9
    assert await ladder_of(club.database, ana.id) == LOST


async def test_a_tie_with_the_computer_is_a_tie_everywhere(club):
    ana = club.friend()
    await with_a_board(club, ana)
    game = ana.dms[-1]
    live = await racing(club, ana, game, (0, 0))
    out = step(live.table, Moved(ana.id, "grab", no_combination(game)), club.now, Random(0))
    await racing(club, ana, game, (out.deal.scores[1], 0))
    await grab_wrongly(ana, game)
    assert ("A tie: Ana" in club.board().text, "won 0 of 1" in club.board().text) == (True, True)
    assert await club.database.read("SELECT matches, wins FROM careers") == [(1, 0)]

"""Who gets a season's title, and what an accomplice or an erasure can buy."""

import json
import re

import pytest

from data.store.league.totals import rebuild
from tests.support.evening import Evening
from tests.support.history import person
from tests.support.league import DAY, SOON, announcements, beats, close_by_hand, erase, league_page, wins_season
from tests.support.standings import attached, manager, played
from tests.support.stored import file_bytes, totals


async def listed(friend, **options):
    return (await friend.command("leaderboard", **options)).text


async def quick_match(club, winner, *losers):
    """At a real table, the losers resign after two Sulundars. Returns the result."""
    friends = [winner, *losers]
    await club.seat(len(friends), friends=friends, deck="AS AH AD AC KS KH KD KC")
    for friend in friends[:2]:
        await friend.command("sulundar")
    for loser in losers:
        await loser.resign()
    return club.board().text


async def test_last_seasons_leader_has_to_qualify_again(club):
    boss, ana, boris = manager(club), club.friend("Ana"), club.friend("Boris")
    for _ in range(4):
        await wins_season(club, ana, club.friend("Gost"))
    await close_by_hand(club, boss)
    await beats(club, boss, ana)
    for _ in range(11):
        await beats(club, boris, boss)
    board = await listed(ana)
    assert board.index("1\\. Boris") < board.index("Not ranked yet") < board.index("**Ana** (you)")
    question = await boss.press(await boss.command("dimnjak-settings"), "Close season 2…")
    assert "the title goes to **Boris**" in question.text
    await close_by_hand(club, boss)
    assert ("🥇 Boris" in announcements(club)[1].text, "Ana" in announcements(club)[1].text) == (True, False)


async def test_a_match_that_is_resigned_before_any_move_makes_no_champion(club):
    boss = manager(club)
    ana, boris = await club.seat(2)
    await boris.command("dimnjak hand")
    await ana.resign()
    assert "5 more matches to qualify" in club.board().text
    await close_by_hand(club, boss)
    assert ("no champion" in announcements(club)[0].text, club.count("podiums")) == (True, 0)


async def test_without_a_win_there_is_no_champion_and_a_monthly_season_runs_on(club):
    boss, ana, boris = manager(club), club.friend("Ana"), club.friend("Boris")
    await boss.press(await league_page(boss), "Make monthly")
    await beats(club, boss, boris)
    for _ in range(3):
        await beats(club, ana, boris)
    result = await quick_match(club, ana, boris)
    assert result.index("1 more match to qualify") < result.index("needs a win for the podium")
    board = await listed(ana)
    assert board.index("1\\. Boris") < board.index("needs a win") < board.index("1 more match to qualify")

    await club.restart(downtime=32 * DAY)
    await club.wait(SOON)
    assert club.count("closed_seasons") == 0
    await beats(club, ana, boss)
    await club.restart(downtime=31 * DAY)
    await club.wait(SOON)
    assert ["🥇 Ana" in shown.text for shown in announcements(club)] == [True]


async def test_a_close_gives_a_recap_and_pings_those_on_the_podium_who_want_pings(club):
    boss, ana, boris, ceca = manager(club), club.friend("Ana"), club.friend("Boris"), club.friend("Ceca")
    await club.bot.people.change(ceca.id, pings=False)
    for number, places in enumerate([(1, 2, 3, 4)] * 3 + [(2, 1, 3, 4), (2, 3, 1, 4)]):
        await played(club, f"m{number}", [ana, boris, ceca, boss], places=places)
    await close_by_hand(club, boss)
    (shown,) = announcements(club)
    assert ("🥉 Ceca" in shown.text, f"Well played, <@{ana.id}> <@{boris.id}>!" in shown.text) == (True, True)
    assert "4 players · most wins: Ana (3) · biggest climb: Ana (+" in shown.text


@pytest.mark.parametrize("erases", [False, True], ids=["resigns", "erases itself"])
async def test_twenty_wins_over_a_second_account_gain_60_and_the_stats_show_from_whom(club, erases):
    ana, second = club.friend("Ana"), club.friend("Druga")
    for number in range(19):
        await played(club, f"m{number}", [ana, second], places=(1, 2), forfeited=[1])
        if erases and number == 0:
            await erase(club, second)
    result, stats = await quick_match(club, ana, second), (await ana.command("dimnjak stats")).text
    if erases:
        assert "no rating changes" in result
        assert "Rating won from: Former player\u00a0+22" in stats and "**1522?**" in stats
    else:
        assert "rating 1560 (+0, capped)" in result and "by 60 at most" in result
        assert "Rating won from: Druga\u00a0+60" in stats


async def test_the_stats_give_away_a_rating_that_was_won_from_many_fresh_accounts(club):
    ana = club.friend("Ana")
    for number in range(7):
        for _ in range(20):
            await beats(club, ana, person(number))
    stats = (await ana.command("dimnjak stats")).text
    gains = [int(gain) for gain in re.findall(r"\+(\d+)", stats)]
    assert (gains[0], len(gains), "2 others +" in stats) == (60, 6, True)
    assert sum(gains) == pytest.approx(int(re.search(r"Rating: \*\*(\d+)", stats)[1]) - 1500, abs=3)


async def test_whoever_erases_themselves_is_told_first_and_is_not_rated_for_30_days(club):
    ana, boris = await club.seat(2)
    await boris.command("dimnjak hand")
    question = await ana.press(await ana.command("dimnjak forget"), "Erase…")
    assert "not rated for the next 30 days" in question.text
    await ana.press(question, "Erase for good")
    until = club.now + 30 * DAY
    export = await ana.press_stale(await ana.command("dimnjak forget"), "forget:export")
    assert json.loads(await attached(export))["unrated_until"] == "2026-01-31T00:00:00Z"

    result = await quick_match(club, ana, boris, club.friend("Ceca"))
    assert "Ana wins!" in result and f"not rated until <t:{round(until)}:d>" in result
    assert result.count("rating 1") == 2
    assert "Ana" not in await listed(boris)
    for moment, is_rated in (until - 1, False), (until + 1, True):
        await played(club, f"at {moment}", [ana, boris], at=moment)
        assert ("Ana" in await listed(boris)) == is_rated


@pytest.mark.parametrize("in_tournament", [False, True], ids=["at a table", "in a final"])
async def test_erasing_oneself_in_a_duel_is_an_ordinary_loss(club, in_tournament):
    if in_tournament:
        evening = Evening(club)
        await evening.start_final(2, deals="2")
        (ana, boris), thread = evening.friends, evening.thread_of(evening.friends[0])
        await club.play_until("break", evening.friends, channel=thread)
    else:
        ana, boris = await club.seat(2, deck="AS AH AD AC KS KH KD KC")
        for friend in ana, boris:
            await friend.command("sulundar")
    await erase(club, boris)
    assert "Rating won from: Former player\u00a0+22" in (await ana.command("dimnjak stats")).text
    assert await club.database.read("SELECT user_id FROM players") == [(ana.id,)]
    stored = await totals(club.database)
    await club.database.transact(rebuild)
    assert await totals(club.database) == stored


async def test_an_erasures_hash_leaves_the_bytes_of_the_file_when_it_expires(club, tmp_path):
    await erase(club, club.friend("Ana"))
    ((hashed,),) = await club.database.read("SELECT user_hash FROM erasures")
    for downtime, is_kept in (29 * DAY, True), (DAY, False):
        await club.restart(downtime=downtime)
        await club.wait(SOON)
        assert (hashed in file_bytes(tmp_path)) == is_kept

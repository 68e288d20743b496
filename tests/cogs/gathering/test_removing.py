"""Being put out of a table by a moderator, and leaving its server."""

import pytest

from cogs.transport.budget import Urgency
from engine.cards import label
from tests.support.decks import ALL_RANKS, SECOND_LEADS, THREE
from tests.support.gathering import bar, lobby_of, moderator, time_out
from tests.support.league import erase
from tests.support.scenes import declare, rating_changes, win_deal
from tests.support.standings import manager, pick, played, seat
from tests.support.stored import file_bytes, traces


async def remove(by, whom):
    return (await by.command("dimnjak remove", player=whom.member)).text


async def test_the_host_removes_from_a_lobby_for_good(club):
    ana, boris, ceca = await lobby_of(club, 3)
    assert "The host can" in await remove(boris, ceca)
    assert "To leave" in await remove(ana, ana)
    assert "Ceca is out" in await remove(ana, ceca)
    assert "not playing here" in await remove(ana, ceca)
    await club.restart()
    assert "were removed" in (await ceca.press(club.board(), "Join")).text
    await club.start(ana)
    assert "takes Manage Messages" in await remove(ana, boris)
    await boris.resign()
    assert "were removed" in (await ceca.press(club.board(), "Rematch")).text


async def test_a_moderator_removes_the_host_and_starts_or_closes_any_lobby(club):
    ana, boris, _ = await lobby_of(club, 3)
    boss = moderator(club)
    await remove(boss, ana)
    assert club.table().host.id == boris.id
    await boss.command("dimnjak start")
    assert (club.table().stage, len(club.public())) == ("play", 1)
    await boss.command("dimnjak stop")
    await ana.command("dimnjak new")
    await boss.press(club.board(), "Join")
    await boss.command("dimnjak stop")
    assert club.table() is None


async def test_a_removed_player_does_not_come_back_to_an_unrated_match(club):
    ana, boris = await lobby_of(club, 2)
    await pick(ana, club.board(), "normal")
    await club.start(ana)
    await remove(moderator(club), boris)
    assert "were removed" in (await boris.command("dimnjak join")).text
    await boris.press_stale(boris.panel(), f"t:{club.table().id}:back")
    assert club.table().seats[1].is_put_out
    assert "You are out of this match" in boris.panel().text


async def by_removing(club, boss, friend):
    await remove(boss, friend)


async def by_barring(club, boss, friend):
    await bar(boss, friend)


async def by_banning(club, boss, friend):
    club.env.backend.apply_ban(club.guild.id, friend.id, None)


async def by_timing_out(club, boss, friend):
    time_out(club, friend)
    await friend.press(friend.dms[0], "Refresh")  # No event tells of it, so the bot asks at a press by DM.


@pytest.mark.parametrize(
    ("put_out", "announcement"),
    [
        (by_removing, "Ana has removed Boris."),
        (by_barring, "Ana has barred Boris from playing here."),
        (by_banning, "A moderator has banned Boris from the server."),
        (by_timing_out, "A moderator has timed Boris out."),
    ],
)
async def test_a_moderator_who_is_behind_wins_nothing_by_putting_the_leader_out(club, put_out, announcement):
    friends = [moderator(club, manage_guild=True), club.friend()]
    boss, leader = await club.seat(2, deck=SECOND_LEADS, friends=friends)
    await boss.command("dimnjak hand")
    await declare(leader, 4)
    await put_out(club, boss, leader)
    await club.wait(1)
    for shown in (club.board(), boss.dms[0]):
        assert f"{announcement} This match is rated for nobody." in shown.text
        assert "no winner" in shown.text
        assert "🥇" not in shown.text
    assert (club.table(), club.count("matches"), await rating_changes(club)) == (None, 0, {})


async def test_a_bar_in_mid_game_changes_nobodys_rating_as_its_question_says(club):
    ana, boris, ceca = await club.seat(3, deck=ALL_RANKS)
    await played(club, "earlier", [ana, boris, ceca])
    before, admin = await rating_changes(club), manager(club)
    await ceca.command("dimnjak hand")
    question = await admin.command("dimnjak-admin bar", player=ceca.member)
    assert "nobody's rating changes" in question.text
    await admin.press(question, "Bar")
    for shown in (club.board(), ana.panel(), ceca.dms[0]):
        assert "Gazda has barred Ceca" in shown.text
    await win_deal(club, [ana, boris])
    assert "**Ceca** · 0 points · put out" in club.board().text
    assert "rated for nobody" in club.board().text
    assert "resigned" not in club.board().text
    assert await rating_changes(club) == before
    assert len(before) == 3


async def test_a_removal_voids_the_match_for_someone_who_resigned_earlier_too(club):
    ana, boris, ceca = await club.seat(3, deck=ALL_RANKS)
    await declare(ceca, 2)
    await ana.resign()
    await remove(moderator(club), boris)
    assert "Dejan has removed Boris. This match is rated for nobody." in club.board().text
    assert (club.table(), await rating_changes(club)) == (None, {})


async def test_a_loser_who_leaves_the_server_has_resigned_although_the_rival_is_a_moderator(club):
    loser, boss = await club.seat(2, deck=SECOND_LEADS, friends=[club.friend(), manager(club)])
    await declare(boss, 2)
    club.guild.remove_member(loser.member)
    await loser.press(loser.dms[0], "Refresh")
    await club.wait(1)
    assert "Gazda wins!" in club.board().text
    assert "Ana is no longer in this server, which is resigning" in club.board().text
    assert await rating_changes(club) == {"Ana": -22, "Gazda": 22}
    await boss.press(club.board(), "Rematch")
    assert "Waiting for" not in club.board().text


async def test_erasure_takes_a_moderators_name_out_of_the_table_that_they_acted_on(club, tmp_path):
    _, boris, _ = await club.seat(3, deck=THREE)
    boss = moderator(club)
    await remove(boss, boris)
    assert traces(seat(boss), file_bytes(tmp_path))
    await erase(club, boss)
    assert "A moderator has removed Boris" in club.board().text
    assert traces(seat(boss), file_bytes(tmp_path)) == []


@pytest.mark.parametrize(("fate", "announcement"), [("kicked", "no longer in this server"), ("timed out", "timed Ana")])
async def test_whoever_plays_on_only_by_dm_is_looked_up_however_busy_the_budget_is(club, fate, announcement):
    ana, boris, ceca = await club.seat(3, deck=THREE, turn_time="1h")
    await ana.move("dalje", on=ana.dms[0])
    await club.wait(20 * 60)
    for friend in (boris, ceca):
        await friend.command("swap", give=label(friend.hand[0]), take=label(club.table().deal.centre[0]))
    if fate == "kicked":
        club.guild.remove_member(ana.member)
    else:
        time_out(club, ana)
    budget, is_busy = club.bot.transport.budget, True
    budget.burst, budget._credit = 20, 0
    spend = budget.spend
    budget.spend = lambda turn: club.env.external_wait(spend(turn), reason="Only time brings a turn.")

    def keep_busy(_=None):
        if is_busy:
            budget.reserve(Urgency.MUST_ACT).come.add_done_callback(keep_busy)

    for _ in range(5):
        keep_busy()
    await ana.move("dalje", on=ana.dms[0])
    for _ in range(20):
        await club.wait(0.1)
        assert not budget.is_empty
    is_busy = False
    assert not club.table().is_playing(ana.id)
    await club.wait(1)  # The board's edit has queued behind the crowd.
    assert announcement in club.board().text

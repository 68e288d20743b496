"""A void reaches the players, a stopped match's deals, and a tournament."""

import pytest

from tests.support.evening import Evening
from tests.support.history import results, store
from tests.support.league import SOON
from tests.support.standings import manager, played, seat


async def void(boss, match_id):
    await boss.press(await boss.command("dimnjak-admin void", match=match_id), "Void")


async def restore(boss):
    await boss.press(await boss.command("dimnjak-admin restore"), "Restore")


@pytest.mark.parametrize("is_gone", [False, True], ids=["where they played", "or else where the admin is"])
async def test_the_players_are_told_of_a_void_and_of_its_undoing(club, is_gone):
    boss, ana, boris = manager(club), club.friend("Ana"), club.friend("Boris")
    room = club.guild.create_text_channel("sto")
    await played(club, "duel", [ana, boris], places=(1, 2), channel=room)
    if is_gone:
        club.env.backend.delete_channel(room.id)
    await void(boss, "duel")
    await restore(boss)
    voided, restored = club.public(None if is_gone else room)
    assert ("**Gazda** voided" in voided.text, "**Gazda** restored" in restored.text) == (True, True)
    assert all(f"<@{ana.id}> <@{boris.id}>" in shown.content for shown in (voided, restored))


async def test_a_stopped_matchs_deals_can_be_voided_but_not_a_running_ones(club):
    boss, (ana, boris) = manager(club), await club.seat(2, deals="3")
    match_id = club.table().match_id
    deals, _ = results(match_id, [seat(ana), seat(boris)], seeds=(0, 1), guild=club.guild.id, channel=club.channel.id)
    await store(club.database, deals, None)
    assert "No match has finished" in (await boss.command("dimnjak-admin void")).text
    assert "no such finished match" in (await boss.command("dimnjak-admin void", match=match_id)).text
    for friend in ana, boris:
        await friend.command("dimnjak stop")

    async def points():
        return (await ana.command("leaderboard", by="points")).text

    before, question = await points(), await boss.command("dimnjak-admin void")
    assert f"{ana.name}\u00a0**{sum(each.deal.scores[0] for each in deals)}**" in question.text
    await boss.press(question, "Void")
    assert "Nobody is on this list" in await points()
    await restore(boss)
    assert ana.name in await points() == before


async def finish_round(club, evening):
    """At each table, everyone but the first seat resigns."""
    for game in evening.state.playing:
        thread = evening.thread(game.number)
        by_id = {friend.id: friend for friend in evening.friends}
        winner, *others = [by_id[each.user_id] for each in club.table(thread).seats]
        await winner.command("dimnjak hand", channel=thread)
        for friend in others:
            await friend.press(await friend.command("dimnjak leave", channel=thread), "Resign")
    return winner


async def test_a_void_game_scores_nothing_while_its_tournament_runs_and_after_it(club):
    boss, evening = manager(club), Evening(club)
    await evening.start(6, rounds=1)
    match_id = f"{evening.state.games[-1].table_id}-1"
    winner = await finish_round(club, evening)
    scored = f"**{winner.name}** · **24**"
    assert scored in evening.message().text
    await void(boss, match_id)
    assert (scored in evening.message().text, "table 2: an admin has voided" in evening.message().text) == (False, True)
    await restore(boss)
    assert scored in evening.message().text

    await club.wait(31)
    await finish_round(club, evening)
    await club.wait(200)
    scores = "SELECT sum(score) FROM tournament_places"
    assert (club.count("live_tournaments"), await club.database.read(scores)) == (0, [(48,)])
    await void(boss, match_id)
    assert await club.database.read(scores) == [(24,)]


async def test_a_void_final_takes_the_title_with_it(club):
    boss, evening = manager(club), Evening(club)
    await evening.start_final(4)
    match_id = f"{evening.state.games[-1].table_id}-1"
    champion = await finish_round(club, evening)

    async def has_title():
        return "Tournaments: **1 won of 1**" in (await champion.command("dimnjak stats")).text

    await played(club, "earlier", evening.friends)
    assert await has_title()
    question = await boss.command("dimnjak-admin void", match=match_id)
    assert "a void final leaves no champion" in question.text
    await boss.press(question, "Void")
    await club.wait(SOON)
    assert not await has_title()
    assert [shown for shown in club.public() if "no champion, since its final was voided" in shown.text]
    await club.wait(200)
    await restore(boss)
    assert await has_title()

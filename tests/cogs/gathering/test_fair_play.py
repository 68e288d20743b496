"""What trolls, sore losers and admins who play cannot get by the ways in and out of a table."""

import pytest

from cogs.host.entrance import FLOOD_LIMIT
from cogs.table.limits import NEW_TABLES
from engine.actions import Sulundar
from tests.support.decks import ALL_RANKS
from tests.support.evening import Evening
from tests.support.gathering import bar, challenge, finished_duel, is_archived, lobby_of, threads, times_pinged
from tests.support.scenes import play_two_sulundars
from tests.support.solo import play_out
from tests.support.standings import manager


async def test_two_people_whose_commands_are_refused_do_not_keep_other_servers_from_playing(club):
    trolls = [club.friend(), club.friend()]
    await trolls[0].command("dimnjak new")
    await trolls[1].command("dimnjak join")
    await club.wait(10)
    club.bot.limits.new_tables.limit, club.bot.entrance.flood.limit = NEW_TABLES, FLOOD_LIMIT  # the real ones
    for troll in trolls * FLOOD_LIMIT:
        assert (await troll.command("dimnjak new")).ephemeral
    guild = club.env.create_guild("Druga")
    channel = guild.create_text_channel("igre")
    answer = await club.friend(guild=guild).command("dimnjak new", channel=channel)
    assert "too busy" not in answer.text


async def test_where_the_bot_is_not_a_late_ready_does_not_race_a_rival_who_has_gone(club):
    club.channel = club.private_thread()
    friends = ana, boris = await club.seat(2, deck=ALL_RANKS, turn_time="4min")
    board = club.board()
    await club.wait(1)
    for friend in friends * 3:  # They play from their DMs until the board's last token has run out.
        await club.wait(200)
        await friend.move("sulundar", on=friend.dms[0])
    for friend in friends * 2:
        await friend.move("sulundar", on=friend.dms[0])
    await ana.press(ana.dms[0], "Ready")
    await club.wait(11 * 60)
    assert "Paused" in ana.dms[0].text
    await boris.press_stale(board, f"t:{club.table().id}:ready:board")
    await club.wait(60)
    assert (club.table().stage, club.table().awaited) == ("call", (0,))
    await ana.press(ana.dms[0], "I'm back")
    assert (club.table().stage, club.table().awaited) == ("call", (0, 1))


async def test_void_offers_the_channels_last_public_match_and_no_private_solo_game(club):
    admin = manager(club)
    friends = ana, _ = await club.seat(2)
    await play_two_sulundars(club, friends)
    await ana.resign()
    ceca = club.friend("Soloist")
    panel = await ceca.press_stale(club.board(), "solo")
    await play_out(ceca, panel, until=lambda _: club.count("matches") == 2)
    question = (await admin.command("dimnjak-admin void")).text
    assert ana.name in question and "Soloist" not in question


async def test_a_barred_champion_is_off_the_list_of_tournaments(club):
    evening, admin = Evening(club), manager(club)
    await evening.start_final(4)
    await evening.play_round()
    champion = evening.champions()[0]
    await bar(admin, champion)
    assert champion.name not in (await admin.command("dimnjak tournaments")).text


async def test_lifting_a_bar_lets_someone_join_the_tournament_again(club):
    evening, admin = Evening(club), manager(club)
    await evening.sign_up(2)
    ana = evening.friends[0]
    await bar(admin, ana)
    asked = await admin.command("dimnjak-admin unbar", player=ana.member)
    await admin.press(asked, asked.labels[-1])
    await evening.press(ana, "join")
    assert evening.state.number_of(ana.id) in evening.state.present


@pytest.mark.parametrize("place", ["lobby", "tournament"])
async def test_erasing_does_not_lift_a_removal(club, place):
    evening, troll = Evening(club), club.friend("Trol")
    host = evening.organiser
    await host.command("dimnjak new" if place == "lobby" else "dimnjak tournament")
    await troll.press(club.board(), "Join")
    await host.command("dimnjak remove", player=troll.member)
    await troll.press_stale(await troll.command("dimnjak forget"), "forget:erase")
    await troll.press(club.board(), "Join")
    assert "Trol" not in club.board().text


async def test_a_result_in_the_channel_does_not_shield_someone_from_the_organiser(club):
    evening = Evening(club)
    await evening.sign_up(2)
    troll, _ = await club.seat(2, friends=evening.friends)
    await troll.resign()
    answer = await evening.organiser.command("dimnjak remove", player=troll.member)
    assert evening.state.number_of(troll.id) not in evening.state.present, answer.text


async def test_someone_who_has_left_the_server_is_not_seated_in_the_next_round(club):
    evening = Evening(club)
    await evening.start(8)
    kicked = evening.friends[0]
    thread = evening.thread_of(kicked)
    began = club.now
    while any(not seat.took_part for seat in club.table(thread).seats):
        await club.step([f for f in evening.friends if f.id in club.table(thread).people], channel=thread)
    await club.wait(began + 125 - club.now)  # it looks someone up every two minutes at most
    club.guild.remove_member(kicked.member)
    await club.wait(1)
    await kicked.press(kicked.panel(thread), "Refresh")
    await club.wait(1)
    assert club.table(thread).seats[club.table(thread).seat_of(kicked.id)].has_resigned
    await evening.organiser.press(await evening.press(evening.organiser, "organise"), "End the round")
    await club.wait(31)
    assert (evening.state.round, evening.state.game_of(kicked.id)) == (2, None)


async def test_an_admin_who_plays_a_tournament_gains_no_rating_by_barring_or_banning_rivals_and_is_seen(club):
    evening, admin = Evening(club), manager(club)
    await evening.sign_up(3, deals="1")
    await evening.press(admin, "join")
    await evening.press(evening.organiser, "start")
    thread, everyone = evening.thread(1), [*evening.friends, admin]
    for friend in everyone:
        await friend.command("dimnjak hand", channel=thread)
    while sum(isinstance(action, Sulundar) for action in club.table(thread).deal.actions) < 2:
        await club.step(everyone, channel=thread)
    barred, *banned = evening.friends
    await bar(admin, barred)
    assert f"Gazda has barred {barred.name}" in evening.message().text
    for rival in banned:
        club.env.backend.apply_ban(club.guild.id, rival.id, None)
    await club.wait(31)
    assert evening.state.ending
    assert "no winner" in club.board(thread).text
    assert club.count("rating_changes") == 0


async def test_one_person_is_challenged_by_another_three_times_an_hour(club):
    ana, boris = club.friend(), club.friend()
    for _ in range(4):
        answer = await challenge(ana, boris)
        await ana.command("dimnjak stop")
    assert "several times" in answer.text
    assert times_pinged(club, boris) == 3


async def test_opening_a_rematch_again_and_again_pings_a_rival_three_times_an_hour(club):
    ana, boris = await finished_duel(club)
    result = club.board()

    async def open_and_leave():
        await ana.press(result, "Rematch")
        await ana.press(club.board(), "Leave")
        await club.wait(15)  # or the limit on opening tables would stop her first

    for _ in range(5):
        await open_and_leave()
    assert times_pinged(club, boris) == 3
    assert "several times" in (await challenge(ana, boris)).text  # One limit covers every kind of invitation.
    await club.wait(3600)
    await open_and_leave()
    assert times_pinged(club, boris) == 4


async def test_an_invitation_that_is_taken_up_does_not_count_against_the_limit(club):
    ana, boris = club.friend(), club.friend()
    for _ in range(5):
        await challenge(ana, boris)
        await boris.command("dimnjak join")
        await ana.command("dimnjak stop")
    assert times_pinged(club, boris) == 5


async def test_one_person_opens_four_threads_an_hour(club):
    await lobby_of(club, 1, turn_time="24h")
    troll = club.friend()
    for _ in range(4):
        await troll.command("dimnjak new")
        await troll.command("dimnjak leave", channel=threads(club)[-1])
    assert "4 threads an hour" in (await troll.command("dimnjak new")).text
    assert [is_archived(club, thread) for thread in threads(club)] == [True] * 4
    assert "in a thread" in (await club.friend().command("dimnjak new")).text
    await club.wait(3601)
    assert "in a thread" in (await troll.command("dimnjak new")).text

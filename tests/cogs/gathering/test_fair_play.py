"""What trolls, sore losers and admins who play cannot get by the ways in and out of a table."""

import discord
import pytest
from engine.live.registry import NEW_TABLES

from cogs.host.entrance import FLOOD_LIMIT
from engine.actions import Sulundar
from tests.support.evening import Evening
from tests.support.gathering import challenge, times_pinged
from tests.support.scenes import play_two_sulundars
from tests.support.solo import play_out
from tests.support.standings import manager


async def bar(admin, friend):
    await admin.press(await admin.command("dimnjak-admin bar", player=friend.member), "Bar")


async def test_two_people_whose_commands_are_refused_do_not_keep_other_servers_from_playing(club):
    trolls = [club.friend(), club.friend()]
    await trolls[0].command("dimnjak new")
    await trolls[1].command("dimnjak join")
    await club.wait(10)
    club.bot.tables.new_tables.limit, club.bot.entrance.flood.limit = NEW_TABLES, FLOOD_LIMIT  # the real ones
    for troll in trolls * FLOOD_LIMIT:
        assert (await troll.command("dimnjak new")).ephemeral
    guild = club.env.create_guild("Druga")
    channel = guild.create_text_channel("igre")
    answer = await club.friend(guild=guild).command("dimnjak new", channel=channel)
    assert "too busy" not in answer.text


async def test_where_the_bot_is_not_a_late_ready_does_not_race_a_rival_who_has_gone(club):
    friends = ana, boris = await club.seat(2)
    club.bot.delivery.by_channel[club.channel.id].shut_out()  # as under a user install
    began = club.now
    while club.table().stage != "call":  # both play from their DMs
        await club.step(friends)
        if club.now - began <= 900 and club.table().stage == "play" and club.table().clock.deadline - club.now > 55:
            await club.wait(55)
    assert club.now - began > 900
    await ana.press(ana.panel(), "Ready")
    await club.wait(7 * 3600)
    await boris.press_stale(club.board(), f"t:{club.table().id}:ready:board")
    await club.wait(60)
    assert (club.table().stage, club.table().awaited) == ("call", (0, 1))
    for friend in friends:
        await friend.press(friend.dms[0], "Race alone")
        assert club.table().seat_of(friend.id) in club.table().runs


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
    await evening.start(4)
    await evening.play_round()
    champion = next(f for f in evening.friends if f"{f.name} is the champion" in evening.message().text)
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
    while any(player.unseen for player in club.table(thread).seats):
        await club.step([f for f in evening.friends if f.id in club.table(thread).people], channel=thread)
    await club.wait(began + 125 - club.now)  # it looks someone up every two minutes at most
    club.guild.remove_member(kicked.member)
    await club.wait(1)
    await kicked.press(kicked.panel(thread), "Refresh")
    await club.wait(1)
    assert club.table(thread).seats[club.table(thread).seat_of(kicked.id)].resigned
    await evening.organiser.press(await evening.press(evening.organiser, "organise"), "End the round")
    await club.wait(31)
    assert (evening.state.round, evening.state.game_of(kicked.id)) == (2, None)


async def test_an_admin_who_plays_a_tournament_cannot_bar_rivals_and_gains_no_rating_by_banning_them(club):
    evening, admin = Evening(club), manager(club)
    await evening.sign_up(3, deals="1")
    await evening.press(admin, "join")
    await evening.press(evening.organiser, "start")
    thread, everyone = evening.thread(1), [*evening.friends, admin]
    while (table := club.table(thread)) and (
        sum(isinstance(a, Sulundar) for a in table.deal.actions) < 2 or any(p.unseen for p in table.seats)
    ):
        await club.step(everyone, channel=thread)
    assert "running tournament" in (await admin.command("dimnjak-admin bar", player=evening.friends[0].member)).text
    for rival in evening.friends:
        club.env.backend.apply_ban(club.guild.id, rival.id, None)
    await club.wait(1)
    assert evening.state.ending
    assert club.count("rating_changes") == 0


@pytest.mark.parametrize(("is_behind", "rated"), [(True, 1), (False, 0)])
async def test_leaving_the_server_voids_a_duel_against_a_moderator_only_for_one_who_is_not_behind(
    club, is_behind, rated
):
    friends = await club.seat(2, friends=[manager(club), club.friend()], deck="3H 4H 5H 6H", turn_time="24h")
    if is_behind:
        await friends[0].command("sulundar")
    await club.wait(125)  # it looks someone up every two minutes at most
    club.guild.remove_member(friends[1].member)  # the bot sees a leave and a kick alike
    await friends[1].press(friends[1].panel(), "Refresh")
    await club.wait(1)
    assert (club.table().stage, club.count("matches")) == ("result", rated)
    assert [change.seat for change in club.table().ratings] == [1] * rated


async def test_one_person_is_challenged_by_another_three_times_an_hour(club):
    ana, boris = club.friend(), club.friend()
    for _ in range(4):
        answer = await challenge(ana, boris)
        await ana.command("dimnjak stop")
    assert "several times" in answer.text
    assert times_pinged(club, boris) == 3


async def test_an_organisers_removal_costs_the_cheat_although_a_moderator_sits_at_the_table(club):
    evening = Evening(club)
    mod = club.friend("Mod", roles=[club.guild.create_role("M", permissions=discord.Permissions(kick_members=True))])
    await evening.sign_up(3, deals="1")
    await evening.press(mod, "join")
    await evening.press(evening.organiser, "start")
    thread, everyone = evening.thread(1), [*evening.friends, mod]
    while any(p.unseen for p in club.table(thread).seats):
        await club.step(everyone, channel=thread)
    cheat = evening.friends[0]
    await evening.organiser.command("dimnjak remove", player=cheat.member)
    await club.wait(1)
    player = club.table(thread).seats[club.table(thread).seat_of(cheat.id)]
    assert (player.resigned, player.unrated) == (True, False)

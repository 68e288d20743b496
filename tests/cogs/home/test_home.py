"""What Home shows to whom, and how few taps it takes from there."""

import discord

from cogs.home.screens import MOST_TABLES
from data.store.league.seasons import close_season
from tests.support import daily, strategy
from tests.support.evening import Evening
from tests.support.gathering import bar
from tests.support.history import person
from tests.support.solo import welcome
from tests.support.standings import manager, played
from tests.support.vocabulary import foreign_words

HOUR = 3600


def taps(club):
    return club.requests("POST", "/interactions/*")


async def slow_game(club, name, *friends):
    """The first of the friends is on turn. Returns the channel."""
    channel = club.guild.create_text_channel(name)
    await club.seat(
        0, friends=friends, channel=channel, by="commands", deck="2H 5S 9D KC 3C 6D 10H QS", turn_time="24h"
    )
    return channel


def places_on(shown, *channels):
    """Those of the channels that it names, from top to bottom."""
    named = [channel for channel in channels if f"<#{channel.id}>" in shown.text]
    return sorted(named, key=lambda channel: shown.text.index(f"<#{channel.id}>"))


async def test_from_the_welcome_a_lobby_with_friends_takes_two_taps(club):
    hello = await club.move_to_new_server()
    ana, boris = club.friend(), club.friend()
    home = await ana.press(hello, "Home")
    lobby = await ana.press(home, "Play with friends")
    assert (taps(club), home.ephemeral, lobby.ephemeral) == (2, True, False)

    assert "You have a seat" in (await ana.press(home, "Play with friends")).text
    assert len(club.bot.tables.by_id) == 1
    await boris.press(lobby, "Join")
    await ana.press(lobby, "Start")
    assert [seat.name for seat in club.table().seats] == ["Ana", "Boris"] and "My cards" in lobby.labels


async def test_the_move_in_the_last_of_five_waiting_games_takes_two_more_taps_and_in_the_first_one(club):
    ana, boris = club.friend(), club.friend()
    channels = []
    for number in range(5):
        channels.append(await slow_game(club, f"sto-{number}", ana, boris))
        await club.wait(60)
    home = await ana.command("dimnjak home")
    assert places_on(home, *channels) == channels[:3]

    before = taps(club)
    await ana.press(await ana.press(home, "Play"), "Dalje")
    assert (taps(club) - before, len(club.table(channels[0]).deal.actions)) == (1 + 1, 1)

    before = taps(club)
    await ana.press(home, "All 5 tables")
    assert places_on(home, *channels) == [*channels[1:], channels[0]]
    panel = await ana.click(home, home.buttons[3]["custom_id"])
    centre, hand = strategy.centre_and_hand(panel.buttons)
    await ana.move("swap", (hand[0], centre[0]), on=panel)
    assert (taps(club) - before, len(club.table(channels[4]).deal.actions)) == (2 + 2, 1)


async def test_games_say_whose_move_it_is_and_people_who_wait_come_before_the_computer(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    theirs, hers = await slow_game(club, "prvi", boris, ana), await slow_game(club, "drugi", ana, boris, ceca)
    await ana.dm_command("dimnjak new")
    for home in await ana.command("dimnjak home"), await welcome(club, ana):
        lines = home.text.splitlines()[1:7]
        assert lines[0].startswith("👉 **Your turn** · ⏳") and lines[1] == f"-# <#{hers.id}> · against Boris, Ceca"
        assert lines[2] == "👉 **Your turn**" and lines[3].startswith("-# Private game · against 🤖")
        assert lines[4:] == ["Waiting for Boris", f"-# <#{theirs.id}> · against Boris"]
        assert home.labels[:3] == ["Play", "Play", "Open"] and "Learn" not in home.labels


async def test_a_lobby_is_joined_from_home_and_a_stale_join_is_refused(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    thread = club.thread()
    await ana.command("dimnjak new", channel=thread)
    home, stale = await boris.command("dimnjak home"), await ceca.command("dimnjak home")
    assert f"A table is open\n-# <#{thread.id}> · Ana" in home.text
    join = home.id_of("Join")
    for _ in range(2):
        await boris.press_stale(home, join)
        assert "You have a seat" in home.text and "Join" not in home.labels
    await club.start(ana, channel=thread, by="commands")
    assert "no longer join" in (await ceca.press(stale, "Join")).text
    assert club.table(thread).people == {ana.id, boris.id}


async def test_nothing_shows_of_channels_that_the_reader_cannot_see(club):
    boss, ana = manager(club), club.friend()
    unseen = {ana.member: discord.PermissionOverwrite(view_channel=False)}
    hidden, night = (club.guild.create_text_channel(name, overwrites=unseen) for name in ("tajni", "veče"))
    private = club.private_thread()
    await boss.command("dimnjak tournament", channel=night)
    for channel in hidden, hidden, private:  # The second opens in a thread of the first.
        await boss.command("dimnjak new", channel=channel)
    other = club.env.create_guild("Druga")
    await club.friend(guild=other).command("dimnjak new", channel=other.create_text_channel("tuđi"))
    assert len(club.bot.tables.by_id) == 4

    seen = await club.friend().command("dimnjak home")
    assert seen.labels.count("Join") == 2 and places_on(seen, hidden, night, private) == [hidden, night]
    home = await ana.command("dimnjak home")
    assert "<#" not in home.text and "Gazda" not in home.text and "Game night" not in home.text
    assert "Join" not in home.labels
    assert "no longer join" in (await ana.press_stale(home, seen.id_of("Join"))).text
    assert "Join" in (await ana.command("dimnjak home", channel=private)).labels


async def test_no_lobby_is_offered_to_someone_who_could_not_sit_down(club):
    ana, boris = club.friend(), club.friend()
    await ana.command("dimnjak new")
    await boris.command("dimnjak join")
    await ana.command("dimnjak remove", player=boris.member)
    assert "Join" not in (await boris.command("dimnjak home")).labels


async def test_play_with_friends_is_off_in_the_dm_and_where_they_may_not_write(club):
    ana = club.friend()
    read_only = {ana.member: discord.PermissionOverwrite(send_messages=False)}
    rules = club.guild.create_text_channel("pravila", overwrites=read_only)
    await club.friend().member.send(rules, f"<@{club.env.bot.user.id}>")
    for home in await ana.press(club.public(rules)[0], "Home"), await welcome(club, ana):
        assert "Play with friends" not in home.labels and "where you can all write" in home.text
        assert "where you can all write" in (await ana.press_stale(home, home.id_of("Play with friends"))).text
    assert not club.bot.tables.by_id


async def test_home_in_the_dm_offers_a_language_until_one_is_chosen(club):
    ana = club.friend()
    home = await welcome(club, ana)
    await ana.press(home, "Српски")
    assert not foreign_words(home, "sr-Cyrl", []) and "English" not in home.labels


async def test_the_puzzles_line_follows_the_attempt_and_the_streak(club):
    await daily.begin(club)
    ana = club.friend()
    home = await ana.command("dimnjak home")
    assert "puzzle is waiting" in home.text and "🔥" not in home.text
    await daily.solve(ana, await ana.press(home, "Daily puzzle"))
    assert "Puzzle solved · 🔥\u00a01 day" in (await ana.command("dimnjak home")).text
    await club.restart(24 * HOUR)
    assert "puzzle is waiting · 🔥\u00a01 day" in (await ana.command("dimnjak home")).text


async def test_the_rank_and_the_matches_needed_are_the_leaderboards(club):
    ana = club.friend()
    for number in range(5):
        await played(club, f"others-{number}", [person(1), person(2)], places=(1, 2))
    assert "5 more matches" in (await ana.command("dimnjak home")).text
    for number in range(4):
        await played(club, f"hers-{number}", [person(1), ana], places=(1, 2))
    home = await ana.command("dimnjak home")
    unranked = (await ana.press(home, "Leaderboard")).text.partition("Not ranked yet")[2]
    assert "Season 1: 1 more match to qualify" in home.text
    assert "**Ana** (you)" in unranked and "1 more match to qualify" in unranked
    await played(club, "fifth", [ana, person(1)], places=(1, 2))
    assert "Season 1: rank 2" in (await ana.command("dimnjak home")).text
    assert "2\\. **Ana** (you)" in (await ana.press(home, "Leaderboard")).text
    await close_season(club.database, club.guild.id, 1, club.now)
    assert "Season 2: 5 more matches" in (await ana.command("dimnjak home")).text


async def test_someone_who_was_kicked_cannot_play_on_from_home_in_another_server(club):
    ana, boris = club.friend(), club.friend()
    channel = await slow_game(club, "spori", ana, boris, club.friend())
    other = club.env.create_guild("Druga")
    elsewhere = other.create_text_channel("opšte")
    club.env.backend.remove_member(club.guild.id, ana.id)
    ana.member = other.add_member(ana.member.user)
    await ana.press(await ana.command("dimnjak home", channel=elsewhere), "Play")
    await club.wait(1)
    assert club.table(channel).seats[0].has_resigned


async def test_a_slow_tournament_that_goes_on_for_weeks_does_not_hide_the_next_night(club):
    evening, friday = Evening(club), club.guild.create_text_channel("petak")
    await evening.start(2, turn_time="24h")
    ana = club.friend()
    assert "Game night: under way" in (await ana.command("dimnjak home")).text
    await evening.organiser.command("dimnjak tournament", channel=friday, starts="in 1 hour")
    assert places_on(await ana.command("dimnjak home"), club.channel, friday) == [friday]


async def test_the_night_that_waits_for_the_reader_to_check_in_comes_first(club):
    evening, sooner = Evening(club), club.guild.create_text_channel("ranije")
    await evening.sign_up(1, starts="in 20 min")
    await evening.organiser.command("dimnjak tournament", channel=sooner, starts="in 15 min")
    await club.wait(11 * 60)
    assert "press **I'm here**" in (await evening.friends[0].command("dimnjak home")).text
    assert places_on(await club.friend().command("dimnjak home"), club.channel, sooner) == [sooner]


async def test_someone_who_is_barred_is_promised_no_table_no_night_and_no_rank(club):
    boss, ana = manager(club), club.friend()
    await boss.command("dimnjak tournament")
    await bar(boss, ana)
    home = await ana.command("dimnjak home")
    assert ("Game night" in home.text, "to qualify" in home.text) == (False, False)
    assert "Play with friends" not in home.labels and "barred" in home.text


async def test_the_list_of_all_tables_says_how_many_it_has_no_room_for(club):
    for number in range(MOST_TABLES + 2):
        await club.friend(f"P{number}").command("dimnjak new", channel=club.guild.create_text_channel(f"sto-{number}"))
    ana = club.friend("Gost")
    shown = await ana.press(await ana.command("dimnjak home"), "All 14 tables")
    assert (shown.labels.count("Join"), "and 2 more" in shown.text) == (MOST_TABLES, True)

"""Screens away from a table follow their one reader's settings too."""

import re

import pytest

from data.language.voice import Voice
from tests.support import strategy
from tests.support.evening import Evening
from tests.support.solo import play_out
from tests.support.vocabulary import foreign_words

NAMES = ["Ana", "Boris", "Ceca", "CSV"]


async def by_wins(friend, shown):
    return await friend.choose(shown, "wins", next(part["custom_id"] for part in shown.parts if part["type"] == 3))


async def test_a_tournament_answers_each_person_in_their_own_language(club):
    evening = Evening(club)
    await evening.start(6, rounds=2)
    ana, boss, names = evening.friends[0], evening.organiser, [friend.name for friend in club.friends]
    for friend in ana, boss:
        await friend.command("dimnjak me", language="sr-Cyrl")
    for friend, verb in (ana, "mine"), (ana, "all"), (ana, "leave"), (ana, "join"), (boss, "organise"):
        shown = await evening.press(friend, verb)
        assert shown.ephemeral and not foreign_words(shown, "sr-Cyrl", names)
    await boss.press(shown, Voice("sr-Cyrl")("tournament.button.cancel"))
    assert not foreign_words(shown, "sr-Cyrl", names) and not foreign_words(evening.message(), "en", names)


async def test_a_private_leaderboard_is_in_the_readers_language(club):
    ana, boris = friends = await club.seat(2)
    await club.play_until("result", friends)
    await ana.command("dimnjak me", language="sr-Cyrl")
    public = await boris.command("leaderboard")
    private = await by_wins(ana, public)
    assert private.ephemeral and not foreign_words(private, "sr-Cyrl", NAMES)
    for custom_id in ("standings:csv:wins:season:0", "standings:champions:rating:season"):
        shown = await ana.press_stale(private, custom_id)
        assert not foreign_words(shown or club.messages(club.channel.id, ana)[-1], "sr-Cyrl", NAMES)
    own = await ana.command("leaderboard")
    await by_wins(ana, own)
    assert not own.ephemeral and not foreign_words(own, "en", NAMES)


async def test_stats_in_the_bots_dm_are_in_the_readers_language(club):
    ana = club.friend()
    await play_out(ana, await ana.dm_command("dimnjak new"))
    await ana.dm_command("dimnjak me", language="sr-Cyrl")
    assert not foreign_words(await ana.dm_command("dimnjak stats"), "sr-Cyrl", NAMES)


async def test_a_solo_game_that_waits_elsewhere_does_not_change_a_servers_language(club):
    ana = club.friend()
    await club.servers.change(club.guild.id, language="sr")
    await ana.dm_command("dimnjak new")
    assert (await ana.command("dimnjak rules")).text.startswith(Voice("sr")("rules.turn"))


async def test_a_refusal_names_cards_in_words(club):
    ana, _ = await club.seat(2, deck="2H 3H 4H 9S 5C 6C 7C KD")
    await ana.press(await ana.command("dimnjak me"), "Show cards as words")
    refusal = await ana.command("swap", give="AS", take="AD")
    assert "ace of" in refusal.text.lower() and not re.search("[♠♥♦♣]", refusal.text)


async def test_a_pick_that_a_rival_took_is_named_in_words(club):
    ana, boris, *_ = friends = await club.seat(5)
    await ana.press(await ana.command("dimnjak me"), "Show cards as words")
    await club.play_until("race", friends)
    cards, panel = strategy.next_grab(club.pool()), ana.dms[-1]
    await ana.press(panel, cards[0])
    await boris.grab(cards)
    await ana.press(panel, strategy.pool_of(panel.buttons)[0])
    assert "~~" in panel.text and not re.search("[♠♥♦♣]", panel.text)


@pytest.mark.parametrize("by_dm", [True, False])
async def test_joining_says_where_the_cards_will_be(club, by_dm):
    ana, boris = club.friend(), club.friend()
    if not by_dm:
        await boris.press(await boris.command("dimnjak me"), "Only in the channel")
    await ana.command("dimnjak new")
    assert ("by DM" if by_dm else "My cards") in (await boris.command("dimnjak join")).text


@pytest.mark.parametrize("language", ["en", "sr-Cyrl"])
async def test_six_seats_with_long_names_and_words_fit_a_panel(club, language):
    friends = [club.friend(f"{number}_*" + "_|" * 14) for number in range(6)]
    say = Voice(language)
    await friends[0].press(await friends[0].command("dimnjak me", language=language), say("me.cards_as_words.turn_on"))
    await club.seat(6, friends=friends, deals="2")
    await club.play_until("race", friends)
    assert len(strategy.pool_of(friends[0].dms[-1].buttons)) == 28
    await club.play_until("break", friends)
    assert say("button.review") in friends[0].dms[-1].labels

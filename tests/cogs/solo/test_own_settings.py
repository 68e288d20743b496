"""`/dimnjak me`, and a table whose players read different languages."""

import json
import re

import pytest

from data.language.names import card_name
from data.language.voice import Voice, languages
from engine.cards import DECK
from tests.support import strategy
from tests.support.solo import play_out, step
from tests.support.standings import attached
from tests.support.vocabulary import foreign_words


@pytest.mark.parametrize("by", ["buttons", "commands"])
async def test_a_whole_game_in_three_languages(club, by):
    friends = [club.friend() for _ in range(3)]
    reads = dict(zip(friends, ("en", "sr", "sr-Cyrl"), strict=True))
    names, seen = [*(friend.name for friend in friends), "English", "Српски"], set()
    await friends[0].command("dimnjak me", language="en")
    await friends[2].command("dimnjak me", language="sr-Cyrl")
    await friends[0].command("dimnjak new", deals="2")
    await friends[0].press(club.board(), "Srpski")  # which the second follows, having chosen nothing
    await friends[1].command("dimnjak join")
    await friends[2].command("dimnjak join")
    await friends[0].command("dimnjak start")

    def check():
        for shown in club.public():
            assert not foreign_words(shown, "sr", names), shown.text
        for friend, language in reads.items():
            for shown in friend.dms + club.messages(club.channel.id, friend)[1:]:
                assert not foreign_words(shown, language, names), shown.text
        seen.add(club.table().stage)

    for friend in friends:
        await friend.command("sulundar")  # most likely refused
        await friend.command("dimnjak rules") if friend is friends[1] else await friend.command("dimnjak leave")
    await club.wait(30)  # for a ping
    while club.table().stage != "result":
        check()
        await club.step(friends, by=by)
    check()
    assert seen >= {"play", "call", "countdown", "race", "break", "result"}
    assert foreign_words(friends[0].dms[-1], "sr", names) and foreign_words(friends[1].dms[-1], "sr-Cyrl", names)


async def test_the_language_is_one_tap_from_how_to_play_and_changes_the_panel_at_once(club):
    ana, boris = await club.seat(2)
    rules = await ana.press(club.board(), "How to play")
    await ana.press(rules, "Srpski")
    assert rules.text.startswith(Voice("sr")("rules.turn"))
    assert Voice("sr")("panel.goal") in ana.panel().text and Voice("en")("panel.goal") in boris.panel().text
    await club.restart()
    me = await ana.command("dimnjak me")
    assert Voice("sr")("me.title") in me.text
    await ana.choose(me, "table")
    assert "Your settings" in me.text and club.count("preferences") == 0


async def test_what_everyone_sees_stays_in_the_servers_language(club):
    ana, boris = await club.seat(2)
    await club.play_until("result", [ana, boris])
    await ana.command("dimnjak me", language="sr-Cyrl")
    for command in ("leaderboard", "dimnjak stats"):
        shown = await ana.command(command)
        assert not shown.ephemeral and not foreign_words(shown, "en", ["Ana", "Boris"])


@pytest.mark.parametrize("language", languages())
async def test_cards_as_words_through_a_whole_game(club, language):
    ana, say = club.friend(), Voice(language)
    await ana.press(await ana.command("dimnjak me", language=language), say("me.cards_as_words.turn_on"))
    game = await ana.dm_command("dimnjak new")
    _, hand = strategy.centre_and_hand(game.buttons)
    name = next(button["label"] for button in game.buttons if button["custom_id"] == game.id_of(hand[0]))
    assert name in game.text
    await ana.press(game, hand[0])
    assert say("card.picked", card=name) in game.labels

    def is_readable(table):
        assert not re.search(r"<:card_|[♠♥♦♣]", game.text)
        assert all(button.get("label") or button.get("disabled") for button in game.buttons)
        return table is None

    await play_out(ana, game, is_readable)
    cards_by_line = [sum(card_name(say, card) in line for card in DECK) for line in game.text.splitlines()]
    assert (max(cards_by_line), cards_by_line.count(4) > 6) == (4, True)  # one combination to a line


async def test_hands_only_in_the_channel(club):
    ana, boris = club.friend(), club.friend()
    await ana.press(await ana.command("dimnjak me"), "Only in the channel")
    await club.seat(2, friends=[ana, boris])
    assert "My cards" in club.board().text and "cannot DM" not in club.board().text
    await ana.press(club.board(), "My cards")
    await club.play_until("result", [ana, boris])
    assert (len(ana.dms), len(boris.dms)) == (0, 1)


async def test_without_pings_the_clock_runs_and_only_misses_are_told(club):
    ana, boris = club.friend(), club.friend()
    await ana.press(await ana.command("dimnjak me"), "Turn pings off")
    await club.seat(2, friends=[ana, boris])
    pings = set()
    while club.table().seats[0].is_present:
        await step(boris, boris.panel()) if club.table().awaited != (0,) else await club.wait(10)
        pings |= {shown.content for shown in club.public() if f"<@{ana.id}>" in shown.content}
    assert len(pings) == 3
    assert all("your time ran out" in ping or "missed three turns" in ping for ping in pings)


async def test_settings_are_exported_and_erased(club):
    ana = club.friend()
    await ana.press(await ana.command("dimnjak me", language="sr"), Voice("sr")("me.pings.turn_off"))
    offer = await ana.command("dimnjak forget")
    settings = json.loads(await attached(await ana.press(offer, offer.labels[0])))["settings"]
    assert settings == {"language": "sr", "cards_as_words": False, "hands_by_dm": True, "pings": False}
    await ana.press_stale(offer, "forget:erase")
    assert club.count("preferences") == 0
    assert "Your settings" in (await ana.command("dimnjak me")).text

import re
from itertools import permutations

import pytest

from cogs.transport.parts import Style
from data.language.voice import Voice
from engine import tutorial
from engine.cards import DECK
from engine.combinations import combinations_in
from engine.tutorial import STEPS, Lesson, Position
from tests.support.club import open_club

TAPS = 17


def coach(shown):
    return next(part["content"] for part in shown.parts if part["type"] == 10)


def card_on(button):
    return button.get("emoji", {}).get("name", "").removeprefix("card_")


def pressable(shown):
    return [button for button in shown.buttons if not button.get("disabled")]


def asked(shown):
    """The buttons that the coach's words ask for and that can be pressed now."""
    words = coach(shown)
    order = re.search("👉 (.*)", words)[1]
    unpicked = [button for button in pressable(shown) if button["style"] != Style.PRIMARY]
    named = [button for button in pressable(shown) if f"**{button.get('label')}**" in order]
    if named or "card_" in order:
        return named or [button for button in unpicked if f":card_{card_on(button)}:" in order]
    cards = [button for button in unpicked if card_on(button)]
    if run := re.search(r"\*\*(\d{4})", words):
        in_hand = shown.text.partition("✋")[2]
        return [button for button in cards if card_on(button)[0] in run[1] and f"_{card_on(button)}:" not in in_hand]
    return cards


def is_over(shown):
    return "/dimnjak new" in shown.text


async def press(friend, shown, button):
    answer = await friend.press_stale(shown, button["custom_id"])
    assert answer is None or answer.id == shown.id


async def begin(friend, language="en", *, in_dm=False):
    shown = await (friend.dm_command if in_dm else friend.command)("dimnjak rules")
    await friend.press(shown, Voice(language)("button.tutorial"))
    return shown


async def follow(friend, shown, *, until=is_over, choice=0):
    """Returns the text of each screen that was pressed."""
    seen = []
    while not until(shown):
        seen.append(shown.text)
        assert len(seen) <= TAPS
        await press(friend, shown, asked(shown)[choice])
    return seen


@pytest.mark.parametrize("language", ["en", "sr", "sr-Cyrl"])
@pytest.mark.parametrize(("choice", "in_dm"), [(0, False), (-1, True)])
async def test_doing_as_told_teaches_the_whole_game(tmp_path, language, choice, in_dm):
    async with open_club(tmp_path, language=language) as club:
        ana, say = club.friend(), Voice(language)
        shown = await begin(ana, language, in_dm=in_dm)
        seen = await follow(ana, shown, choice=choice)
        story = "\n".join([*seen, shown.text])
        assert len(seen) == TAPS
        for scored in (f"+1 ({say('kind.suit')})", f"+2 ({say('kind.rank')})", f"+2 ({say('kind.run')})"):
            assert scored in story
        for event in ("exchanged", "grabacbegan.empty", "ended.bare"):
            assert say(f"event.{event}") in story
        assert "<t:" not in story
        assert "💡" not in story
        assert shown.labels[0] == say("button.play_now")
        assert shown._message.is_ephemeral
        assert not club.public()
        assert not club.bot.tables.by_id


async def test_green_marks_what_is_asked_and_any_other_press_is_only_nudged(club):
    ana = club.friend()
    shown = await begin(ana)
    while "Ready" not in shown.labels:
        wanted, buttons = asked(shown), shown.buttons
        assert [button for button in buttons if button["style"] == Style.GO] == wanted
        for button in pressable(shown):
            if button not in wanted and button["style"] != Style.PRIMARY:
                await press(ana, shown, button)
                assert "press what is green" in coach(shown)
                assert shown.buttons == buttons
        await press(ana, shown, wanted[0])
        assert "💡" not in shown.text


async def test_a_second_tap_puts_a_card_back(club):
    ana = club.friend()
    shown = await begin(ana)
    before = shown.parts
    await ana.press(shown, "KC")
    assert shown.parts != before
    await ana.press(shown, "KC")
    assert shown.parts == before


async def test_a_wrong_grab_is_explained_and_tried_again(club):
    ana = club.friend()
    shown = await begin(ana)
    await follow(ana, shown, until=lambda shown: "Clear" in shown.labels)
    for card in ("2S", "2H", "2C", "5S"):
        await ana.press(shown, card)
    assert "In a real game you would be out" in coach(shown)
    await ana.press(shown, "KH")
    await ana.press(shown, "Clear")
    assert len(await follow(ana, shown)) == 4


async def test_double_taps_and_restarts_lose_nothing(club):
    ana = club.friend()
    shown = await begin(ana)
    opening = shown.parts
    for tap in range(TAPS):
        button = asked(shown)[0]
        await press(ana, shown, button)
        once = shown.parts
        if tap in (0, 12, 14):  # in the middle of a swap, and after the remont
            await club.restart()
        await press(ana, shown, button)
        assert shown.parts == once
    assert is_over(shown)
    await ana.press(shown, "Once more")
    assert shown.parts == opening


async def test_it_leaves_a_table_alone_and_speaks_its_language(club):
    ana = club.friend()
    await ana.command("dimnjak new")
    await ana.press(club.board(), "Srpski")
    table = club.table()
    shown = await ana.press(club.board(), "Kako se igra")
    await ana.press(shown, "Probaj: nauči za minut")
    await follow(ana, shown)
    assert "To je cela igra" in shown.text
    assert club.table() == table


def test_the_deck_is_whole():
    assert sorted(tutorial.DECK) == sorted(DECK)


def test_any_remont_leaves_one_combination_to_grab():
    remont = [step.verb for step in STEPS].index("remont")
    for buried in permutations(Lesson(Position(remont), "Ana", "en").view.deal.centre, 2):
        deal = Lesson(Position(len(STEPS) - 1, buried=buried), "Ana", "en").view.deal
        assert list(combinations_in(deal.pool, deal.rules.ace)) == [STEPS[-1].cards]

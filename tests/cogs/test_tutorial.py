from itertools import permutations

import pytest

from cogs.transport.parts import Style
from data.language.voice import Voice
from engine import tutorial
from engine.cards import DECK
from engine.combinations import combinations_in
from engine.tutorial import STEPS, Lesson, Position
from tests.support.club import open_club
from tests.support.tutorial import TAPS, asked, begin, coach, follow, is_over, press, pressable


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
    await follow(ana, shown, until=lambda shown: "Grab" in shown.labels)
    for card in ("2S", "2H", "2C", "5S"):
        await ana.press(shown, card)
    assert "💡" not in coach(shown)
    await ana.press(shown, "Grab")
    assert "In a real game you would be out" in coach(shown)
    await ana.press(shown, "KH")
    await ana.press(shown, "Grab")
    assert ("💡" in shown.text, "✋" in shown.text) == (False, False)
    assert len(await follow(ana, shown)) == 5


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

"""A wrong grab in the report, and mistakes as questions."""

import re
from itertools import count
from random import Random

import pytest

from engine.actions import Give, Grab, Odzacar
from engine.combinations import best_in, points_of
from engine.play import apply
from engine.record import record_of
from engine.report.verdicts import assess
from tests.support.chances import raced
from tests.support.history import person
from tests.support.review import archived, moves_offered
from tests.support.students import studied


def with_a_wrong_grab(seats, name):
    """Seat 0 plays carelessly, and then opens Grabac with four cards that are no combination."""
    deal = next(state for state in studied("careless", seats, name) if state.turn is None)
    guesses = (tuple(Random(seed).sample(deal.pool, 4)) for seed in count())
    wrong = next(cards for cards in guesses if not points_of(cards, "both"))
    *_, end = raced(apply(deal, Grab(0, wrong)), dict.fromkeys(range(1, seats), "normal"), 0)
    return deal.pool, wrong, end


async def report_on(club, deal, friend):
    await archived(club, "0a1b2c3d4e5f-12", [friend, *map(person, range(1, deal.seats))], deal)
    return await friend.command("dimnjak replay")


async def tap(friend, shown, *cards):
    for card in cards:
        (button,) = (each for each in shown.buttons if each["custom_id"].endswith(f":card:{card}"))
        await friend.click(shown, button["custom_id"])


async def test_a_wrong_grab_that_lost_the_lead_comes_first_and_can_be_tried_again(club):
    pool, wrong, deal = with_a_wrong_grab(2, "15")
    ana = club.friend()
    shown = await report_on(club, deal, ana)
    assert shown.text.splitlines()[1].startswith("A wrong grab decides it: Ana drops out of Grabac at 9–7")
    assert f"❌ **{moves_offered(shown)[0]} · Wrong grab**" in shown.text
    await ana.press(shown, "Try again")
    await tap(ana, shown, *wrong[:3])
    await ana.press(shown, "Grab")
    await tap(ana, shown, *best_in(pool, "both"))
    await ana.press(shown, "Grab")
    assert "✅" in shown.text
    assert "not all of one suit" in shown.text


async def test_each_mistake_is_asked_on_a_panel_and_answered_and_nothing_is_stored(club):
    _, _, deal = with_a_wrong_grab(2, "15")
    ana = club.friend()
    _, missed, *later = assess(record_of(deal, ["", ""]), 0).mistakes
    shown = await report_on(club, deal, ana)
    changes = await club.database.transact(lambda db: db.total_changes)

    await ana.press(shown, moves_offered(shown)[1])
    await ana.press(shown, "Dalje")
    assert ("❌" in shown.text, "it scores nothing" in shown.text) == (True, True)
    await ana.press(shown, "Back to the report")
    await ana.press(shown, "Try again")
    await ana.press(shown, "Show the answer")
    await ana.press(shown, "Next mistake")
    await tap(ana, shown, missed.reason.move.take, missed.reason.move.give)
    assert "✅ That is the better move." in shown.text
    for mistake in later:
        await ana.press(shown, "Next mistake")
        assert f"Move {mistake.action + 1} ·" in shown.text
        await ana.press(shown, "Show the answer")
    assert "That was the last mistake." in shown.text
    assert await club.database.transact(lambda db: db.total_changes) == changes


@pytest.mark.parametrize("kind", [Odzacar, Give])
async def test_a_call_and_a_gift_are_tried_with_the_panels_own_buttons(club, kind):
    deal = studied("careless", 2, "16")[-1]
    mistake = next(each for each in assess(record_of(deal, ["", ""]), 0).mistakes if type(each.reason.move) is kind)
    ana = club.friend()
    shown = await report_on(club, deal, ana)
    await ana.press(shown, f"Move {mistake.action + 1}")
    if kind is Give:
        await tap(ana, shown, mistake.reason.move.card)
    await ana.press(shown, "Give" if kind is Give else "Odžačar")
    assert "✅ That is the better move." in shown.text


async def test_a_press_that_the_question_has_no_button_for_is_refused(club):
    deal = studied("careless", 2, "16")[-1]
    ana = club.friend()
    shown = await report_on(club, deal, ana)
    question = next(each["custom_id"] for each in shown.buttons if re.search(r":try:0:\d+$", each["custom_id"]))
    for press in ("give:", "odzacar:AS", "dalje:AS", "swap:AS", "card:"):
        await ana.press_stale(shown, f"{question}::{press}")
        assert shown.labels == ["Try again", "Step by step"]


@pytest.mark.parametrize(("seats", "is_asked"), [(6, True), (7, False)])
async def test_a_pool_that_fits_one_message_is_asked_and_a_larger_one_is_answered(club, seats, is_asked):
    pool, _, deal = with_a_wrong_grab(seats, "crowd")
    ana = club.friend()
    shown = await report_on(club, deal, ana)
    await ana.press(shown, "Try again")
    assert ("Grab" in shown.labels, "**Better**" in shown.text) == (is_asked, not is_asked)
    if is_asked:
        await tap(ana, shown, *pool[:6])
        assert club.bot.delivery._faces(pool[:4]) in shown.text

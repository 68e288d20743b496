"""Under a load that never lets up, the least urgent work is still done."""

import asyncio

import pytest

from cogs.transport.budget import Budget, Urgency
from cogs.transport.redraws import AT_ONCE, Redraws
from engine.live.background import Background
from engine.live.clock import SteppedClock
from tests.support.decks import THREE


@pytest.mark.parametrize("low", [Urgency.NORMAL, Urgency.BACKGROUND, Urgency.SPARE])
async def test_the_budget_gives_a_quarter_of_its_turns_to_those_who_have_waited_longest(low):
    clock = SteppedClock()
    budget = Budget(clock)
    patient = [budget.reserve(low).come for _ in range(100)]
    urgent = []
    while clock.now() < 4:
        urgent += [budget.reserve(Urgency.MUST_ACT).come for _ in range(2)]
        await clock.step(Background())
    served_patient, served_urgent = (sum(turn.done() for turn in turns) for turns in (patient, urgent))
    assert served_patient + served_urgent == pytest.approx(4 * budget.per_second, abs=2)
    assert served_urgent == pytest.approx(3 * served_patient, abs=3)


async def test_a_spare_redraw_gets_its_turn_among_urgent_ones_that_keep_coming():
    redraws, order = Redraws(lambda: 0), []

    def redraw(name):
        order.append(name)
        if name == "urgent" and len(order) < 10 * AT_ONCE:
            redraws.add(lambda: redraw("urgent"), Urgency.MUST_ACT)
        return True

    redraws.add(lambda: redraw("spare"), Urgency.SPARE)
    redraws.add(lambda: redraw("urgent"), Urgency.MUST_ACT)
    while not redraws.idle:
        await asyncio.sleep(0)
    assert order.index("spare") == 3


async def test_a_dm_beside_a_newer_panel_shows_the_result_while_other_tables_fill_the_budget(club):
    ana, boris = await club.seat(2, deck=THREE, by="commands")
    await ana.command("dimnjak hand")  # her DM now has the lowest urgency
    assert "Your turn" in ana.dms[-1].text
    budget = club.bot.transport.budget
    budget.burst, budget._credit = 20, 0

    def keep_busy(_=None):
        budget.reserve(Urgency.NORMAL).come.add_done_callback(lambda _: is_busy and keep_busy())

    is_busy = True
    for _ in range(5):
        keep_busy()
    await boris.resign()
    for _ in range(40):
        await club.wait(0.05)
    is_busy = False
    assert "wins" in club.board().text
    assert "wins" in ana.dms[-1].text

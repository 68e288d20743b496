import asyncio

import pytest

from cogs.transport.budget import Budget, Urgency
from cogs.transport.clock import SteadyClock
from tests.cogs.decks import THREE


async def test_the_most_urgent_request_goes_first():
    budget, served = Budget(SteadyClock(), per_second=1000, burst=1), []
    budget._credit = -20
    tickets = [budget.request(urgency) for urgency in (Urgency.CHORE, Urgency.NORMAL, Urgency.MUST_ACT)]
    for number, ticket in enumerate(tickets):
        ticket.add_done_callback(lambda _, number=number: served.append(number))
    await asyncio.gather(*tickets)
    assert served == [2, 1, 0]


async def test_at_the_limit_answers_go_first_then_whoever_must_act_and_outdated_edits_are_dropped(club):
    ana, boris, ceca = await club.seat(3, deck=THREE, turn_time="1h")
    await club.wait(20 * 60)  # every token has run out
    budget = club.bot.transport.budget
    budget._refill()
    budget.per_second, budget.burst, budget._credit = 1, 1, 0
    club.env.settle_timeout, sent = 0.3, len(club.env.http_requests)

    async def pass_turn(friend):
        # simcord gives up on a bot that queues for the budget, after the click has had its effect.
        with pytest.raises(TimeoutError):
            await friend.press_stale(friend.panel(), f"t:{club.table().id}:dalje:{club.table().wait}")

    await pass_turn(ana)
    await pass_turn(boris)
    assert "says Dalje" in boris.panel().text
    budget.per_second = budget.burst = budget._credit = 1000
    club.env.settle_timeout = 30
    budget._serve()
    await club.wait(0)
    limited = [request for request in club.env.http_requests[sent:] if request.path.startswith("/channels")]
    assert str(ceca.panel().id) in limited[0].path
    assert sum(str(club.board().id) in request.path for request in limited) == 1
    assert "Boris says Dalje" in club.board().text

"""The hard player's Odžačar at the end of its own turn."""

from engine.actions import Odzacar
from engine.computer import decide
from engine.view import view_of
from tests.support.bare_tables import as_press, running_unstored, started


async def test_the_call_comes_before_a_person_has_had_time_to_choose_and_never_before_their_first_turn():
    calls = 0
    for seed in range(3):
        live = running_unstored(started(1, seed, ["hard"]))
        services = live.services
        while live.table.stage == "play":
            before, start = live.table, services.clock.now()
            if not live.computers.is_planning:
                move = decide(view_of(before.deal, 0), "normal", seed)
                await live.send(as_press(before, move))
                continue
            await services.clock.step(services.background)
            if before.deal.turn == 0 and Odzacar(1) in live.table.deal.actions[len(before.deal.actions) :]:
                calls += 1
                assert services.clock.now() == start
                assert before.deal.turns_ended >= 2
    assert calls

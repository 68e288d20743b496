"""The hard player's Odžačar at the end of its own turn."""

from random import Random

from engine.actions import Odzacar
from engine.computer import decide
from engine.live.clock import SteppedClock
from engine.live.services import Services, Store
from engine.live.table import LiveTable
from engine.options import Options
from engine.table import match, seating
from engine.table.state import Player
from engine.view import view_of


async def test_the_call_comes_before_a_person_has_had_time_to_choose_and_never_before_their_first_turn():
    players, calls = [Player(1, "Ana"), seating.computer_player(0, "hard")], 0
    for seed in range(3):
        services = Services(Store(), SteppedClock(), Random(seed))
        table = seating.deal_to("", players, "en", Options(), 0, services.rng)
        live = LiveTable(table, services, lambda *_: None)
        live.show(table)
        while live.table.stage == "play":
            before, start = live.table, services.clock.now()
            if not live.computers.planning:
                move = decide(view_of(before.deal, 0), "normal", seed)
                await live.change(lambda table, now, move=move: match.play(table, move, now))
                continue
            await services.clock.step(services.background)
            if before.deal.turn == 0 and Odzacar(1) in live.table.deal.actions[len(before.deal.actions) :]:
                calls += 1
                assert services.clock.now() == start
                assert not before.is_opening
    assert calls

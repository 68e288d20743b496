"""What a newcomer meets before their first turn."""

from random import Random

from engine.actions import Odzacar
from engine.computer import decide
from engine.live.clock import SteppedClock
from engine.live.services import Services, Store
from engine.live.table import LiveTable
from engine.options import Options
from engine.rules import Rules
from engine.table import seating
from engine.table.state import Player
from engine.view import view_of


async def test_no_computer_calls_odzacar_before_everyone_has_had_a_turn():
    players = [Player(1, "Ana"), *(seating.computer_player(number, "normal") for number in range(5))]
    tempted = 0
    for seed in range(400):
        services = Services(Store(), SteppedClock(), Random(seed))
        table = seating.deal_to("", players, "en", Options(rules=Rules(odzacar="limited")), 0, services.rng)
        live = LiveTable(table, services, lambda *_: None)
        live.show(table)
        while live.table.stage == "play" and 0 not in live.table.awaited:
            deal = live.table.deal
            tempted += isinstance(decide(view_of(deal, deal.turn), "normal", table.match.lot), Odzacar)
            await services.clock.step(services.background)
        assert Odzacar not in map(type, live.table.deal.actions)
    assert tempted

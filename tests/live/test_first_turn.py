"""What a newcomer meets before their first turn."""

from engine.actions import Odzacar
from engine.computer import decide
from engine.rules import Rules
from engine.view import view_of
from tests.support.bare_tables import running_unstored, started


async def test_no_computer_calls_odzacar_before_everyone_has_had_a_turn():
    tempted = 0
    for seed in range(400):
        live = running_unstored(started(1, seed, ["normal"] * 5, rules=Rules(odzacar="limited")))
        services = live.services
        while live.table.stage == "play" and 0 not in live.table.awaited:
            deal = live.table.deal
            tempted += isinstance(decide(view_of(deal, deal.turn), "normal", live.table.match.lot), Odzacar)
            await services.clock.step(services.background)
        assert Odzacar not in map(type, live.table.deal.actions)
    assert tempted

"""What a panel must never show wrongly. Under Discord's global limit, it is edited only when that changes."""

from collections.abc import Hashable

from engine.table.phases import InMatch, RaceAlone
from engine.table.state import Table


def key_facts(table: Table, number: int) -> Hashable:
    """This seat's hand, whether it has to act, and how the match may end.

    They are only compared and never shown, so they are read from the table, which costs far less than a view.
    """
    phase, seat = table.phase, table.seats[number]
    if not isinstance(phase, InMatch):
        return table.match_number, "over"
    announced = tuple([(each.wants_to_stop, each.is_put_out) for each in table.seats])
    if table.clock.is_paused or not seat.is_present:
        return table.match_number, table.clock.is_paused, type(seat.status), announced
    deal = phase.match.deal
    is_racing_alone = isinstance(phase, RaceAlone) and number in phase.runs
    turn = (table.clock.wait, deal.swapped, is_racing_alone) if number in table.awaited else None
    return table.match_number, phase.match.deal_number, deal.hands[number], turn, announced, phase.stage == "break"

"""Who sits with whom."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from random import Random

from engine.options import Options
from engine.table.lobby import in_tables

REACH = 4  # tables, beyond which no seat is traded
REPEAT = 100_000  # what a repeat meeting costs, which outweighs any distance in the standings


def draw_tables(ranked: Sequence[int], earlier: Iterable[Sequence[int]]) -> list[list[int]]:
    """Neighbours in the standings sit together, and trade seats as little as avoids repeat meetings."""
    tables = in_tables(range(len(ranked)))  # of places in the standings
    middles = [table[0] + table[-1] for table in tables]  # doubled, to stay whole
    place_of = {entrant: place for place, entrant in enumerate(ranked)}
    met = [Counter[int]() for _ in ranked]
    for table in earlier:
        for one, other in permutations([place_of[entrant] for entrant in table if entrant in place_of], 2):
            met[one][other] += 1

    def cost(place: int, number: int, instead_of: int) -> int:
        repeats = sum([met[place].get(other, 0) for other in tables[number] if other != instead_of])
        return REPEAT * repeats + (2 * place - middles[number]) ** 2

    def gain(upper: int, lower: int, seat: int, other_seat: int) -> int:
        down, up = tables[upper][seat], tables[lower][other_seat]
        return cost(down, upper, down) + cost(up, lower, up) - cost(down, lower, up) - cost(up, upper, down)

    # Each trade lowers the total cost, so this ends.
    unsettled = set(range(len(tables)))
    while unsettled:
        own = min(unsettled)
        near = [other for other in range(len(tables)) if 0 < abs(other - own) <= REACH]
        trades = [(own, n, *seats) for n in near for seats in product(range(len(tables[own])), range(len(tables[n])))]
        best = max(trades, key=lambda trade: gain(*trade), default=None)
        if best and gain(*best) > 0:
            _, other, seat, other_seat = best
            tables[own][seat], tables[other][other_seat] = tables[other][other_seat], tables[own][seat]
            unsettled.add(other)
        else:
            unsettled.remove(own)
    return [[ranked[place] for place in table] for table in tables]


def in_turn_order(
    table: Sequence[int], earlier: Iterable[Sequence[int]], options: Options, rng: Random
) -> tuple[int, ...]:
    """The seats start the deals in their order, so whoever has started the fewest sits first. Equals draw lots."""
    started = Counter(seats[deal % len(seats)] for seats in earlier for deal in range(options.deals_for(len(seats))))
    return tuple(sorted(rng.sample(table, len(table)), key=lambda entrant: started[entrant]))

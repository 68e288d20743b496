"""Who sits with whom."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations, product

from engine.table.seating import in_tables


def draw_tables(ranked: Sequence[int], earlier: Iterable[Sequence[int]]) -> list[list[int]]:
    """Neighbours in the standings sit together, and trade seats with the nearest who spares them a repeat meeting."""
    tables = in_tables(ranked)
    met = Counter(pair for table in earlier for pair in permutations(table, 2))
    rank = {entrant: place for place, entrant in enumerate(ranked)}

    def repeats(entrant: int, table: list[int], without: int) -> int:
        return sum(met[entrant, other] for other in table if other != without)

    def trade(own: list[int], seat: int) -> bool:
        mover = own[seat]
        if not (before := repeats(mover, own, mover)):
            return False
        others = [(table, place) for table in tables if table is not own for place in range(len(table))]
        for table, place in sorted(others, key=lambda at: abs(rank[at[0][at[1]]] - rank[mover])):
            other = table[place]
            if repeats(mover, table, other) + repeats(other, own, mover) < before + repeats(other, table, other):
                own[seat], table[place] = other, mover
                return True
        return False

    # Each trade lowers the count of repeats, so this ends. The lowest in a table moves first.
    while sum(trade(table, seat) for table, seat in product(tables, range(4, -1, -1)) if seat < len(table)):
        pass
    return tables

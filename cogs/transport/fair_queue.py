"""A queue that serves the most urgent first, and in which nothing waits for ever."""

from collections import deque
from itertools import count
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_OVERTAKES = 3  # in a row, so the item that has waited longest gets at least every fourth place


class FairQueue(Generic[T]):
    """An item has a rank, and rank 0 is the most urgent. Items of one rank leave in the order in which they came."""

    def __init__(self, ranks: int) -> None:
        self._lines: list[deque[tuple[int, T]]] = [deque() for _ in range(ranks)]
        self._arrivals = count()
        self._overtakes = 0

    def __len__(self) -> int:
        return sum(map(len, self._lines))

    def waiting_at(self, rank: int) -> int:
        return len(self._lines[rank])

    def add(self, item: T, rank: int) -> None:
        self._lines[rank].append((next(self._arrivals), item))

    def pop(self, *, worst_rank: int | None = None) -> T | None:
        """The next item, if any. One beyond `worst_rank` stays, unless it has been overtaken too often."""
        heads = [(line[0][0], rank) for rank, line in enumerate(self._lines) if line]
        if not heads:
            return None
        _, most_urgent = heads[0]
        _, longest_waiting = min(heads)
        if self._overtakes >= MOST_OVERTAKES:
            rank = longest_waiting
        elif worst_rank is None or most_urgent <= worst_rank:
            rank = most_urgent
        else:
            return None
        self._overtakes = 0 if rank == longest_waiting else self._overtakes + 1
        _, item = self._lines[rank].popleft()
        return item

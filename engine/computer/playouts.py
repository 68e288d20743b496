"""Many imagined deals played side by side, every seat taking the best swap in sight.

This is the rules of engine.play again, in arrays; a test holds the two together. The 15-round rule is
left out on purpose, so that the search sees no gain in stalling.
"""

import numpy as np

from engine.cards import HAND_SIZE
from engine.computer.tables import Array, Values, indices, numbering
from engine.computer.worlds import Worlds
from engine.play import REMONT_SIZE
from engine.view import View

SWAPS = HAND_SIZE**2
_SWAP_NUMBERS = np.arange(SWAPS, dtype=np.int16)[:, None]
_RING = 64  # room for any reserve; a remont writes on round the ring


class Playouts:
    """`picks` names the world of each playout. A `rows` argument selects playouts."""

    def __init__(self, view: View, seat: int, values: Values, worlds: Worlds, picks: Array) -> None:
        count = len(picks)
        self._seat, self._values, self._table = seat, values, numbering()
        self._late = view.rules.grabac_start == "late"
        self.rows = np.arange(count)
        self.hands = worlds.hands.take(picks, axis=1)
        self.centre = np.repeat(indices(view.centre)[:, None], count, axis=1)
        self.scores = np.repeat(np.array(view.scores, np.int8)[:, None], count, axis=1)
        self.passes = np.full(count, view.passes, np.int8)
        self.left = np.full(count, view.reserve_size // HAND_SIZE + self._late)  # Sulundars until Grabac
        self._luck = worlds.luck.take(picks)
        self._tie_breaks = _SWAP_NUMBERS ^ self._luck
        self._reserve = np.zeros((count, _RING), np.int8)
        self._reserve[:, : view.reserve_size] = worlds.reserve.take(picks, axis=0)
        self._unseen = worlds.unseen
        self._bottom = np.full(count, view.reserve_size)
        self._drawn = np.zeros((2, count), np.intp)  # by the others, and by this seat

    def swap(self, seat: int, rows: Array, place: Array, spot: Array) -> None:
        """Swap the card at a `place` in the hand for the one at a `spot` in the centre."""
        hands, centre = self.hands[seat], self.centre.reshape(-1)
        given = hands.take(rows) * HAND_SIZE + place
        taken = spot.astype(np.intp) * len(hands) + rows
        hands[rows] = self._table.joined.take(self._table.rests.take(given) + centre.take(taken))
        centre[taken] = self._table.cards.take(given)
        self.passes[rows] = 0

    def declare(self, seat: int, rows: Array) -> None:
        """Sulundar, wherever the hand is a combination."""
        points = self._values.points.take(self.hands[seat].take(rows))
        able = np.flatnonzero((points > 0) & (self.left.take(rows) > 0))
        if len(able):
            rows = rows.take(able)
            self.scores[seat][rows] += points.take(able)
            self.hands[seat][rows] = self._table.hand_of(self._draw(rows, HAND_SIZE, seat == self._seat).T)
            self.left[rows] -= 1
            self.passes[rows] = 0

    def dalje(self, rows: Array) -> None:
        self.passes[rows] += 1
        due = rows[self.passes.take(rows) == len(self.hands)]
        if len(due):
            self.left[due[self.left[due] <= self._late]] = 0
            self.remont(due, (self._luck[due] + np.arange(REMONT_SIZE)[:, None]) % HAND_SIZE)

    def remont(self, rows: Array, spots: Array) -> None:
        """`spots` is by pick, then row."""
        buried = self.centre[spots, rows]
        self.centre[spots, rows] = self._draw(rows, REMONT_SIZE, own=False)
        self._reserve[rows, (self._bottom[rows] + np.arange(REMONT_SIZE)[:, None]) % _RING] = buried
        self._bottom[rows] += REMONT_SIZE
        self.passes[rows] = 0

    def exchange(self, rows: Array, own_place: Array) -> None:
        """An Odžačar in which every rival gives the card that leaves the most outs."""
        rests, gifts = [], []
        for seat, hands in enumerate(self.hands[:, rows]):
            place = own_place
            if seat != self._seat:
                outs = self._values.outs_of(self._table.rests_of(hands))
                place = self._best(outs, rows)[1] % HAND_SIZE
            rests.append(self._table.rests[hands, place])
            gifts.append(self._table.cards[hands, place])
        self.hands[:, rows] = self._table.joined.take(np.array(rests) + np.roll(gifts, -1, axis=0))
        self.passes[rows] = 0

    def take_turn(self, seat: int, rows: Array) -> None:
        hands = self.hands[seat].take(rows)
        options = self._table.after_swaps(self._table.rests_of(hands), self.centre.take(rows, axis=1))
        best, number = self._best(self._values.worth.take(options), rows)
        gains = best > self._values.worth.take(hands)
        chosen = number[gains]
        self.swap(seat, rows[gains], chosen >> 2, chosen & 3)
        self.dalje(rows[~gains & (self._values.points.take(hands) == 0)])
        self.declare(seat, rows)

    def _best(self, worths: Array, rows: Array) -> tuple[Array, Array]:
        """The highest worth in each column and its row. Packing both in one number beats argmax by far."""
        ties = self._tie_breaks[: len(worths)]
        ties = ties if len(rows) == len(self.rows) else ties.take(rows, axis=1)
        packed = (worths * np.int16(SWAPS) + ties).max(axis=0)
        return packed >> 4, (packed & SWAPS - 1) ^ self._luck.take(rows)

    def _draw(self, rows: Array, count: int, own: bool) -> Array:
        """By card, then row.

        The guessed cards lie in random order, so this seat may as well draw them from one end and the others
        from the other. Then the moves compared get the same new hands, whoever happens to score first.
        """
        theirs, ours = self._drawn.take(rows, axis=1)
        steps = np.arange(count)[:, None]
        depth = ours + theirs + steps
        guessed = ours + steps if own else self._unseen - 1 - theirs - steps
        self._drawn[int(own)][rows] += count
        places: Array = rows * _RING + np.where(depth < self._unseen, guessed, depth % _RING)
        return self._reserve.take(places)

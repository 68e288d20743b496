"""Many imagined deals played side by side.

Rivals take the best swap in sight, and some call Odžačar when they are stuck. This seat also keeps cards
from the next player once that player has moved, since by then it would know much of their hand.

This is the rules of engine.play again, in arrays; a test holds the two together. The 15-round rule is
left out on purpose, so that the search sees no gain in stalling.
"""

import numpy as np

from engine.cards import HAND_SIZE
from engine.computer.tables import POINT_WORTH, Array, Values, indices, numbering
from engine.computer.worlds import Worlds
from engine.play import REMONT_SIZE
from engine.view import View

SWAPS = HAND_SIZE**2
_SWAP_NUMBERS = np.arange(SWAPS, dtype=np.int16)[:, None]
BLOCK_WORTH = np.uint8(20)  # the weighted outs that this seat gives up to keep a rival from scoring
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
        self._calling = worlds.calling.take(picks, axis=1)
        # A rival calls at most once in a turn anyway, so only `per_hand` needs a record of who has called.
        self._one_call_per_hand = view.rules.odzacar == "per_hand"
        self._has_call = np.ones((view.seats, count), bool)
        if self._one_call_per_hand:
            self._has_call[sorted(view.callers)] = False
        self._exposed = np.repeat(worlds.exposed[:, None], count, axis=1)
        self._next = (seat + 1) % view.seats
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
        """Sulundar, wherever the hand is a combination, and again if the new hand is one too."""
        points = self._values.points.take(self.hands[seat].take(rows))
        able = np.flatnonzero((points > 0) & (self.left.take(rows) > 0))
        if len(able):
            rows = rows.take(able)
            self.scores[seat][rows] += points.take(able)
            self.hands[seat][rows] = self._table.hand_of(self._draw(rows, HAND_SIZE, seat == self._seat).T)
            self.left[rows] -= 1
            self._exposed[seat][rows] = False
            self._has_call[seat][rows] = True
            self.passes[rows] = 0
            self.declare(seat, rows)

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

    def declare_before(self, turn: int, rows: Array) -> None:
        """Sulundar by the seats that are not on turn."""
        for step in range(1, len(self.hands)):
            self.declare((turn + step) % len(self.hands), rows)

    def exchange(self, rows: Array, own_place: Array | None = None) -> None:
        """An Odžačar in which everyone gives the card that leaves the most outs, unless `own_place` names another."""
        given = []  # by seat: the hand and the place in it
        for seat, hands in enumerate(self.hands.take(rows, axis=1)):
            place = own_place
            if seat != self._seat or place is None:
                place = self._best(self._values.outs_of(self._table.rests_of(hands)), rows)[1] % HAND_SIZE
            given.append(hands * HAND_SIZE + place)
        gifts = np.roll(self._table.cards.take(given), -1, axis=0)
        self.hands[:, rows] = self._table.joined.take(self._table.rests.take(given) + gifts)
        self._exposed[self._seat - 1][rows] = True
        self.passes[rows] = 0

    def take_turn(self, seat: int, rows: Array, may_call: bool = False) -> None:
        hands, centre = self.hands[seat].take(rows), self.centre.take(rows, axis=1)
        options = self._table.rests_of(hands).astype(np.intp)[:, None] + centre.astype(np.intp)
        worths, now = self._values.joined_worth.take(options).reshape(SWAPS, -1), self._values.worth.take(hands)
        complete = now >= POINT_WORTH
        if seat == self._seat:
            swap_blocks, pass_blocks = self._blocks(hands, centre, rows)
            worths += swap_blocks * BLOCK_WORTH
            now += pass_blocks * BLOCK_WORTH
        best, number = self._best(worths, rows)
        gains = best > now
        would_call = self._calling[seat].take(rows) & self._has_call[seat].take(rows)
        calls = would_call & ~(gains | complete) & (may_call and seat != self._seat)
        swaps = np.flatnonzero(gains)
        self.swap(seat, rows.take(swaps), number.take(swaps) >> 2, number.take(swaps) & 3)
        self.dalje(rows[~(gains | complete | calls)])
        self._exposed[seat][rows] = True
        self.declare(seat, rows)
        if len(callers := rows[calls]):
            self._has_call[seat][callers] = not self._one_call_per_hand
            self.exchange(callers)
            self.declare_before(seat, callers)
            self.take_turn(seat, callers)

    def _blocks(self, hands: Array, centre: Array, rows: Array) -> tuple[Array, Array]:
        """Whether each swap, and whether a pass, leaves the next player nothing to score with."""
        wanted = self._values.completing.take(self.hands[self._next].take(rows)) * self._exposed[self._next].take(rows)
        lying, held = (_among(cards, wanted) for cards in (centre, self._table.cards.take(hands, axis=0).T))
        count = lying.sum(axis=0, dtype=np.uint8)
        return (~held[:, None] & (count == lying)).reshape(SWAPS, -1), count == 0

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


def _among(cards: Array, masks: Array) -> Array:
    return (masks >> cards.astype(np.uint64, order="C") & 1).astype(bool)

"""Many imagined deals played side by side.

Rivals take the best swap in sight, and some call Odžačar when they are stuck. This seat also keeps cards
from the next player once that player has moved, since by then it would know much of their hand. For the same reason
it calls Odžačar when their spare card would complete its own hand. That is what a call is worth if it is saved.

This is the rules of engine.play again, in arrays; a test holds the two together. The 15-round rule is
left out on purpose, so that the search sees no gain in stalling.
"""

import numpy as np

from engine.cards import HAND_SIZE
from engine.computer.tables import POINT_WORTH, Array, Values, indices, numbering
from engine.computer.worlds import Worlds
from engine.play import REMONT_SIZE
from engine.rules import sulundars_until_grabac
from engine.view import View

SWAPS = HAND_SIZE**2  # a swap's number is 4 * its place in the hand + its spot in the centre
_SWAP_NUMBERS = np.arange(SWAPS, dtype=np.int16)[:, None]
BLOCK_WORTH = np.uint8(20)  # the weighted outs that this seat gives up to keep a rival from scoring
_RESERVE_SLOTS = 64  # the reserve is a ring buffer of this size, since each remont adds cards at its bottom


class Playouts:
    """Each playout is called a row, and a `rows` argument lists the playouts that a method acts on.

    `picks` names the world of each row. Arrays are indexed by seat or by spot in the centre, then by row.
    Hands and cards are the numbers that `tables.Numbering` gives them. `seat` is the seat that is searching.
    """

    def __init__(self, view: View, seat: int, values: Values, worlds: Worlds, picks: Array) -> None:
        count = len(picks)
        self._seat = seat
        self._values = values
        self._table = numbering()
        self._left_at_empty_reserve = sulundars_until_grabac(0, view.rules)
        self.rows = np.arange(count)
        self.hands = worlds.hands.take(picks, axis=1)
        self.centre = np.repeat(indices(view.centre)[:, None], count, axis=1)
        self.scores = np.repeat(np.array(view.scores, np.int8)[:, None], count, axis=1)
        self.passes = np.full(count, view.passes, np.int8)
        self.sulundars_left = np.full(count, sulundars_until_grabac(view.reserve_size, view.rules))
        self._tie_break = worlds.tie_break.take(picks)
        self._tie_ranks = _SWAP_NUMBERS ^ self._tie_break
        self._calling = worlds.calling.take(picks, axis=1)
        # A seat calls at most once in a turn anyway, so only `per_hand` needs a record of who has called.
        self._one_call_per_hand = view.rules.odzacar == "per_hand"
        self._has_call = np.full((view.seats, count), view.rules.odzacar != "off")
        if self._one_call_per_hand:
            self._has_call[sorted(view.callers)] = False
        self._is_known = np.repeat(worlds.is_known[:, None], count, axis=1)
        self._next = (seat + 1) % view.seats
        self._reserve = np.zeros((count, _RESERVE_SLOTS), np.int8)
        self._reserve[:, : view.reserve_size] = worlds.reserve.take(picks, axis=0)
        self._unseen = worlds.unseen
        self._bottom = np.full(count, view.reserve_size)
        self._drawn = np.zeros((2, count), np.intp)  # how many cards the others have drawn, and this seat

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
        able = np.flatnonzero((points > 0) & (self.sulundars_left.take(rows) > 0))
        if len(able):
            rows = rows.take(able)
            self.scores[seat][rows] += points.take(able)
            self.hands[seat][rows] = self._table.hand_of(self._draw(rows, HAND_SIZE, seat == self._seat).T)
            self.sulundars_left[rows] -= 1
            self._is_known[seat][rows] = False
            self._has_call[seat][rows] |= self._one_call_per_hand
            self.passes[rows] = 0
            self.declare(seat, rows)

    def dalje(self, rows: Array) -> None:
        """Pass. Once all have, a remont buries two cards at random, or Grabac starts if the reserve is empty."""
        self.passes[rows] += 1
        due = rows[self.passes.take(rows) == len(self.hands)]
        if len(due):
            without_reserve = due[self.sulundars_left[due] <= self._left_at_empty_reserve]
            self.sulundars_left[without_reserve] = 0
            self.remont(due, (self._tie_break[due] + np.arange(REMONT_SIZE)[:, None]) % HAND_SIZE)

    def remont(self, rows: Array, spots: Array) -> None:
        """Bury two centre cards. `spots` holds the first card's spot in each row, then the second's."""
        buried = self.centre[spots, rows]
        self.centre[spots, rows] = self._draw(rows, REMONT_SIZE, own=False)
        self._reserve[rows, (self._bottom[rows] + np.arange(REMONT_SIZE)[:, None]) % _RESERVE_SLOTS] = buried
        self._bottom[rows] += REMONT_SIZE
        self.passes[rows] = 0

    def declare_before(self, turn: int, rows: Array) -> None:
        """Sulundar by the seats that are not on turn."""
        for step in range(1, len(self.hands)):
            self.declare((turn + step) % len(self.hands), rows)

    def spend_call(self, seat: int, rows: Array) -> None:
        """Under any rule but `per_hand`, the call is back by the seat's next turn."""
        self._has_call[seat][rows] = not self._one_call_per_hand

    def exchange(self, rows: Array, own_place: Array | None = None) -> None:
        """An Odžačar in which everyone gives their spare card, unless `own_place` names another for this seat."""
        given = []  # by seat: the flat index of the given card in `cards` and `rests`
        for seat, hands in enumerate(self.hands.take(rows, axis=1)):
            place = self._spare_place(hands, rows) if seat != self._seat or own_place is None else own_place
            given.append(hands * HAND_SIZE + place)
        gifts = np.roll(self._table.cards.take(given), -1, axis=0)
        self.hands[:, rows] = self._table.joined.take(self._table.rests.take(given) + gifts)
        self._is_known[self._seat - 1][rows] = True
        self.passes[rows] = 0

    def take_turn(self, seat: int, rows: Array, may_call: bool = False) -> None:
        """Make the best swap, or else pass, and declare. With `may_call`, the seat may call Odžačar first."""
        hands, centre = self.hands[seat].take(rows), self.centre.take(rows, axis=1)
        options = self._table.rests_of(hands).astype(np.intp)[:, None] + centre.astype(np.intp)
        worths = self._values.joined_worth.take(options).reshape(SWAPS, -1)
        now = self._values.worth.take(hands)
        complete = now >= POINT_WORTH
        if seat == self._seat:
            swap_blocks, pass_blocks = self._blocks(hands, centre, rows)
            worths += swap_blocks * BLOCK_WORTH
            now += pass_blocks * BLOCK_WORTH
        best, number = self._best(worths, rows)
        gains = best > now
        stuck = ~(gains | complete)
        calls = self._has_call[seat].take(rows) & may_call
        own_place = None
        if seat == self._seat:
            calls &= ~complete & (best < POINT_WORTH) & self._is_known[self._next].take(rows)
            calls[calls], own_place = self._completed_by_a_call(hands[calls], rows[calls])
        else:
            calls &= stuck & self._calling[seat].take(rows)
        swaps = np.flatnonzero(gains & ~calls)
        chosen = number.take(swaps)
        self.swap(seat, rows.take(swaps), chosen // HAND_SIZE, chosen % HAND_SIZE)
        self.dalje(rows[stuck & ~calls])
        self._is_known[seat][rows] = True
        self.declare(seat, rows)
        if len(callers := rows[calls]):
            self.spend_call(seat, callers)
            self.exchange(callers, own_place)
            self.declare_before(seat, callers)
            self.take_turn(seat, callers)

    def _completed_by_a_call(self, hands: Array, rows: Array) -> tuple[Array, Array]:
        """Whether the next player's spare card completes each hand, and where it does, the place to give from."""
        theirs = self.hands[self._next].take(rows)
        gifts = self._table.cards.take(theirs * HAND_SIZE + self._spare_place(theirs, rows))
        worth, place = self._best(self._values.joined_worth.take(self._table.rests_of(hands) + gifts), rows)
        completed = worth >= POINT_WORTH
        return completed, place[completed] % HAND_SIZE

    def _spare_place(self, hands: Array, rows: Array) -> Array:
        """The place of the card without which each hand has the most outs."""
        _, choice = self._best(self._values.outs_of(self._table.rests_of(hands)), rows)
        places: Array = choice % HAND_SIZE
        return places

    def _blocks(self, hands: Array, centre: Array, rows: Array) -> tuple[Array, Array]:
        """Whether each swap, and whether a pass, leaves the next player nothing to score with."""
        outs_of_next = self._values.completing.take(self.hands[self._next].take(rows))
        wanted = np.where(self._is_known[self._next].take(rows), outs_of_next, 0)
        wanted_in_centre = _among(centre, wanted)
        wanted_in_hand = _among(self._table.cards.take(hands, axis=0).T, wanted)
        count = wanted_in_centre.sum(axis=0, dtype=np.uint8)
        # A swap blocks if it gives no wanted card, and no wanted card lies in the centre but the one that it takes.
        swap_blocks = ~wanted_in_hand[:, None] & (count == wanted_in_centre)
        return swap_blocks.reshape(SWAPS, -1), count == 0

    def _best(self, worths: Array, rows: Array) -> tuple[Array, Array]:
        """The highest worth among each row's options, and the number of that option.

        Packing both into one integer is far faster than `argmax`. The number is packed XORed with the row's
        tie-break, so that equal options are chosen at random, and a second XOR restores it.
        """
        tie_ranks = self._tie_ranks[: len(worths)]
        if len(rows) < len(self.rows):
            tie_ranks = tie_ranks.take(rows, axis=1)
        packed = (worths * np.int16(SWAPS) + tie_ranks).max(axis=0)
        return packed // SWAPS, (packed % SWAPS) ^ self._tie_break.take(rows)

    def _draw(self, rows: Array, count: int, own: bool) -> Array:
        """Take `count` cards from the reserve, for this seat if `own`. The result is by card, then row.

        The guessed cards lie in random order, so this seat may as well draw them from one end and the others
        from the other. Then the moves compared get the same new hands, whoever happens to score first.
        """
        theirs, ours = self._drawn.take(rows, axis=1)
        steps = np.arange(count)[:, None]
        depth = ours + theirs + steps
        guessed = ours + steps if own else self._unseen - 1 - theirs - steps
        self._drawn[int(own)][rows] += count
        places: Array = rows * _RESERVE_SLOTS + np.where(depth < self._unseen, guessed, depth % _RESERVE_SLOTS)
        return self._reserve.take(places)


def _among(cards: Array, masks: Array) -> Array:
    """Whether each card is in its row's mask."""
    return ((masks >> cards.astype(np.uint64, order="C")) & 1).astype(bool)

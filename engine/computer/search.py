"""Compares moves by playing each one out in many imagined worlds.

A world is one guess at where all the hidden cards lie. A playout is one plan tried in one world, and is one
row of the arrays in `Playouts`.
"""

from typing import NamedTuple

import numpy as np

from engine.actions import Dalje, Give, Move, Odzacar, Remont, Sulundar, Swap
from engine.computer.memory import Memory
from engine.computer.outs import Outs
from engine.computer.playouts import Playouts
from engine.computer.tables import POINT_WORTH, Array, values_of
from engine.computer.worlds import imagine
from engine.view import View

WORLDS = 1536
BATCH = 3072  # playouts in one round of the search
ROUNDS = 4
TURNS = 8  # turns played out after the move; a larger table plays a whole round
DOUBT = 1.5  # standard errors behind the leader at which a move is dropped
OUT_POINTS = 0.02  # what a weighted out is worth when a playout stops
ROUND_POINTS = 0.6  # and what it costs then to wait a whole round for one's turn
SWING = 1.1  # how far one Sulundar to come may yet move a lead, as a variance
GRABAC_SWING = 0.4  # the same for the whole of Grabac
CALL_COST = 0.01  # an Odžačar interrupts everyone, so it must add this much to the chance to win


class Plan(NamedTuple):
    """A move that names its cards by their places in the sorted hand and in the centre."""

    kind: type[Move] | None  # None is waiting
    first: int = 0  # the hand card given in a swap or an Odžačar, or the first centre card of a remont
    second: int = 0  # the centre card taken in a swap, or the second card of a remont


class Search:
    def __init__(self, view: View, seat: int, seed: int, worlds: int = WORLDS) -> None:
        assert view.turn is not None
        self._view = view
        self._seat = seat
        self._turn = view.turn
        self._values = values_of(view.rules.ace, Outs(view).live)
        self._worlds = imagine(Memory(view, seat), view.rules.ace, worlds, np.random.default_rng(seed))

    def best(self, plans: list[Plan]) -> Plan:
        """All plans meet the same worlds. Those that fall behind leave their share of the work to the rest."""
        results = np.zeros((len(plans), 0), np.float32)
        for _ in range(ROUNDS):
            tried = results.shape[1]
            worlds = range(tried, min(WORLDS, tried + BATCH // len(plans)))
            results = np.hstack([results, self.chances(plans, worlds)])
            best_first = np.argsort(-results.mean(axis=1), kind="stable")
            gaps = results[best_first[0]] - results
            is_close = gaps.mean(axis=1) <= DOUBT * gaps.std(axis=1) / results.shape[1] ** 0.5
            # At most half of the plans go on, and only those that may still be as good as the leader.
            kept = best_first[is_close[best_first]][: max(2, len(plans) // 2)]
            plans, results = [plans[index] for index in kept], results[kept]
            if len(plans) == 1 or results.shape[1] == WORLDS:
                break
        return plans[0]

    def chances(self, plans: list[Plan], worlds: range) -> Array:
        """The chance to win, by plan and world, less `CALL_COST` for a call. `worlds` holds the worlds' numbers."""
        playouts, turn = self._carry_out(plans, np.arange(worlds.start, worlds.stop))
        seats, turns = self._view.seats, max(TURNS, self._view.seats)
        for step in range(turns):
            if len(rows := np.flatnonzero(playouts.sulundars_left)):
                is_too_early = self._view.rules.odzacar == "per_hand" and self._view.turns_ended + step + 1 < seats
                playouts.take_turn((turn + step) % seats, rows, may_call=not is_too_early)
        results = self._chances_at_the_end(playouts, (turn + turns) % seats).reshape(len(plans), -1)
        return results - np.array([[CALL_COST if plan.kind is Odzacar else 0] for plan in plans], np.float32)

    def _carry_out(self, plans: list[Plan], worlds: Array) -> tuple[Playouts, int]:
        """Playouts in which each plan has been carried out, and the seat that plays next in all of them."""
        view, seat, turn = self._view, self._seat, self._turn
        playouts = Playouts(view, seat, self._values, self._worlds, np.tile(worlds, len(plans)))
        details = [(plan.first, plan.second) for plan in plans]
        first, second = np.repeat(details, len(worlds), axis=0).T
        for kind in dict.fromkeys(plan.kind for plan in plans):
            rows = np.flatnonzero(np.repeat([plan.kind is kind for plan in plans], len(worlds)))
            if view.swapped and turn != seat:
                playouts.declare(turn, rows)
            if kind is Swap:
                playouts.swap(seat, rows, first[rows], second[rows])
            elif kind is Remont:
                playouts.remont(rows, np.array([first[rows], second[rows]]))
            elif kind is Dalje and not view.swapped:
                playouts.dalje(rows)
            elif kind in (Give, Odzacar):
                if kind is Odzacar:
                    playouts.spend_call(seat, rows)
                playouts.exchange(rows, first[rows])
                # The seat on turn scores last, and with its turn.
                playouts.declare_before(turn, rows)
                if view.swapped:
                    playouts.declare(turn, rows)
                if kind is Odzacar and Swap in view.legal:
                    playouts.take_turn(seat, rows)
            if kind in (Swap, Sulundar):
                playouts.declare(seat, rows)
        if view.swapped or Dalje in view.legal:  # then every plan has ended the turn under way
            turn = (turn + 1) % view.seats
        return playouts, turn

    def _chances_at_the_end(self, playouts: Playouts, turn: int) -> Array:
        """The chance to win where each playout has stopped, as a softmax over the seats' points.

        A lead counts for more the fewer Sulundars are left to overturn it.
        """
        outs = np.minimum(self._values.worth.take(playouts.hands), POINT_WORTH)
        waits = np.roll(np.arange(self._view.seats, dtype=np.float32) / self._view.seats, turn)[:, None]
        prospects = outs * np.float32(OUT_POINTS) - waits * ROUND_POINTS
        points = playouts.scores + np.where(playouts.sulundars_left > 0, prospects, 0)
        spread = np.sqrt(SWING * playouts.sulundars_left * 2 / self._view.seats + GRABAC_SWING, dtype=np.float32)
        chances: Array = 1 / np.exp((points - points[self._seat]) / spread).sum(axis=0)
        return chances

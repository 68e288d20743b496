"""Compares moves by playing each one out in many imagined deals."""

from typing import NamedTuple

import numpy as np

from engine.actions import Dalje, Give, Move, Odzacar, Remont, Sulundar, Swap
from engine.computer.memory import Memory
from engine.computer.outs import Outs
from engine.computer.playouts import Playouts
from engine.computer.tables import POINT_WORTH, Array, values_of
from engine.computer.worlds import imagine
from engine.rules import MIN_PLAYERS
from engine.view import View

WORLDS = 1536
BATCH = 3072  # playouts in one round of the search
ROUNDS = 4
TURNS = 8  # played after the move, or a whole round at a larger table
DOUBT = 1.5  # standard errors behind the leader at which a move is dropped
OUT_POINTS = 0.02  # what a weighted out is worth when a playout stops
ROUND_POINTS = 0.6  # and what it costs then to wait a whole round for one's turn
SWING = 1.1  # how far one Sulundar to come may yet move a lead, as a variance
GRABAC_SWING = 0.4
CALL_COST = 0.01  # an Odžačar interrupts everyone, so it must add this much to the chance to win
# A call out of turn uses up that of the next turn. Only against a single rival is that worth much.
FORGONE_CALL_POINTS = 0.15


class Plan(NamedTuple):
    """A move by the places of its cards in the sorted hand and the centre. None is waiting.

    A call of Odžačar comes with the card that would then be given.
    """

    kind: type[Move] | None
    first: int = 0
    second: int = 0
    then_calls: bool = False  # an Odžačar follows as soon as the turn is over

    @property
    def cost(self) -> float:
        """A call to come is charged half, since its card is not searched yet and it may still be dropped."""
        return CALL_COST * ((self.kind is Odzacar) + self.then_calls / 2)


class Search:
    def __init__(self, view: View, seat: int, seed: int) -> None:
        assert view.turn is not None
        self._view, self._seat, self._turn = view, seat, view.turn
        self._values = values_of(view.rules.ace, Outs(view).live)
        self._worlds = imagine(Memory(view, seat), view.rules.ace, WORLDS, np.random.default_rng(seed))

    def best(self, plans: list[Plan]) -> Plan:
        """All plans meet the same worlds. Those that fall behind leave their share of the work to the rest."""
        results = np.zeros((len(plans), 0), np.float32)
        for _ in range(ROUNDS):
            tried = results.shape[1]
            picks = np.arange(tried, min(WORLDS, tried + BATCH // len(plans)))
            results = np.hstack([results, self._results(plans, picks)])
            order = np.argsort(-results.mean(axis=1), kind="stable")
            gaps = results[order[0]] - results
            close = gaps.mean(axis=1) <= DOUBT * gaps.std(axis=1) / results.shape[1] ** 0.5
            kept = order[close[order]][: max(2, len(plans) // 2)]
            plans, results = [plans[index] for index in kept], results[kept]
            if len(plans) == 1 or results.shape[1] == WORLDS:
                break
        return plans[0]

    def chances(self, plans: list[Plan], worlds: int) -> Array:
        """What `best` goes by, for every plan in that many worlds."""
        return self._results(plans, np.arange(min(worlds, WORLDS)))

    def _results(self, plans: list[Plan], picks: Array) -> Array:
        """The chance to win, by plan and world."""
        playouts, turn = self._open(plans, picks)
        seats, turns = self._view.seats, max(TURNS, self._view.seats)
        for step in range(turns):
            if len(rows := np.flatnonzero(playouts.left)):
                playouts.take_turn((turn + step) % seats, rows, may_call=True)
        handicaps = np.repeat(np.array([self._handicap(plan) for plan in plans], np.float32), len(picks))
        results = self._chances(playouts, (turn + turns) % seats, handicaps).reshape(len(plans), -1)
        return results - np.array([[plan.cost] for plan in plans], np.float32)

    def _handicap(self, plan: Plan) -> float:
        """The points that a plan gives up unseen, since this seat never calls later in a playout."""
        calls_out_of_turn = plan.then_calls or (plan.kind is Odzacar and self._turn != self._seat)
        return FORGONE_CALL_POINTS if calls_out_of_turn and self._view.seats == MIN_PLAYERS else 0

    def _open(self, plans: list[Plan], picks: Array) -> tuple[Playouts, int]:
        """Playouts in which each plan has been carried out, and the seat that plays next in all of them."""
        view, seat, turn = self._view, self._seat, self._turn
        playouts = Playouts(view, seat, self._values, self._worlds, np.tile(picks, len(plans)))
        first, second, then_calls = np.repeat([plan[1:] for plan in plans], len(picks), axis=0).T
        ends_turn = view.swapped or Dalje in view.legal
        for kind in dict.fromkeys(plan.kind for plan in plans):
            rows = np.flatnonzero(np.repeat([plan.kind is kind for plan in plans], len(picks)))
            if view.swapped and turn != seat:
                playouts.declare(turn, rows)
            if kind is Swap:
                playouts.swap(seat, rows, first[rows], second[rows])
            elif kind is Remont:
                playouts.remont(rows, np.array([first[rows], second[rows]]))
            elif kind is Dalje and not view.swapped:
                playouts.dalje(rows)
            elif kind in (Give, Odzacar):
                playouts.exchange(rows, first[rows])
                # The seat on turn scores last, and with its turn.
                playouts.declare_before(turn, rows)
                if view.swapped:
                    playouts.declare(turn, rows)
                if kind is Odzacar and Swap in view.legal:
                    playouts.take_turn(seat, rows)
            if kind in (Swap, Sulundar):
                playouts.declare(seat, rows)
        turn = (turn + ends_turn) % view.seats
        if len(callers := np.flatnonzero(then_calls * playouts.left)):
            playouts.exchange(callers)
            playouts.declare_before(turn, callers)
        return playouts, turn

    def _chances(self, playouts: Playouts, turn: int, handicaps: Array) -> Array:
        """A lead counts for more the fewer Sulundars are left to overturn it."""
        outs = np.minimum(self._values.worth.take(playouts.hands), POINT_WORTH)
        waits = np.roll(np.arange(self._view.seats, dtype=np.float32) / self._view.seats, turn)[:, None]
        points = playouts.scores + (outs * np.float32(OUT_POINTS) - waits * ROUND_POINTS) * (playouts.left > 0)
        points[self._seat] -= handicaps
        spread = np.sqrt(SWING * playouts.left * 2 / self._view.seats + GRABAC_SWING, dtype=np.float32)
        chances: Array = 1 / np.exp((points - points[self._seat]) / spread).sum(axis=0)
        return chances

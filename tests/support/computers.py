"""Deals that computer players play or that a test stages, and how strong a player is."""

import statistics
import time
from collections import Counter
from random import Random

from engine.actions import Odzacar
from engine.cards import DECK, shuffled
from engine.computer import decide, has_a_say
from engine.deal import new_deal
from engine.events import GrabacBegan
from engine.play import apply
from engine.rules import Rules
from engine.view import view_of
from tests.support.yardstick import blind, caller, greedy

RULES = Rules()
LIMITED = Rules(odzacar="limited")  # allows a call on the first turn


def player(name):
    scripted = {"yardstick": greedy, "caller": caller, "blind": blind}
    return scripted.get(name, lambda view, seed: decide(view, name, seed))


def positions(deal, players, seed):
    """Every state up to Grabac. After each action the seats that are not awaited may declare first."""
    yield deal
    while deal.turn is not None:
        seats = sorted(range(deal.seats), key=deal.awaited.__contains__)
        moves = (players[seat](view_of(deal, seat), seed) for seat in seats)
        deal = apply(deal, next(move for move in moves if move))
        yield deal


def timed(play, costs):
    """A seat with no say is left out: its silence costs nothing and would flatter the percentile."""

    def timed_play(view, seed):
        start = time.process_time()
        move = play(view, seed)
        if has_a_say(view):
            costs.append((time.process_time() - start) * 1000)
        return move

    return timed_play


def measure(name, rival, seats, rules, deals, decks):
    costs, shares, totals = [], [], Counter()
    hero = timed(player(name), costs)
    for number in range(deals):
        start = new_deal(shuffled(Random(f"{decks} {number}")), seats, 0, rules)
        share = 0
        for seat in range(seats):
            players = [hero if other == seat else player(rival) for other in range(seats)]
            *_, end = positions(start, players, number)
            best = max(end.scores)
            share += (end.scores[seat] == best) / end.scores.count(best) / seats
            totals["points"] += end.scores[seat]
            totals["rival_points"] += (sum(end.scores) - end.scores[seat]) / (seats - 1)
            totals["calls"] += end.actions.count(Odzacar(seat))
            totals["dry"] += GrabacBegan("dry") in end.events
        shares.append(share)
    # The plays of one deal share their cards, so the deal is the independent sample.
    mean, margin = statistics.mean(shares), 1.96 * statistics.stdev(shares) / deals**0.5
    return {
        "win_share": round(mean, 4),
        "ci95": [round(mean - margin, 4), round(mean + margin, 4)],
        "deals": deals,
        "plays": deals * seats,
        "ended_by_15_rounds": totals["dry"],
        **{key: round(totals[key] / deals / seats, 2) for key in ("points", "rival_points", "calls")},
        "mean_ms": round(statistics.mean(costs), 2),
        "p99_ms": round(statistics.quantiles(costs, n=100)[-1], 2),
        "max_ms": round(max(costs), 2),
    }


def staged(*groups, seats=2, rules=RULES):
    """A deal from the top of its deck: each hand, the centre, then the reserve. Seat 0 starts."""
    top = tuple(" ".join(groups).split())
    return new_deal(top + tuple(card for card in DECK if card not in top), seats, seats - 1, rules)


def played(levels, seed, rules=RULES):
    deal = new_deal(shuffled(Random(seed)), len(levels), 0, rules)
    return list(positions(deal, [player(level) for level in levels], seed))

"""Seeded finished deals and matches, for the tests of everything that is drawn from results."""

from functools import cache
from random import Random

from data.store.games.results import record_deal, record_match
from engine.actions import Dalje, Grab, Remont, Stop, Sulundar, Swap
from engine.cards import shuffled
from engine.combinations import combinations_in, kind_of
from engine.deal import new_deal
from engine.play import apply
from engine.results import DealResult, MatchResult, Participant
from engine.rules import Rules

GUILD, OTHER_GUILD, CHANNEL = 1001, 1002, 2001
NOON = 1_799_236_800  # Wednesday 6 January 2027, 12:00 UTC
DAY = 24 * 3600
COMPUTER = Participant(None, "Robot", computer=True)
ERASED = Participant(None, "")


def person(number):
    return Participant(700_000_000_000_000_000 + number * 1_000_003, f"Igrač-{number}-Љ")


@cache
def finished_deal(seats, seed=0):
    """Careless play, with Sulundars, grabs, wrong grabs and missed chances."""
    rng = Random(seed)
    deal = new_deal(shuffled(rng), seats, rng.randrange(seats), Rules())
    while deal.phase != "over":
        deal = apply(deal, _careless_action(deal, rng))
    return deal


def _careless_action(deal, rng):
    if deal.phase == "remont":
        return Remont(deal.dealer, deal.centre[:2])
    if deal.phase == "grabac":
        seat, luck = rng.choice(sorted(set(range(deal.seats)) - deal.out)), rng.random()
        cards = tuple(rng.sample(deal.pool, 4)) if luck < 0.3 else next(combinations_in(deal.pool, "both"))
        return Stop() if luck < 0.15 else Grab(seat, cards)
    hand = deal.hands[deal.turn]
    if kind_of(hand, "both"):
        return Sulundar(deal.turn)
    swaps = [Swap(deal.turn, give, take) for give in hand for take in deal.centre]
    scoring = [swap for swap in swaps if apply(deal, swap).swapped]
    return Dalje(deal.turn) if rng.random() < 0.2 else rng.choice(scoring or swaps)


def results(match_id, players, *, seeds=(0,), places=None, forfeited=(), guild=GUILD, channel=CHANNEL, at=NOON):
    """A match's deals and its result. The places follow the points unless they are given."""
    shared = {"match_id": match_id, "venue": f"{guild}/{channel}", "finished_at": at, "players": tuple(players)}
    shared["rated"] = not any(player.computer for player in players)  # as a table decides
    deals = [
        DealResult(number=number, deal=finished_deal(len(players), seed), **shared)
        for number, seed in enumerate(seeds, 1)
    ]
    points = tuple(map(sum, zip(*(result.deal.scores for result in deals), strict=True)))
    merits = [-1 if seat in forfeited else score for seat, score in enumerate(points)]
    places = places or [1 + sum(other > merit for other in merits) for merit in merits]
    return deals, MatchResult(points=points, places=tuple(places), forfeited=frozenset(forfeited), **shared)


async def store(database, deals, match):
    def record(db):
        for deal in deals:
            record_deal(db, deal)
        return record_match(db, match) if match else ()

    return await database.transact(record)


async def play(database, match_id, players, **details):
    return await store(database, *results(match_id, players, **details))

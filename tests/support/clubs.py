"""Simulated clubs, whose members have a known skill and the luck of the engine's own deals."""

from collections import Counter, defaultdict
from itertools import permutations
from math import floor
from random import Random
from statistics import mean
from typing import NamedTuple

from engine.actions import Stop
from engine.computer import first_grab
from engine.play import apply
from engine.rating import Skill, rate
from tests.support.computers import played

MATCHES_A_MONTH = 120
TABLE_SHARES = {2: 30, 3: 25, 4: 22, 5: 12, 6: 8, 11: 3}  # in percent, by the number of seats
ACTIVITY_SPREAD = 1.5  # of its logarithm, so that a few play most evenings and many hardly ever


def expected_score(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def points_of_a_deal(seats, seed):
    """Among equal computer players, Grabac included."""
    deal = played(["normal"] * seats, seed)[-1]
    while deal.phase != "over":
        plan = first_grab(deal, dict.fromkeys(range(seats), "normal"), seed)
        deal = apply(deal, plan[1] if plan else Stop())
    return deal.scores


class Luck:
    """A player's points are those of a seat in a sampled deal, and more or fewer by their skill."""

    def __init__(self, deals):
        """`deals` has the sampled points by the number of seats."""
        self._deals = deals
        self._points_for_100 = {seats: _worth_of_100(sample) for seats, sample in deals.items()}

    def places(self, skills, rng):
        """By player, like `skills`."""
        seats = len(skills)
        luck = rng.sample(rng.choice(self._deals[seats]), seats)
        level, slope = mean(skills.values()), self._points_for_100[seats] / 100
        points = {
            player: own + floor(slope * (skill - level) + rng.random())
            for own, (player, skill) in zip(luck, skills.items(), strict=True)
        }
        return {player: 1 + sum(other > own for other in points.values()) for player, own in points.items()}


def _worth_of_100(sample):
    """The lead in points that wins as often as a lead of 100 Elo should."""
    margins = Counter(own - other for points in sample for own, other in permutations(points, 2))

    def score(lead):
        return sum(count * min(max(margin + lead + 1 / 2, 0), 1) for margin, count in margins.items()) / margins.total()

    return next(step / 100 for step in range(10_000) if score(step / 100) >= expected_score(100))


class Club(NamedTuple):
    skills: dict[int, float]
    activity: dict[int, float]
    months: list[list[dict[int, int]]]  # Each match is its players' places.


def simulate_club(luck, seed, spread, months, members=30):
    rng = Random(seed)
    skills = {member: rng.gauss(1500, spread) for member in range(members)}
    activity = {member: rng.lognormvariate(0, ACTIVITY_SPREAD) for member in skills}
    sizes = {seats: share for seats, share in TABLE_SHARES.items() if seats <= members}

    def match():
        (seats,) = rng.choices(list(sizes), sizes.values())
        first_to_come = sorted(skills, key=lambda member: rng.expovariate(activity[member]))[:seats]
        return luck.places({member: skills[member] for member in first_to_come}, rng)

    return Club(skills, activity, [[match() for _ in range(MATCHES_A_MONTH)] for _ in range(months)])


class Ratings:
    """The product's ratings of one club."""

    def __init__(self):
        self.skills = defaultdict(Skill)

    def play(self, places):
        rated = rate({player: self.skills[player] for player in places}, places)
        self.skills |= {player: each.skill for player, each in rated.items()}

    def rating(self, player):
        return self.skills[player].rating

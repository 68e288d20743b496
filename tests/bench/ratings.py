"""How well ratings find the best player: `uv run --with glicko2 --with trueskill python -m tests.bench.ratings`.

Every system rates the same simulated results, under the same rules for a place and a title.
"""

import argparse
import copy
from collections import Counter, defaultdict
from itertools import combinations, permutations
from math import log
from statistics import correlation, mean, median

from engine.rating import MATCHES_TO_RANK
from tests.support.clubs import TABLE_SHARES, Luck, Ratings, expected_score, points_of_a_deal, simulate_club

SAMPLED_DEALS = 200  # for each size of table
FARMED_WINS = 50
ACCOMPLICE, NEWCOMER = -1, -2


def score(own_place, other_place):
    if own_place == other_place:
        return 0.5
    return float(own_place < other_place)


class Elo:
    """K is 32, shared among the rivals."""

    def __init__(self):
        self.ratings = defaultdict(lambda: 1500.0)

    def play(self, places):
        before = {player: self.ratings[player] for player in places}
        for own, other in permutations(places, 2):
            surprise = score(places[own], places[other]) - expected_score(before[own] - before[other])
            self.ratings[own] += 32 * surprise / (len(places) - 1)

    def rating(self, player):
        return self.ratings[player]


class Glicko2:
    """The package's defaults, with each match as a rating period."""

    def __init__(self):
        import glicko2

        self.players = defaultdict(glicko2.Player)

    def play(self, places):
        before = {player: (self.players[player].rating, self.players[player].rd) for player in places}
        for own in places:
            rivals = [(*before[other], score(places[own], places[other])) for other in places if other != own]
            self.players[own].update_player(*zip(*rivals, strict=True))

    def rating(self, player):
        return self.players[player].rating


class TrueSkill:
    """The package's defaults and its mean, on a scale where a lead of 100 wins 64% of duels."""

    def __init__(self):
        import trueskill

        beta = 197
        self.model = trueskill.TrueSkill(mu=1500, sigma=2 * beta, beta=beta, tau=beta / 50)
        self.skills = defaultdict(self.model.create_rating)

    def play(self, places):
        teams = self.model.rate([[self.skills[player]] for player in places], list(places.values()))
        self.skills |= {player: skill for player, (skill,) in zip(places, teams, strict=True)}

    def rating(self, player):
        return self.skills[player].mu


SYSTEMS = {"dimnjak": Ratings, "elo": Elo, "glicko2": Glicko2, "trueskill": TrueSkill}


def play(system, matches):
    """Returns the log-loss of each pair's result as it was predicted, and the most that a rating has moved."""
    losses, furthest = [], 0
    for places in matches:
        before = {player: system.rating(player) for player in places}
        for own, other in combinations(places, 2):
            chance, result = expected_score(before[own] - before[other]), score(places[own], places[other])
            losses.append(-result * log(chance) - (1 - result) * log(1 - chance))
        system.play(places)
        furthest = max(furthest, *(abs(system.rating(player) - before[player]) for player in places))
    return losses, furthest


def appearances(matches):
    return Counter(player for places in matches for player in places)


def qualified(season):
    return [player for player, count in appearances(season).items() if count >= MATCHES_TO_RANK]


def champions(system, season):
    winners = {player for places in season for player, place in places.items() if place == 1}
    ratings = {player: system.rating(player) for player in qualified(season) if player in winners}
    return [player for player, rating in ratings.items() if rating == max(ratings.values())]


def rank_correlation(system, skills, players):
    def ranks(values):
        return [sum(other < own for other in values) + values.count(own) / 2 for own in values]

    return correlation(ranks([system.rating(each) for each in players]), ranks([skills[each] for each in players]))


def measure_honest(system, club):
    *earlier, season = club.months
    _, furthest = play(system, [match for month in earlier for match in month])
    _, furthest_in_season = play(system, season)
    in_all = appearances(match for month in club.months for match in month)
    contenders = [player for player in appearances(season) if in_all[player] >= MATCHES_TO_RANK]
    best_three = sorted(contenders, key=club.skills.get)[-3:]
    return {
        "correlation, qualified": rank_correlation(system, club.skills, qualified(season)),
        "correlation, all who played": rank_correlation(system, club.skills, list(appearances(season))),
        "champion in best three": mean(each in best_three for each in champions(system, season)),
        "furthest move": max(furthest, furthest_in_season),
    }


def measure_farming(honest, new_system, club):
    """How often 50 wins over an accomplice bring the title to the member who is nearest to the average skill."""
    farmer = min(club.skills, key=lambda member: abs(club.skills[member] - mean(club.skills.values())))
    wins, losses = [{farmer: 1, ACCOMPLICE: 2}] * FARMED_WINS, [{farmer: 2, ACCOMPLICE: 1}] * FARMED_WINS
    history = [match for month in club.months for match in month]
    with_erasures = []
    for number, month in enumerate(club.months):
        with_erasures += month + [{farmer: 1, ACCOMPLICE - number: 2}] * FARMED_WINS

    def takes_title(system, matches, who=farmer):
        play(system, matches)
        return float(who in champions(system, club.months[-1] + matches[-FARMED_WINS:]))

    return {
        "farms once": takes_title(copy.deepcopy(honest), wins),
        "farms every season": takes_title(new_system(), [match for month in club.months for match in month + wins]),
        "the accomplice erases itself every season": takes_title(new_system(), with_erasures),
        "first loses 50 to them": takes_title(new_system(), losses + history + wins),
        "farms as a newcomer": takes_title(
            copy.deepcopy(honest), [{NEWCOMER: 1, ACCOMPLICE: 2}] * FARMED_WINS, NEWCOMER
        ),
    }


def measure_club(new_system, club, close_club):
    system, close = new_system(), new_system()
    figures = measure_honest(system, club) | measure_farming(system, new_system, club)
    for month in close_club.months:
        losses, _ = play(close, month)
    return figures | {"log-loss, spread 50": mean(losses)}


def measure_friends(club):
    """In the last month of a club whose members only play each other."""
    system, moved = Ratings(), []
    for places in [match for month in club.months[:-1] for match in month]:
        system.play(places)
    for places in club.months[-1]:
        before = {player: system.rating(player) for player in places}
        system.play(places)
        moved += [system.rating(player) != rating for player, rating in before.items()]
    pairs = [
        (better, worse) for better, worse in permutations(club.skills, 2) if club.skills[better] > club.skills[worse]
    ]
    in_order = [(club.skills[a] - club.skills[b], system.rating(a) > system.rating(b)) for a, b in pairs]
    return in_order, mean(moved)


def report_friends(luck, seeds, members):
    measured = [measure_friends(simulate_club(luck, seed, 100, 12, members)) for seed in seeds]
    pairs = [pair for in_order, _ in measured for pair in in_order]
    clear = [is_right for gap, is_right in pairs if gap >= 50]
    moved = [share for _, share in measured]
    print(f"{members} friends after a year, {len(seeds)} groups")
    print(
        f"  pairs in order: {mean(right for _, right in pairs):.3f}, and of those 50 or more apart: {mean(clear):.3f}"
    )
    print(f"  results that move a rating: median {median(moved):.2f}, least {min(moved):.2f}", flush=True)


def report(name, measured):
    print(f"{name}, {len(measured)} clubs")
    for figure in measured[0]:
        summary = max if figure == "furthest move" else mean
        print(f"  {figure}: {summary(each[figure] for each in measured):.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clubs", type=int, default=200)
    parser.add_argument("--groups", type=int, default=100, help="of two friends, and of four")
    parser.add_argument("--seeds", default="held-out", help="names the series of clubs; tune on another")
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    arguments = parser.parse_args()
    luck = Luck({seats: [points_of_a_deal(seats, seed) for seed in range(SAMPLED_DEALS)] for seats in TABLE_SHARES})
    seeds = [f"{arguments.seeds} {number}" for number in range(arguments.clubs)]
    clubs = [(simulate_club(luck, seed, 100, 3), simulate_club(luck, seed, 50, 3)) for seed in seeds]
    for name in arguments.only:
        report(name, [measure_club(SYSTEMS[name], *pair) for pair in clubs])
    for members in (2, 4) if arguments.groups else ():
        report_friends(luck, seeds[: arguments.groups], members)


if __name__ == "__main__":
    main()

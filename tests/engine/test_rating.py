from itertools import pairwise
from random import Random

import pytest

from engine.rating import MATCHES_TO_RANK, Skill, rate
from tests.support.clubs import Ratings, expected_score


def ratings(skills, places, **details):
    rated = rate(dict(enumerate(skills)), dict(enumerate(places)), **details)
    return [each.skill.rating for each in rated.values()]


def duels(club, winner, loser, count):
    for _ in range(count):
        club.play({winner: 1, loser: 2})


def test_newcomers_are_ordered_by_their_places():
    assert ratings([Skill()] * 4, [2, 1, 4, 3]) == [1513, 1539, 1461, 1487]


def test_a_shared_first_place_is_shared_and_third_gains_nothing():
    first, also_first, third, fourth = ratings([Skill()] * 4, [1, 1, 3, 4])
    assert first == also_first > 1500 > third > fourth


def test_an_upset_moves_ratings_further_than_the_expected_result():
    strong, weak = Skill(1700, 60, 30), Skill(1400, 60, 30)
    assert 1700 - ratings([strong, weak], [2, 1])[0] > 3 * (ratings([strong, weak], [1, 2])[0] - 1700) > 0


@pytest.mark.parametrize(("rivals", "gain"), [(Skill(), 71), (Skill(1700, 35, 99), 80)])
def test_a_newcomer_who_wins_among_eleven_gains_at_most_80(rivals, gain):
    assert ratings([Skill(), *[rivals] * 10], range(1, 12))[0] == 1500 + gain


def test_no_match_breaks_a_limit_or_rewards_a_last_place():
    rng, skills = Random(1), dict.fromkeys(range(12), Skill())
    for _ in range(400):
        skills[rng.randrange(100)] = Skill(rng.uniform(1100, 1900))
        players = rng.sample(sorted(skills)[:14], rng.choice([2, 2, 3, 4, 11]))
        places = {player: player + rng.randrange(3) for player in players}
        forfeited = {player for player in players if rng.random() < 0.1}
        rated = rate({player: skills[player] for player in players}, places, forfeited, played=rng.random() < 0.9)
        for player, (new, _) in rated.items():
            change = new.rating - skills[player].rating
            is_last = all(places[other] < places[player] for other in players if other != player)
            assert abs(change) <= 80 and all(abs(net) < 60.001 for net in new.won_from.values())
            assert change < 0 if player in forfeited else change <= 0 or not is_last
            skills[player] = new


def test_points_that_were_parked_with_an_accomplice_cannot_be_collected():
    club = Ratings()
    duels(club, "accomplice", "farmer", 100)
    assert club.rating("farmer") == 1440
    duels(club, "farmer", "accomplice", 300)
    assert club.rating("farmer") == 1560


def test_the_cap_is_reported_only_when_it_shows_and_resigning_costs_even_beyond_it():
    def duel(won_before, **details):
        skills = {0: Skill(won_from={1: won_before}), 1: Skill(won_from={0: -won_before})}
        return [(new.rating, is_capped) for new, is_capped in rate(skills, {0: 1, 1: 2}, **details).values()]

    assert duel(37.7) == [(1522, False), (1478, False)]
    assert duel(50) == [(1510, True), (1490, True)]
    assert duel(60, forfeited={1}, played=False) == [(1499, True)]


@pytest.mark.parametrize("friends", [2, 4])
def test_friends_who_only_play_each_other_are_in_order_and_still_move_after_a_year(friends):
    rng, club, moved = Random(friends), Ratings(), []
    for played in range(1000):
        better, worse = sorted(rng.sample(range(friends), 2))
        assert friends > 2 or club.skills[0].provisional == (played < MATCHES_TO_RANK)
        before, wins = club.rating(better), rng.random() < expected_score(150 * (worse - better))
        club.play({better: 1, worse: 2} if wins else {better: 2, worse: 1})
        moved.append(club.rating(better) != before)
    assert all(club.rating(better) > club.rating(worse) for better, worse in pairwise(range(friends)))
    assert sum(moved[-100:]) > 30

from engine.rating import PROVISIONAL_MATCHES, Skill, rate


def ratings(skills, places):
    return [skill.rating for skill in rate(skills, places)]


def test_newcomers_are_ordered_by_their_places():
    assert ratings([Skill()] * 4, [2, 1, 4, 3]) == [1522, 1567, 1433, 1478]


def test_a_shared_first_place_is_shared_and_third_gains_nothing():
    first, also_first, third, fourth = ratings([Skill()] * 4, [1, 1, 3, 4])
    assert first == also_first > 1500 > third > fourth


def test_an_upset_moves_ratings_further_than_the_expected_result():
    strong, weak = Skill(1700, 60, 30), Skill(1400, 60, 30)
    assert 1700 - ratings([strong, weak], [2, 1])[0] > 3 * (ratings([strong, weak], [1, 2])[0] - 1700) > 0


def test_a_rating_settles_and_still_moves_after_a_thousand_matches():
    pair = [Skill(), Skill()]
    for played in range(1000):
        assert pair[0].provisional == (played < PROVISIONAL_MATCHES)
        pair = rate(pair, [1, 2] if played % 2 else [2, 1])
    assert 5 <= ratings(pair, [1, 2])[0] - pair[0].rating <= 15

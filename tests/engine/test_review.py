from engine.actions import Dalje, Give, Odzacar, Stop, Sulundar, Swap
from engine.cards import DECK
from engine.combinations import best_in, kind_of
from engine.record import Record, record_of
from engine.review import LeftInPool, MissedSulundar, MissedSwap, review
from engine.rules import Rules
from tests.support.history import finished_deal

JUNK = "2S 6D 9C QD"
CENTRE = "5H JS 8D KH"


def missed(hand, *actions):
    """The chances missed by each action, where seat 0 holds `hand` and starts."""
    dealt = f"{hand} {JUNK} {CENTRE}".split()
    deck = (*dealt, *(card for card in DECK if card not in dealt))
    record = Record(format=1, players=("a", "b"), dealer=1, rules=Rules(odzacar="limited"), deck=deck, actions=actions)
    return [step.missed for step in review(record)][1:]


def test_passing_over_a_scoring_swap_names_the_best_one():
    assert missed("3H 4H 4D 9H", Dalje(0)) == [(MissedSwap(0, "9H", "5H", ("3H", "4H", "4D", "5H")),)]


def test_a_swap_for_one_point_misses_the_swap_for_two():
    ((chance,),) = missed("3H 4H 4D 9H", Swap(0, "4D", "KH"))
    assert (chance.give, chance.take) == ("9H", "5H")


def test_the_best_swap_and_a_hopeless_hand_miss_nothing():
    assert missed("3H 4H 4D 9H", Swap(0, "9H", "5H"), Sulundar(0)) == [(), ()]
    assert missed("AS 4C 7H 10D", Dalje(0)) == [()]


def test_holding_a_combination_is_a_miss_only_once_it_is_broken_up():
    held = (MissedSulundar(0, ("3H", "3D", "4H", "4D")),)
    assert missed("3H 3D 4H 4D", Dalje(0), Odzacar(1), Give(0, "3H")) == [(), (), held]
    assert missed("3H 3D 4H 4D", Swap(0, "3H", "JS"))[0][-1:] == held


def test_the_last_step_shows_what_could_still_have_been_grabbed():
    stopped = 0
    for seed in range(30):
        deal = finished_deal(6, seed)
        steps = list(review(record_of(deal, "abcdef")))
        left = [chance.cards for step in steps for chance in step.missed if isinstance(chance, LeftInPool)]
        cards = [card for four in left for card in four]
        assert steps[-1].deal == deal
        assert tuple(event for step in steps for event in step.events) == deal.events
        assert all(kind_of(four, "both") for four in left)
        assert len(cards) == len(set(cards) & set(deal.pool))
        assert not best_in(set(deal.pool) - set(cards), "both")
        stopped += deal.actions[-1] == Stop()
    assert stopped

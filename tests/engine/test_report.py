"""The chances through a deal, and the verdicts on its moves."""

from random import Random

import pytest
from msgspec.structs import replace

from engine.actions import Dalje, Give, Odzacar, Remont, Sulundar, Swap
from engine.cards import DECK
from engine.events import Called, Declared
from engine.play import apply
from engine.record import record_of, replay
from engine.report.chances import chances
from engine.report.timeline import MOST_MOMENTS, timeline
from engine.report.verdicts import MOST_JUDGED, Decision, assess, decisions, judge
from engine.rules import Rules
from engine.view import view_of
from tests.support.chances import check, whole_deal
from tests.support.computers import played, staged, with_a_known_spare_card
from tests.support.playouts import HOUSE_RULES, eager, playout


def recorded(deal, *actions):
    for action in actions:
        deal = apply(deal, action)
    return record_of(deal, [""] * deal.seats)


def endless_calls(rounds):
    deal = staged("2S 6H 9D QC", "3S 6D 9H KC", rules=Rules(odzacar="free"))
    there, back = ([Odzacar(0), Give(0, a), Give(1, b)] for a, b in (("2S", "3S"), ("3S", "2S")))
    return recorded(deal, *(there + back) * rounds)


@pytest.mark.parametrize("seats", range(2, 12))
def test_chances_sum_to_one_and_end_at_the_result(seats):
    *_, end = playout(seats, HOUSE_RULES[seats], eager, seats)
    moments = timeline(recorded(end))
    assert all(sum(moment.chances) == pytest.approx(1) and min(moment.chances) >= 0 for moment in moments)
    winners = [score == max(end.scores) for score in end.scores]
    assert moments[-1].chances == tuple(won / sum(winners) for won in winners)
    for kind, field in (Declared, "declarer"), (Called, "caller"):
        marked = [getattr(moment, field) for moment in moments if getattr(moment, field) is not None]
        assert marked == [event.seat for event in end.events if isinstance(event, kind)]


@pytest.mark.parametrize("seats", range(2, 12))
def test_a_point_more_is_always_a_better_chance(seats):
    for deal in whole_deal(seats, "test")[::4]:
        if deal.turn is not None:
            assert chances(replace(deal, scores=(deal.scores[0] + 1, *deal.scores[1:])))[0] > chances(deal)[0]


def test_whoever_is_out_of_the_race_and_behind_has_no_chance():
    deal = next(deal for deal in whole_deal(6, "test") if deal.phase == "grabac")
    last = deal.scores.index(min(deal.scores))
    assert chances(deal)[last] > 0 == chances(replace(deal, out=frozenset({last})))[last]


def test_the_chances_beat_the_points_alone():
    brier = check(2, 150, "test")["brier"]
    assert brier["model"] < brier["points"]


@pytest.mark.parametrize("seats", [2, 4])
def test_reshuffling_what_a_player_could_not_know_changes_no_verdict(seats):
    record = recorded(played(["easy"] * seats, 1)[14])
    *_, deal = states = list(replay(record))
    named = {card for event in deal.events for card in DECK if repr(card) in repr(event)}
    seen = named.union(*(state.hands[0] + state.centre for state in states))
    hidden = [card for card in record.deck if card not in seen]
    others = iter(Random(0).sample(hidden, len(hidden)))
    reshuffled = replace(record, deck=tuple(card if card in seen else next(others) for card in record.deck))
    *_, other_deal = replay(reshuffled)
    assert other_deal.hands[1:] != deal.hands[1:]
    assert assess(record, 0).verdicts
    assert assess(reshuffled, 0) == assess(record, 0)


@pytest.mark.parametrize(
    ("hand", "move", "reason"),
    [("5S 6H 7D 7C", Swap(0, "6H", "KS"), "scores"), ("3S 4H 5D JC", Swap(0, "4H", "KS"), "completes")],
)
@pytest.mark.parametrize("scores", [(0, 0), (8, 0), (0, 8)])
def test_throwing_away_two_points_is_named_whatever_the_score(hand, move, reason, scores):
    deal = replace(staged(hand, "AS 8H 10D QC", "KS 2H 9D 9C"), scores=scores)
    verdict = judge(Decision(0, view_of(deal, 0), move))
    assert verdict.grade
    assert (verdict.advice.reason, verdict.advice.n) == (reason, 2)


def test_a_swap_counts_with_the_call_that_its_player_made_straight_after_it():
    view, swap = view_of(with_a_known_spare_card(), 0), Swap(0, "2C", "7H")
    assert judge(Decision(0, view, swap, then_called=True)).chance > judge(Decision(0, view, swap)).chance + 0.02
    deal = staged("2S 6H 9D QC", "3S 6D 9H KC", "AS 4H 7D JC", rules=Rules(odzacar="limited"))
    record = recorded(deal, Dalje(0), Odzacar(1), Give(0, "2S"), Give(1, "3S"), Dalje(1), Dalje(0))
    assert not any(each.then_called for each in decisions(record, 0)[0])
    assert decisions(recorded(deal, Dalje(0), Odzacar(0)), 0)[0][0].then_called


def test_hard_is_more_accurate_than_easy_and_makes_no_blunder():
    hard, easy = (assess(recorded(played([level, "normal"], 2)[-1]), 0) for level in ("hard", "easy"))
    assert hard.accuracy > easy.accuracy
    assert "blunder" not in [verdict.grade for verdict in hard.verdicts]
    losses = sorted((verdict.loss for verdict in easy.verdicts if verdict.grade), reverse=True)
    assert [verdict.loss for verdict in easy.costliest] == losses[:3]


@pytest.mark.parametrize("rules", HOUSE_RULES[::5])
def test_any_legal_move_gets_a_verdict(rules):
    *_, end = playout(3, rules, eager, 1)
    assessment = assess(recorded(end), end.dealer)
    assert 0 <= assessment.accuracy <= 100


def test_the_order_of_a_remonts_cards_is_no_matter():
    deal = apply(apply(staged("2S 6H 9D QC", "3S 6D 9H KC", "AS 4H 7D JC"), Dalje(0)), Dalje(1))
    one, other = (judge(Decision(2, view_of(deal, 1), Remont(1, cards))) for cards in (("AS", "JC"), ("JC", "AS")))
    assert one.cost == other.cost


def test_unattended_moves_and_declaring_two_points_are_not_judged():
    deal = staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 2H 9D 9C")
    record = recorded(deal, Dalje(0), Swap(1, "AS", "9D"), Swap(0, "JC", "2H"), Sulundar(0))
    assert [each.action for each in decisions(record, 0)[0]] == [0, 2]
    assert [each.action for each in decisions(record, 0, {0})[0]] == [2]


def test_a_very_long_deal_is_sampled():
    record = endless_calls(150)
    chosen, choices = decisions(record, 0)
    assert (len(chosen), choices) == (MOST_JUDGED, 600)
    assert chosen[-1].action > 880
    assert len(timeline(record)) <= MOST_MOMENTS + 1

"""The chances through a deal, and the verdicts on its moves."""

from random import Random

import pytest
from msgspec.structs import replace

from data.language.report import word_decider, word_flawless, word_stakes
from data.language.voice import Voice
from engine.actions import Dalje, Give, Grab, Odzacar, Remont, Sulundar, Swap
from engine.cards import DECK
from engine.computer.advice import Fact, Reason
from engine.events import Called, Declared, Fumbled, Grabbed
from engine.play import apply
from engine.record import record_of, replay
from engine.report.chances import chances
from engine.report.decider import MissedGrab, decider, missed_grab
from engine.report.retry import judge_retry
from engine.report.timeline import MOST_MOMENTS, timeline
from engine.report.verdicts import MOST_JUDGED, Assessment, Decision, Verdict, assess, decisions, judge
from engine.rules import Rules
from engine.view import view_of
from tests.support.chances import check, whole_deal
from tests.support.computers import played, staged
from tests.support.playouts import HOUSE_RULES, eager, playout
from tests.support.reasons import holds
from tests.support.students import studied, with_a_blunder

EN = Voice("en")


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
    brier = check(2, 100, "test")["brier"]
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
    ("hand", "move", "claim"),
    [("5S 6H 7D 7C", Swap(0, "6H", "KS"), "scores"), ("3S 4H 5D JC", Swap(0, "4H", "KS"), "completes")],
)
@pytest.mark.parametrize("scores", [(0, 0), (12, 0), (0, 12)])
def test_throwing_away_two_points_is_named_whatever_the_score(hand, move, claim, scores):
    deal = replace(staged(hand, "AS 8H 10D QC", "KS 2H 9D 9C"), scores=scores)
    verdict = judge(Decision(0, view_of(deal, 0), move))
    assert Assessment((verdict,), 1).mistakes == [verdict]
    assert (verdict.reason.why.claim, verdict.passed_up, verdict.grade) == (claim, 2, "missed_points")
    assert (word_stakes(EN, verdict) is None) == (scores != (0, 0))


@pytest.mark.parametrize(("scores", "is_listed"), [((0, 0), True), ((14, 0), False)])
def test_a_slip_in_a_decided_deal_is_left_out(scores, is_listed):
    deal = replace(staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 8C 9D 9C"), scores=scores)
    verdict = judge(Decision(0, view_of(deal, 0), Swap(0, "4H", "8C")))
    assert bool(Assessment((verdict,), 1).listed) == is_listed


@pytest.mark.parametrize("turns_ended", [0, 2])
def test_a_pass_gets_a_true_reason_or_no_verdict_and_a_missed_run_is_listed_before_it(turns_ended):
    deal = replace(staged("AD 2D 8S QD", "3S 7H 10C KH", "5C 2C 2H 6H"), turns_ended=turns_ended)
    passed = judge(Decision(0, view_of(deal, 0), Dalje(0)))
    assert passed is None or (holds(deal, passed.reason) and not passed.reason.why.claim.startswith("no_"))
    later = replace(staged("3S 4H 4D QD", "7S 7H 10C KH", "5C 9C 9H JH"), scores=(2, 9))
    missed = judge(Decision(20, view_of(later, 0), Dalje(0)))
    assert Assessment((passed, missed), 2).mistakes[0].reason.why.cards == ("3S", "4H", "4D", "5C")


def test_scoring_earns_no_praise():
    deal = staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 2H 9D 9C")
    assert judge(Decision(0, view_of(deal, 0), Swap(0, "JC", "2H"))) is None


def test_hard_is_more_accurate_than_careless_play_whose_reasons_all_hold():
    hard, states = studied("hard", 4, "test"), studied("careless", 2, "test")
    assessment = assess(recorded(states[-1]), 0)
    assert assess(recorded(hard[-1]), 0).accuracy > assessment.accuracy
    assert assessment.mistakes
    assert all(holds(states[each.action], each.reason) for each in assessment.verdicts if each)


def test_planted_blunders_are_corrected():
    planted = list(with_a_blunder(studied("normal", 2, "test"), Random(0)))
    assert {"wrong_grab", "breaks_up_two_points", "passes_over_a_swap_for_2"} <= {kind for kind, _, _ in planted}
    for _, index, deal in planted:
        verdict = judge(decisions(recorded(deal), 0)[0][-1])
        assert (verdict.action, verdict.is_correction, bool(verdict.grade)) == (index, True, True)


def finished(before, *grabs):
    """A deal with so many points for each seat before Grabac, and then these events."""
    laid_down = [Declared(seat, (), "suit") for seat, points in enumerate(before) for _ in range(points)]
    scores = [points + 2 * grabs.count(Grabbed(seat, (), "run")) for seat, points in enumerate(before)]
    return replace(staged(), phase="over", scores=tuple(scores), events=(*laid_down, *grabs))


OWN, THEIRS, WRONG = Grabbed(0, (), "run"), Grabbed(1, (), "run"), Fumbled(0, ())


@pytest.mark.parametrize(
    ("before", "grabs", "words"),
    [
        ((9, 6), (WRONG, THEIRS, THEIRS), "Ana drops out of Grabac at 9–6 against Bo, and it ends 9–10."),
        ((2, 9), (WRONG, THEIRS), "Bo leads Ana 9–2 by then, and wins 11–2."),
        ((9, 2), (WRONG, THEIRS), "Ana leads Bo 9–2 by then, and wins 9–4."),
        ((7, 6), (THEIRS,), "Bo goes in at 6–7 against Ana, grabs 2 points and wins 8–7."),
        ((6, 7), (OWN,), "Ana goes in at 6–7 against Bo, grabs 2 points and wins 8–7."),
        ((6, 7), (THEIRS,), "Ana goes in behind at 6–7, but Bo is quicker, grabs 2 points and wins 9–6."),
        ((6, 8), (OWN,), "It is a tie: Bo and Ana go into Grabac at 8–6, and it ends 8–8."),
    ],
)
def test_the_report_says_what_decided_the_deal(before, grabs, words):
    assert word_decider(EN, decider(finished(before, *grabs), 0), ["Ana", "Bo"]).endswith(words)


RUN, SUIT = ("5D", "6S", "6H", "7S"), ("AH", "2H", "9H", "JH")


@pytest.mark.parametrize(
    ("before", "grabs", "pool", "missed"),
    [
        ((6, 7), (Grabbed(1, SUIT, "suit"), Grabbed(1, RUN, "run")), (), MissedGrab(RUN, "run", 1)),
        ((6, 7), (), RUN, MissedGrab(RUN, "run", None)),
        ((7, 7), (), RUN, MissedGrab(RUN, "run", None)),
        ((6, 7), (WRONG, Grabbed(1, RUN, "run")), (), None),
        ((9, 2), (Grabbed(1, RUN, "run"),), (), None),
        ((2, 9), (Grabbed(0, RUN, "run"),), (), None),
    ],
)
def test_whoever_did_not_win_is_shown_the_best_that_they_could_have_grabbed(before, grabs, pool, missed):
    assert missed_grab(replace(finished(before, *grabs), pool=pool), 0) == missed


def test_a_wrong_grab_is_compared_with_the_best_in_the_pool():
    deal = replace(staged(), phase="grabac", turn=None, pool=(*RUN, *SUIT, "QD"))
    verdict = judge(Decision(0, view_of(deal, 0), Grab(0, ("AH", "2H", "9H", "QD"))))
    assert (verdict.reason.move.cards, verdict.passed_up) == (RUN, 2)


def a_pass(chance, other_chance, claim="no_outs"):
    return Verdict(0, Dalje(0), Reason(Odzacar(0), Fact("outs"), Dalje(0), Fact(claim)), chance, other_chance)


def test_an_estimate_is_never_shown_as_certain():
    assert "1%, against 99%" in word_stakes(EN, a_pass(0, 1))


def test_a_blunder_is_listed_above_a_slip():
    listed = Assessment((a_pass(0.5, 0.54), a_pass(0.5, 0.8, "waits")), 2).mistakes
    assert [each.grade for each in listed] == ["blunder", "slip"]


@pytest.mark.parametrize(
    ("before", "assessment", "is_blamed"),
    [
        ((2, 9), Assessment((None,), 1), True),
        ((9, 2), Assessment((None,), 1), False),
        ((9, 9), Assessment((None,), 1), False),
        ((2, 9), Assessment((None,), 200), False),
        ((2, 9), Assessment((a_pass(0.01, 0.02),), 1), False),
    ],
)
def test_the_cards_are_blamed_only_for_falling_behind_with_accurate_play(before, assessment, is_blamed):
    was_behind = decider(finished(before), 0).was_behind(0)
    assert ("down to the cards" in word_flawless(EN, assessment, was_behind=was_behind)) == is_blamed


def test_missed_points_decide_only_if_they_cover_the_margin_and_count_once():
    view = view_of(staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 2H 9D 9C"), 0)
    twice = [judge(Decision(0, view, Dalje(0)))] * 2
    assert [decider(finished((6, other)), 0, twice).cause for other in (8, 9)] == ["missed_points", "turns"]


@pytest.mark.parametrize(
    ("move", "is_as_good"),
    [
        (Swap(0, "JC", "2H"), True),
        (Swap(0, "JC", "2C"), True),
        (Swap(0, "3S", "KS"), False),
        (Dalje(0), False),
        (Odzacar(0), False),
    ],
)
def test_another_try_is_as_good_only_if_it_scores_too(move, is_as_good):
    deal = replace(staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 2H 2C 9C"), turns_ended=2)
    view = view_of(deal, 0)
    retry = judge_retry(view, judge(Decision(0, view, Dalje(0))), move)
    assert (retry.is_as_good, retry.reason.why.claim, holds(deal, retry.reason)) == (is_as_good, "completes", True)
    assert move == (retry.reason.move if is_as_good else retry.reason.other)


def test_a_try_that_scores_nothing_either_is_judged_by_the_search():
    view = view_of(staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 8C 9D 9C"), 0)
    mistake = judge(Decision(0, view, Swap(0, "4H", "8C")))
    retry = judge_retry(view, mistake, Swap(0, "4H", "KS"))
    assert not retry.is_as_good
    assert retry.better_chance > retry.chance


@pytest.mark.parametrize("rules", HOUSE_RULES[::7])
def test_any_legal_move_gets_a_verdict(rules):
    *_, end = playout(3, rules, eager, 1)
    assessment = assess(recorded(end), end.dealer)
    assert 0 <= assessment.accuracy <= 100


def test_the_order_of_a_remonts_cards_is_no_matter():
    deal = apply(apply(staged("2S 6H 9D QC", "3S 6D 9H KC", "AS 4H 7D JC"), Dalje(0)), Dalje(1))
    one, other = (judge(Decision(2, view_of(deal, 1), Remont(1, cards))) for cards in (("AS", "JC"), ("JC", "AS")))
    assert one == other


def test_unattended_moves_and_declaring_two_points_are_not_judged():
    deal = staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 2H 9D 9C")
    record = recorded(deal, Dalje(0), Swap(1, "AS", "9D"), Swap(0, "JC", "2H"), Sulundar(0))
    assert [each.action for each in decisions(record, 0)[0]] == [0, 2]
    assert [each.action for each in decisions(record, 0, {0})[0]] == [2]


def test_a_very_long_deal_is_sampled():
    record = endless_calls(150)
    chosen, choices = decisions(record, 0)
    assert (len(chosen), choices) == (MOST_JUDGED, 300)
    assert chosen[-1].action > 880
    assert len(timeline(record)) <= MOST_MOMENTS + 1

"""Reasons and hints, which must be true of the position."""

import pickle
from itertools import pairwise
from random import Random
from typing import get_args

from msgspec.structs import replace

from data.language.hints import Wording
from data.language.voice import Voice
from engine.actions import Dalje, Sulundar, Swap
from engine.combinations import points_of
from engine.computer import advise
from engine.computer.advice import Claim, Comparison, Reason
from engine.computer.hard import legal_plans
from engine.play import apply
from engine.report.verdicts import Decision, judge
from engine.view import view_of
from tests.support.computers import played, staged
from tests.support.reasons import holds


def decisions_in(states):
    return [(deal, deal.awaited[0]) for deal, _ in pairwise(states)]


def with_a_collector(*taken):
    """Seat 1 has been seen to take these cards, and seat 0 holds the last five."""
    deal = staged("5D 10S JH KC", "9C 8H JD AS", " ".join((*taken, "2D", "8D")[:4]))
    for give, take in zip(("8H", "JD", "AS"), taken, strict=False):
        deal = apply(replace(deal, turn=1), Swap(1, give, take))
    return deal


def test_the_reason_for_any_move_over_any_other_is_true():
    rng, claims = Random(1), set()
    positions = [each for seed in range(3) for each in decisions_in(played(["easy"] * (2 + seed % 2), seed))]
    rare = [(staged("5S 6H 7D 7C", "AS 8H 10D QC"), 0), (with_a_collector("5S", "5H", "5C"), 0)]
    for deal, seat in positions + rare * 10:
        view = view_of(deal, seat)
        moves, comparison = list(legal_plans(view, seat).values()), Comparison(view, seat)
        for reason in filter(None, (comparison.reason(*rng.choices(moves, k=2)) for _ in range(8))):
            assert holds(deal, reason), (reason, view)
            claims |= {reason.why.claim, reason.why_not.claim}
    assert claims == set(get_args(Claim)) - {"no_combination"}


def test_the_check_of_reasons_notices_a_wrong_count():
    deal = staged("3S 4H 5D JC", "AS 8H 10D QC", "KS 8C 9D 9C")
    reason = Comparison(view_of(deal, 0), 0).reason(Dalje(0), Swap(0, "4H", "8C"))
    assert holds(deal, reason)
    assert not holds(deal, replace(reason, why=replace(reason.why, for_two=reason.why.for_two[1:])))


def test_a_block_names_the_rival_the_card_and_what_they_took():
    deal = with_a_collector("5S", "5H")
    reason = Comparison(view_of(deal, 0), 0).reason(Dalje(0), Swap(0, "5D", "JD"))
    words = Wording(Voice("en"), ["You", "Ana"])
    assert words.line(reason.move, reason.why) == "Dalje: it keeps 5♦ away from Ana."
    assert words.fact(reason.why_not).startswith("Ana is known to hold 5♠ 5♥, and can now get 5♦")


def test_a_hint_compares_two_moves_truly_and_the_report_does_not_fault_it():
    compared = 0
    for deal, seat in decisions_in(played(["normal", "easy"], 3))[:16]:
        hint = pickle.loads(pickle.dumps(advise(view_of(deal, seat))))
        verdict = judge(Decision(0, view_of(deal, seat), hint.move))
        assert verdict is None or verdict.grade in (None, "best")
        if hint.worse:
            compared += 1
            assert holds(deal, Reason(hint.move, hint.why, *hint.worse))
    assert compared > 12


def test_a_seat_that_is_not_awaited_is_told_only_to_grab_or_declare():
    hint = advise(view_of(played(["normal"] * 6, 2)[-1], 0))
    assert points_of(hint.move.cards, "both") == 2
    assert advise(view_of(staged("2S 6H 9D QC", "3S 3D 4H 5C"), 1)).move == Sulundar(1)
    assert advise(view_of(staged("2S 6H 9D QC", "3S 6D 9H KC"), 1)) is None

"""Reasons, which must be true of the position."""

import pickle
from itertools import islice, pairwise
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from data.language.hints import word_hint
from data.language.voice import Voice
from engine.actions import Dalje, Give, Grab, Odzacar, Remont, Sulundar, Swap
from engine.cards import DECK, label, swapped
from engine.combinations import points_of
from engine.computer import Advice, advise, decide
from engine.computer.advice import Reason, explain
from engine.computer.hard import weigh
from engine.events import Declared
from engine.play import apply
from engine.rules import Rules
from engine.view import view_of
from tests.support.computers import played, staged


def outs(deal, hand, least=1):
    gone = {card for event in deal.events if isinstance(event, Declared) for card in event.cards}
    return {card for card in set(DECK) - gone - set(hand) if best_with(hand, card) >= least}


def best_with(hand, card):
    hands = [swapped(hand, give, card) for give in hand] if len(hand) == 4 else [(*hand, card)]
    return max(points_of(each, "both") for each in hands)


def kept(deal, seat, move):
    if isinstance(move, Give):
        return tuple(card for card in deal.hands[seat] if card != move.card)
    return swapped(deal.hands[seat], move.give, move.take) if isinstance(move, Swap) else deal.hands[seat]


def offered(deal, move):
    if isinstance(move, Give):
        return {move.card}
    if isinstance(move, Swap):
        return set(deal.centre) ^ {move.give, move.take}
    return set(deal.centre) - set(getattr(move, "cards", ()))


def is_true(deal, seat, advice, other):
    move, n, instead = advice.move, advice.n, advice.instead
    hand, other_hand, now = kept(deal, seat, move), kept(deal, seat, other), deal.hands[seat]
    match advice.reason:
        case "scores" | "completes":
            return n == points_of(hand, "both") > 0
        case "goes_for_two":
            return points_of(other_hand, "both") == 1 and n == len(outs(deal, hand, 2))
        case "puts_off_grabac":
            return len(deal.reserve) == 4 and points_of(other_hand, "both")
        case "blocks":
            is_denied = set(advice.cards) <= offered(deal, other) - offered(deal, move)
            return is_denied and set(advice.held) <= set(deal.hands[advice.rival])
        case "disrupts":
            return set(advice.held) <= set(deal.hands[advice.rival])
        case "sets_up":
            return set(advice.cards) <= outs(deal, hand) & {*deal.centre, getattr(move, "give", None)}
        case "more_outs":
            return len(outs(deal, hand)) == n > instead == len(outs(deal, now))
        case "better_outs" | "richer_outs":
            least = 1 + (advice.reason == "richer_outs")
            return len(outs(deal, hand, least)) == n > instead == len(outs(deal, other_hand, least))
        case "builds":
            fours = [swapped(hand, give, *advice.cards) for give in hand] if len(hand) == 4 else [hand + advice.cards]
            return n == max(len(outs(deal, four)) for four in fours)
        case "safer" | "safer_gift":
            return n < instead and advice.rival != seat
        case "keeps_outs" | "keeps_three" | "starts_over" | "balances":
            return n == len(outs(deal, hand))
        case "new_card" | "no_use" | "no_gain":
            return not outs(deal, now) & set(deal.centre)
        case "brings_remont":
            return apply(deal, move).phase != "turn"
        case "shakes_up":
            return isinstance(move, Odzacar)


def test_the_reason_for_any_move_over_any_other_is_true():
    rng, reasons = Random(1), set()
    for seed in range(6):
        for deal, after in pairwise(played(["easy", "easy"], seed)):
            seat = after.actions[-1].seat
            view = view_of(deal, seat)
            moves = sorted(weigh(view, seat, 0, worlds=1), key=repr)
            for move, other in (rng.choices(moves, k=2) for _ in range(3)):
                advice = explain(view, seat, move, other)
                assert is_true(deal, seat, advice, other), (advice, other, view)
                reasons.add(advice.reason)
    assert len(reasons) >= 15


def test_a_block_names_the_rival_the_card_and_what_they_took():
    deal = staged("5D 10S JH KC", "4C 8H JD AS", "5S 5H 2D 8D")
    for swap in (Swap(1, "8H", "5S"), Swap(1, "JD", "5H")):
        deal = apply(replace(deal, turn=1), swap)
    advice = explain(view_of(deal, 0), 0, Dalje(0), Swap(0, "5D", "JD"))
    words = "Say Dalje: that keeps 5♦ from Ana, who has been collecting 5♠ 5♥."
    assert word_hint(Voice("en"), advice, ["You", "Ana"]) == words


def test_a_hint_is_the_hard_move_where_no_call_can_follow():
    deals = played(["normal", "easy"], 3, Rules(odzacar="off"))
    for deal in islice((deal for deal in deals if 0 in deal.awaited), 8):
        view = view_of(deal, 0)
        assert pickle.loads(pickle.dumps(advise(view, 3))).move == decide(view, "hard", 3)


def test_a_hint_in_grabac_is_a_combination_and_a_waiting_seat_gets_none():
    advice = advise(view_of(played(["normal"] * 6, 2)[-1], 0), 0)
    assert points_of(advice.move.cards, "both") == advice.n == 2
    assert advise(view_of(staged("2S 6H 9D QC", "3S 6D 9H KC"), 1), 0) is None


@pytest.mark.parametrize("language", ["en", "sr", "sr-Cyrl"])
def test_every_move_and_reason_has_words(language):
    moves = [Swap(0, "7H", "KS"), Give(0, "7H"), Remont(0, ("7H", "KS")), Grab(0, ("7H", "7S", "8D", "8C"))]
    for move in [*moves, Dalje(0), Sulundar(0), Odzacar(0), None]:
        for reason in get_args(Reason):
            line = word_hint(Voice(language), Advice(move, reason, 2, 1, "run"), ["Ana"])
            assert "\n" not in line
            assert (label("7H") in line) == (move in moves)

"""Checks what a reason says against the cards, by trying every card. It shares no code with the coach."""

import re
from itertools import combinations

from data.language.hints import Wording
from data.language.voice import Voice
from engine.actions import Dalje, Give, Grab, Odzacar, Remont, Sulundar, Swap
from engine.cards import DECK, RANKS
from engine.events import Declared

LADDER = [*RANKS, "A"]  # for the default house rule, with the ace at both ends
RUNS = [set(LADDER[start : start + length]) for length in (1, 2, 3, 4) for start in range(len(LADDER) - length + 1)]
SUITS = {"spade": "S", "heart": "H", "diamond": "D", "club": "C"}
FACES = {"ace": "A", "jack": "J", "queen": "Q", "king": "K"}
WORDING = Wording(Voice("en"), ["Ana"] * 11, lambda cards: "cards")


def points(cards):
    if len(set(cards)) != 4:
        return 0
    return 2 if {card[:-1] for card in cards} in RUNS else int(len({card[-1] for card in cards}) == 1)


def best_with(cards, card):
    return max(points((*three, card)) for three in combinations(cards, 3))


def outs(deal, cards, least):
    gone = {card for event in deal.events if isinstance(event, Declared) for card in event.cards}
    return {card for card in set(DECK) - gone - set(cards) if best_with(cards, card) >= least}


def after(deal, move):
    """The cards that the move leaves with its player, and those that it leaves to others."""
    hand, centre = set(deal.hands[move.seat]), set(deal.centre)
    match move:
        case Swap(_, give, take):
            return hand ^ {give, take}, centre ^ {give, take}
        case Give(_, card):
            return hand - {card}, {card}
        case Remont(_, cards):
            return hand, centre - set(cards)
        case Grab(_, cards):
            return set(cards), set()
    return hand, centre


def says_outs(words, deal, cards, least):
    """Whether the sentence has the right count, and names just those ranks and that suit."""
    wanted = outs(deal, cards, least)
    named = [FACES.get(word, word) for word in re.split(", | or ", re.search("any (.*?) would", words)[1])]
    meant = {card for card in outs(deal, cards, 0) if card[:-1] in named or card[-1] in map(SUITS.get, named)}
    return meant == wanted and f"({len(wanted)} such" in words


def is_true(deal, move, fact):
    hand, offered = after(deal, move)
    centre = set(deal.centre) if isinstance(move, Give) else offered
    cards, words, held = set(fact.cards), WORDING.fact(fact), set(deal.hands[move.seat])
    rivals_hand = set(deal.hands[fact.rival]) if fact.rival != move.seat else set()
    match fact.claim:
        case "scores" | "completes":
            return cards == hand and isinstance(move, Swap | Sulundar | Grab) and f"worth {points(hand)} p" in words
        case "no_score":
            return isinstance(move, Dalje | Odzacar | Give | Remont) or not points(hand)
        case "breaks_up":
            return cards == held and points(held) and not points(hand)
        case "no_combination":
            return cards == hand and not points(hand)
        case "outs" | "outs_for_two":
            return cards == hand and says_outs(words, deal, hand, 1 if fact.claim == "outs" else 2)
        case "no_outs" | "no_outs_for_two":
            return cards == hand and not outs(deal, hand, 1 if fact.claim == "no_outs" else 2)
        case "sets_up":
            return cards <= hand and set(fact.card) <= centre and points(fact.cards + fact.card)
        case "no_set_up":
            return cards == hand and not any(best_with(hand, card) for card in centre)
        case "completes_rival":
            return cards <= rivals_hand and set(fact.card) <= offered and points(fact.cards + fact.card)
        case "helps_rival":
            is_one_short = any(points((*cards, *fact.card, card)) for card in DECK)
            return cards <= rivals_hand and set(fact.card) <= offered and is_one_short
        case "keeps_from_rival":
            return not set(fact.card) & offered
        case "neighbour_holds":
            gives_to_them = fact.rival == (move.seat + 1) % deal.seats
            return gives_to_them and set(fact.card) <= rivals_hand and cards <= held and points(fact.cards + fact.card)
        case "new_card":
            return isinstance(move, Odzacar) and cards <= held and says_outs(words, deal, cards, 1)
        case "waits":
            return isinstance(move, Swap | Dalje) and not points(hand) and move.seat not in deal.callers


def holds(deal, reason):
    """Whether both facts are true, and any counts favour the better move."""
    why, why_not = reason.why, reason.why_not
    counts_outs = why.claim.startswith("outs") and why_not.claim.startswith("outs")
    is_ahead = not counts_outs or len(why.for_two + why.for_one) > len(why_not.for_two + why_not.for_one)
    return bool(is_ahead and is_true(deal, reason.move, why) and is_true(deal, reason.other, why_not))

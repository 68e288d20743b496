"""A finished deal, step by step, with the chances that its players missed."""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from engine.actions import Action, Dalje, Give, Sulundar, Swap
from engine.cards import Card, Cards, in_order, swapped
from engine.combinations import best_in, points_of
from engine.deal import Deal
from engine.events import Event
from engine.record import Record, replay


class MissedSwap(Struct, frozen=True):
    """This swap would have made a combination worth more than the hand that the player ended up with."""

    seat: int
    give: Card
    take: Card
    cards: Cards


class MissedSulundar(Struct, frozen=True):
    """The player held a combination, and broke it up or carried it into Grabac."""

    seat: int
    cards: Cards


class LeftInPool(Struct, frozen=True):
    cards: Cards


Chance: TypeAlias = MissedSwap | MissedSulundar | LeftInPool


class ReviewStep(Struct, frozen=True):
    deal: Deal  # after the step
    events: tuple[Event, ...]
    missed: tuple[Chance, ...]


def review(record: Record) -> Iterator[ReviewStep]:
    """The deal as dealt, then one step for each action."""
    deals = replay(record)
    before = next(deals)
    yield ReviewStep(before, (), ())
    for action, after in zip(record.actions, deals, strict=True):
        missed: list[Chance] = [*_missed_swap(before, action, after), *_lost_hands(before, action, after)]
        if after.phase == "over":
            missed += map(LeftInPool, left_in_pool(after))
        yield ReviewStep(after, after.events[len(before.events) :], tuple(missed))
        before = after


def _missed_swap(before: Deal, action: Action, after: Deal) -> list[MissedSwap]:
    if not isinstance(action, Swap | Dalje) or before.swapped:
        return []
    hand, ace = before.hands[action.seat], before.rules.ace
    swaps = [
        MissedSwap(action.seat, give, take, in_order(swapped(hand, give, take)))
        for give in hand
        for take in before.centre
    ]
    best = max(swaps, key=lambda swap: points_of(swap.cards, ace))
    # If this turn began Grabac the hand is gone, and a swap that did so had made no combination.
    kept = hand if isinstance(action, Dalje) else after.hands[action.seat]
    return [best] if points_of(best.cards, ace) > points_of(kept, ace) else []


def _lost_hands(before: Deal, action: Action, after: Deal) -> list[MissedSulundar]:
    """Holding a combination back is no mistake until it is gone."""
    ace = before.rules.ace
    if after.turn is None:  # Grabac has begun, so every hand is gone
        declarer = action.seat if isinstance(action, Sulundar) else None
        seats = [seat for seat in range(before.seats) if seat != declarer and not _has_given(before, seat)]
    elif isinstance(action, Give) or (isinstance(action, Swap) and not after.swapped):
        seats = [action.seat]
    else:
        return []
    return [MissedSulundar(seat, before.hands[seat]) for seat in seats if points_of(before.hands[seat], ace)]


def _has_given(deal: Deal, seat: int) -> bool:
    return bool(deal.given and deal.given[seat])


def left_in_pool(deal: Deal) -> list[Cards]:
    """Combinations that could all still be grabbed."""
    pool = set(deal.pool)
    left = []
    while cards := best_in(pool, deal.rules.ace):
        left.append(cards)
        pool -= set(cards)
    return left

"""The rules of play: one pure step from a deal and an action to the next deal."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from msgspec.structs import replace

from engine import events
from engine.actions import Action, Dalje, Give, Grab, Move, Odzacar, Remont, Stop, Sulundar, Swap
from engine.cards import HAND_SIZE, Card, Cards, in_order, swapped
from engine.combinations import POINTS, best_in, kind_of
from engine.deal import Deal, PublicDeal
from engine.refusal import Refused
from engine.rules import DRY_ROUNDS

T = TypeVar("T")
MOVES: tuple[type[Move], ...] = (Swap, Dalje, Sulundar, Odzacar, Give, Remont, Grab)
REMONT_SIZE = 2


def obstacle(deal: Deal, seat: int, move: type[Move]) -> str | None:
    """The code of what keeps a seat from this kind of move, whichever cards it names."""
    if deal.phase == "over":
        return "deal_over"
    if deal.phase == "grabac":
        if move is not Grab:
            return "during_grabac"
        return "out" if seat in deal.out else None
    if move is Grab:
        return "no_grabac"
    if deal.phase == "remont":
        if move is not Remont:
            return "during_remont"
        return None if seat == deal.dealer else "not_dealer"
    if move is Remont:
        return "no_remont"
    if deal.phase == "odzacar" and deal.given[seat] is not None:
        return "already_gave"
    if move is Sulundar:
        return None if kind_of(deal.hands[seat], deal.rules.ace) else "no_combination"
    if deal.phase == "odzacar":
        return None if move is Give else "during_odzacar"
    if move is Give:
        return "no_odzacar"
    if move is Odzacar:
        return call_obstacle(deal, seat)
    if seat != deal.turn:
        return "not_your_turn"
    return "already_swapped" if move is Swap and deal.swapped else None


def call_obstacle(deal: PublicDeal, seat: int) -> str | None:
    """The code of why the house rule keeps a seat from calling Odžačar. The phase is not considered."""
    match deal.rules.odzacar:
        case "off":
            return "odzacar_off"
        case "per_hand" if deal.turns_ended < deal.seats:
            return "odzacar_early"
        case "per_hand" if seat in deal.callers:
            return "odzacar_spent"
        case "limited" if seat in deal.callers:
            return "odzacar_used"
    return None


def legal_moves(deal: Deal, seat: int) -> frozenset[type[Move]]:
    return frozenset([move for move in MOVES if obstacle(deal, seat, move) is None])


def apply(deal: Deal, action: Action) -> Deal:
    """The deal after an action, which is added to its `actions` and `events`. Raises `Refused`."""
    if isinstance(action, Stop):
        code = None if deal.phase == "grabac" else "no_grabac"
    else:
        code = obstacle(deal, action.seat, type(action)) if 0 <= action.seat < deal.seats else "no_seat"
    if code:
        raise Refused(code)
    deal = replace(deal, actions=(*deal.actions, action))
    match action:
        case Swap(seat, give, take):
            return _swap(deal, seat, give, take)
        case Dalje(seat):
            return _dalje(deal, seat)
        case Sulundar(seat):
            return _sulundar(deal, seat)
        case Odzacar(seat):
            return _call_odzacar(deal, seat)
        case Give(seat, card):
            return _give(deal, seat, card)
        case Remont(seat, cards):
            return _remont(deal, seat, cards)
        case Grab(seat, cards):
            return _grab(deal, seat, cards)
        case Stop():
            return _end(deal, "time")


def _swap(deal: Deal, seat: int, give: Card, take: Card) -> Deal:
    require_among((give,), deal.hands[seat], "not_in_hand")
    require_among((take,), deal.centre, "not_in_centre")
    hand = in_order(swapped(deal.hands[seat], give, take))
    deal = _log(deal, events.Swapped(seat, give, take))
    deal = replace(deal, hands=_put(deal.hands, seat, hand), centre=swapped(deal.centre, take, give), passes=0)
    # A swap that completes the hand keeps the turn open, so that the seat can declare it.
    return replace(deal, swapped=True) if kind_of(hand, deal.rules.ace) else _end_dry_turn(deal)


def _dalje(deal: Deal, seat: int) -> Deal:
    if deal.swapped:
        return _end_dry_turn(_log(deal, events.Kept(seat)))
    return _end_dry_turn(replace(_log(deal, events.Passed(seat)), passes=deal.passes + 1))


def _sulundar(deal: Deal, seat: int) -> Deal:
    hand, drawn = deal.hands[seat], deal.reserve[:HAND_SIZE]
    kind = kind_of(hand, deal.rules.ace)
    assert kind
    deal = replace(
        _log(deal, events.Declared(seat, hand, kind)),
        hands=_put(deal.hands, seat, in_order(drawn)),
        reserve=deal.reserve[HAND_SIZE:],
        scores=_put(deal.scores, seat, deal.scores[seat] + POINTS[kind]),
        passes=0,
        dry_turns=0,
        callers=deal.callers - {seat} if deal.rules.odzacar == "per_hand" else deal.callers,
    )
    # Under `late`, play goes on with an empty reserve until a Sulundar finds nothing to draw.
    starts_grabac = not drawn if deal.rules.grabac_start == "late" else not deal.reserve
    if starts_grabac:
        return _start_grabac(deal, "empty")
    return _end_turn(deal) if seat == deal.turn else deal


def _call_odzacar(deal: Deal, seat: int) -> Deal:
    deal = _log(deal, events.Called(seat))
    return replace(deal, phase="odzacar", given=(None,) * deal.seats, callers=deal.callers | {seat}, passes=0)


def _give(deal: Deal, seat: int, card: Card) -> Deal:
    require_among((card,), deal.hands[seat], "not_in_hand")
    deal = replace(_log(deal, events.Chose(seat)), given=_put(deal.given, seat, card))
    chosen = [each for each in deal.given if each]
    if len(chosen) < deal.seats:
        return deal
    # Everyone has chosen, and each seat gets the card of the next one, which is its left-hand neighbour.
    received = [events.Received(giver, gave, chosen[(giver + 1) % deal.seats]) for giver, gave in enumerate(chosen)]
    hands = tuple(in_order(swapped(deal.hands[each.seat], each.gave, each.got)) for each in received)
    deal = replace(_log(deal, events.Exchanged(), *received), phase="turn", hands=hands, given=())
    # A turn that was open only to declare a hand is over, since that hand has changed.
    return _end_dry_turn(deal) if deal.swapped else deal


def _remont(deal: Deal, seat: int, cards: Cards) -> Deal:
    require_distinct(cards, REMONT_SIZE, "need_two")
    require_among(cards, deal.centre, "not_in_centre")
    replacements = dict(zip(cards, deal.reserve, strict=False))
    return replace(
        _log(deal, events.Renewed(seat, cards, tuple(replacements.values()))),
        phase="turn",
        centre=tuple(replacements.get(card, card) for card in deal.centre),
        reserve=deal.reserve[REMONT_SIZE:] + cards,
        passes=0,
    )


def _grab(deal: Deal, seat: int, cards: Cards) -> Deal:
    require_distinct(cards, HAND_SIZE, "need_four")
    require_among(cards, deal.pool, "not_in_pool")
    cards = in_order(cards)
    kind = kind_of(cards, deal.rules.ace)
    if kind is None:
        deal = replace(_log(deal, events.Fumbled(seat, cards)), out=deal.out | {seat})
        return _end(deal, "all_out") if len(deal.out) == deal.seats else deal
    return _end_if_no_combination(
        replace(
            _log(deal, events.Grabbed(seat, cards, kind)),
            pool=tuple(card for card in deal.pool if card not in cards),
            scores=_put(deal.scores, seat, deal.scores[seat] + POINTS[kind]),
        )
    )


def _end_turn(deal: Deal) -> Deal:
    """Pass the turn to the left."""
    assert deal.turn is not None
    callers = deal.callers if deal.rules.odzacar == "per_hand" else deal.callers - {deal.turn}
    next_seat = (deal.turn + 1) % deal.seats
    return replace(deal, turn=next_seat, swapped=False, turns_ended=deal.turns_ended + 1, callers=callers)


def _end_dry_turn(deal: Deal) -> Deal:
    """End a turn that brought no Sulundar. Too many of those start Grabac, and a round of passes a remont."""
    deal = replace(_end_turn(deal), dry_turns=deal.dry_turns + 1)
    if deal.dry_turns >= DRY_ROUNDS * deal.seats:
        return _start_grabac(deal, "dry")
    if deal.passes < deal.seats:
        return deal
    return replace(deal, phase="remont") if deal.reserve else _start_grabac(deal, "empty")


def _start_grabac(deal: Deal, cause: Literal["empty", "dry"]) -> Deal:
    return _end_if_no_combination(
        replace(
            _log(deal, events.GrabacBegan(cause)),
            phase="grabac",
            pool=in_order(card for cards in (*deal.hands, deal.centre) for card in cards),
            hands=((),) * deal.seats,
            centre=(),
            turn=None,
            swapped=False,
            given=(),
        )
    )


def _end_if_no_combination(deal: Deal) -> Deal:
    return deal if best_in(deal.pool, deal.rules.ace) else _end(deal, "bare")


def _end(deal: Deal, cause: Literal["bare", "all_out", "time"]) -> Deal:
    return replace(_log(deal, events.Ended(cause)), phase="over")


def require_distinct(cards: Cards, count: int, code: str) -> None:
    if len(cards) != count or len(set(cards)) != count:
        raise Refused(code)


def require_among(cards: Iterable[Card], place: Cards, code: str) -> None:
    if missing := tuple(card for card in cards if card not in place):
        raise Refused(code, missing)


def _log(deal: Deal, *happened: events.Event) -> Deal:
    return replace(deal, events=deal.events + happened)


def _put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])

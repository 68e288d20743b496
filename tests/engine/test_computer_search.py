"""The hard player's fast tables, memory and playouts, each held against the real engine."""

from functools import cache
from itertools import chain, pairwise
from random import Random
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace

from engine.actions import Dalje, Give, Odzacar, Remont, Sulundar, Swap
from engine.cards import DECK, shuffled, swapped, without
from engine.combinations import points_of
from engine.computer.hard import LONG_LULL, allowed_plans, legal_plans
from engine.computer.memory import Memory
from engine.computer.outs import Outs
from engine.computer.playouts import Playouts
from engine.computer.search import Search
from engine.computer.tables import POINT_WORTH, Values, indices, numbering
from engine.computer.worlds import Worlds, imagine
from engine.deal import new_deal
from engine.events import Declared, Exchanged, Swapped
from engine.play import apply
from engine.rules import Ace, Rules
from engine.view import view_of
from tests.support.computers import player, positions, staged
from tests.support.yardstick import caller, greedy


def cards_of(hand):
    return tuple(DECK[index] for index in numbering().cards[hand])


def candidates(view, seat):
    return set(allowed_plans(view, seat).values())


def wanderer(view, seed):
    """Passes and calls far more than is wise, so that buried cards come round again."""
    rng = Random(f"{seed} {len(view.events)}")
    if Swap in view.legal and rng.random() < 0.6:
        return Odzacar(view.seat) if Odzacar in view.legal and rng.random() < 0.3 else Dalje(view.seat)
    return greedy(view, seed)


@cache
def wandering(seats, seed):
    deal = new_deal(shuffled(Random(seed)), seats, 0, Rules())
    return list(positions(deal, [wanderer] * seats, seed))[:-1]


def test_the_tables_hold_the_known_number_of_combinations():
    assert np.bincount(Values("both", 0).points).tolist() == [260_740, 2_816, 7_156 + 13]


@pytest.mark.parametrize("ace", get_args(Ace))
def test_outs_and_tables_agree_with_trying_every_card(ace):
    rng = Random(ace)
    *_, deal, _ = positions(new_deal(shuffled(rng), 6, 0, Rules(ace=ace)), [player("normal")] * 6, 0)
    gone = [card for event in deal.events if isinstance(event, Declared) for card in event.cards]
    live = [card for card in DECK if card not in gone]
    outs = Outs(view_of(deal))
    values = Values(ace, outs.live)
    for _ in range(150):
        hand = tuple(rng.sample(live, 4))
        others = [card for card in live if card not in hand]
        gains = [max(points_of(swapped(hand, give, take), ace) for give in hand) for take in others]
        points = points_of(hand, ace)
        assert outs.worth(hand) == (points, 0 if points else sum(gains))
        assert outs.count(hand) == np.count_nonzero(gains)
        assert values.worth[numbering().hand_of(indices(hand))] == (points * POINT_WORTH or sum(gains))
        three = hand[1:]
        assert outs.weighted(three) == sum(points_of((*three, card), ace) for card in [*others, hand[0]])
    assert Values(ace, 2**52 - 1).worth[values.points == 0].max() < POINT_WORTH


def test_memory_of_two_players_is_exact_and_forgets_nothing():
    drew_buried = False
    for seed in range(6):
        seen = set()
        for before, deal in pairwise(wandering(2, seed)):
            seen.update(before.hands[0], before.centre, deal.hands[0], deal.centre)
            memory = Memory(view_of(deal, 0), 0)
            assert set(memory.held[1]) == seen.intersection(deal.hands[1])
            assert memory.buried == tuple(card for card in deal.reserve if card in seen)
            assert set(memory.unseen) == {*deal.hands[1], *deal.reserve} - seen
            drew_buried |= deal.actions[-1] == Sulundar(1) and bool(memory.held[1])
    assert drew_buried


@pytest.mark.parametrize("seats", [2, 3, 5, 11])
def test_each_imagined_world_holds_every_hidden_card_once(seats):
    for deal in wandering(seats, 1)[::4]:
        view = view_of(deal, 0)
        worlds = imagine(Memory(view, 0), "both", 8, np.random.default_rng(0))
        for hands, reserve in zip(worlds.hands.T, worlds.reserve, strict=True):
            assert cards_of(hands[0]) == view.hand
            cards = chain(*map(cards_of, hands), (DECK[index] for index in reserve))
            assert sorted(cards) == sorted(chain(*deal.hands, deal.reserve))


def cards_found(deal, memory):
    """How many of the rivals' uncertain cards the imagined worlds get right."""
    worlds = imagine(memory, "both", 300, np.random.default_rng(0))
    secrets = {seat: indices(set(deal.hands[seat]) - memory.held[seat]) for seat in range(1, deal.seats)}
    return sum(np.isin(numbering().cards[worlds.hands[seat]], cards).sum() for seat, cards in secrets.items())


def test_reading_the_rivals_moves_finds_more_of_their_cards_than_memory_alone():
    read = unread = 0
    for deal in positions(new_deal(shuffled(Random(4)), 2, 0, Rules()), [greedy] * 2, 0):
        if deal.events and isinstance(deal.events[-1], Swapped) and deal.events[-1].seat == 1:
            memory = Memory(view_of(deal, 0), 0)
            read += cards_found(deal, memory)
            memory.stretches[-1].choices[1].clear()
            unread += cards_found(deal, memory)
    assert read > 1.1 * unread


def test_hands_are_followed_through_an_odzacar_at_a_larger_table():
    followed = forgotten = 0
    for seed in range(6):
        for before, deal in pairwise(positions(new_deal(shuffled(Random(seed)), 4, 0, Rules()), [caller] * 4, 0)):
            if Exchanged() in deal.events[len(before.events) :]:
                memory = Memory(view_of(deal, 0), 0)
                followed += cards_found(deal, memory)
                del memory.stretches[:-1]
                forgotten += cards_found(deal, memory)
    assert followed > 1.5 * forgotten


@pytest.mark.parametrize("seats", [3, 4, 7])
def test_what_memory_holds_at_a_larger_table_is_certain(seats):
    for deal in wandering(seats, 1):
        memory = Memory(view_of(deal, 0), 0)
        assert memory.held[0] == set(deal.hands[0])
        assert all(held <= set(hand) for held, hand in zip(memory.held, deal.hands, strict=True))


@pytest.mark.parametrize("rule", ["per_hand", "limited"])
@pytest.mark.parametrize(("rival", "least", "most"), [(greedy, 0, 0), (caller, 0.75, 1)])
def test_a_rival_is_imagined_to_call_as_often_as_it_has(rival, least, most, rule):
    *_, deal, _ = positions(new_deal(shuffled(Random(0)), 2, 0, Rules(odzacar=rule)), [greedy, rival], 0)
    worlds = imagine(Memory(view_of(deal, 0), 0), "both", 200, np.random.default_rng(0))
    assert least <= worlds.calling[1].mean() <= most


def unknown_rivals(seats, calling=False):
    return np.full((seats, 1), calling), np.zeros(seats, bool)


def mirrored(deal, luck, calling=False):
    """One playout of a deal with all its cards known."""
    hands = numbering().hand_of(np.array([[indices(hand)] for hand in deal.hands]))
    worlds = Worlds(
        hands, indices(deal.reserve)[None], 0, np.array([luck], np.int16), *unknown_rivals(deal.seats, calling)
    )
    view = view_of(deal, 0)
    return Playouts(view, 0, Values(deal.rules.ace, Outs(view).live), worlds, np.array([0]))


def declared(deal, seat):
    while Sulundar in view_of(deal, seat).legal:
        deal = apply(deal, Sulundar(seat))
    return deal


def follow_turn(deal, playouts, outs, luck):
    """Take a turn in the playout, check that a rival's is a greedy one, and take the same in the engine."""
    seat, hand, centre = deal.turn, deal.hands[deal.turn], deal.centre
    hands = [swapped(hand, give, take) for give in hand for take in centre]
    playouts.take_turn(seat, playouts.rows)
    swaps = any(DECK[index] in hand for index in playouts.centre[:, 0])
    assert seat == 0 or swaps == (max(map(outs.worth, hands)) > outs.worth(hand))
    if swaps:
        after = {DECK[index] for index in playouts.centre[:, 0]}
        deal = apply(deal, Swap(seat, *after.difference(centre), *set(centre) - after))
        assert seat == 0 or deal.turn is None or outs.worth(deal.hands[seat]) == max(map(outs.worth, hands))
        return declared(deal, seat)
    deal = declared(deal, seat) if points_of(hand, deal.rules.ace) else apply(deal, Dalje(seat))
    if deal.phase == "remont":
        deal = apply(deal, Remont(deal.dealer, (centre[luck % 4], centre[(luck + 1) % 4])))
    return deal


def follow_odzacar(deal, playouts, outs):
    playouts.exchange(playouts.rows, np.array([2]))
    deal = apply(deal, Odzacar(deal.turn))
    for seat, hand in enumerate(deal.hands):
        (card,) = set(hand) - set(cards_of(playouts.hands[seat, 0]))
        left = {give: outs.weighted(without(hand, give)) for give in hand}
        assert left[card] == max(left.values()) if seat else card == hand[2]
        deal = apply(deal, Give(seat, card))
    return deal


@pytest.mark.parametrize("start", ["empty", "late"])
@pytest.mark.parametrize("seats", [2, 3, 6])
def test_playouts_follow_the_engine(seats, start):
    for luck in range(16):
        rng = Random(luck)
        deal = new_deal(shuffled(rng), seats, 0, Rules(grabac_start=start, odzacar="free"))
        playouts, outs = mirrored(deal, luck), Outs(view_of(deal))
        while deal.turn is not None:
            assert tuple(map(cards_of, playouts.hands[:, 0])) == deal.hands
            assert tuple(DECK[index] for index in playouts.centre[:, 0]) == deal.centre
            assert playouts.sulundars_left[0] > 0
            if rng.random() < 0.1:
                deal = follow_odzacar(deal, playouts, outs)
            else:
                deal = follow_turn(deal, playouts, outs, luck)
            assert tuple(playouts.scores[:, 0]) == deal.scores
        assert playouts.sulundars_left[0] == 0 or deal.dry_turns == 15 * seats


def test_guessed_cards_are_each_drawn_once_and_before_the_buried_ones():
    without_combinations = tuple(DECK[step * 19 % len(DECK)] for step in range(len(DECK)))
    deal = new_deal(without_combinations, 2, 0, Rules())
    worlds = Worlds(
        np.zeros((2, 1), np.int32), indices(deal.reserve)[None], 34, np.zeros(1, np.int16), *unknown_rivals(2)
    )
    playouts = Playouts(view_of(deal, 0), 0, Values("both", 0), worlds, np.array([0]))
    drawn = []
    for seat in (0, 1, 1, 0, 0, 0, 1, 0, 1, 0):
        playouts.hands[seat] = numbering().hand_of(indices(DECK[:4]))
        playouts.declare(seat, playouts.rows)
        drawn.append(cards_of(playouts.hands[seat, 0]))
    assert sorted(chain(*drawn)) == sorted(deal.reserve)
    assert set(drawn[-1]) == set(deal.reserve[-4:])


@pytest.mark.parametrize("seats", [2, 4])
def test_every_legal_move_is_weighed_on_the_same_layouts(seats):
    for deal in wandering(seats, 2)[:40]:
        view = view_of(deal, 0)
        if 0 in view.awaited:
            plans, search = legal_plans(view, 0), Search(view, 0, 1, 8)
            assert {type(move) for move in plans.values()} == set(view.legal)
            for move in plans.values():
                apply(deal, move)
            chances, last = search.chances(list(plans), range(8)), list(plans)[-1]
            assert search.chances([last], range(8))[0] == pytest.approx(chances[-1], abs=1e-4)


@pytest.mark.parametrize("calling", [False, True])
def test_a_stuck_rival_calls_in_a_playout_and_then_takes_its_turn(calling):
    playouts = mirrored(staged("2C 3C 3D 7H", "5S 6D 7C KH", "10S 10H QC QD", "AS 4H 8D JC"), 0, calling)
    playouts.take_turn(1, playouts.rows, may_call=True)
    assert ("KH" in cards_of(playouts.hands[0, 0])) == calling
    assert playouts.scores[:, 0].tolist() == [0, 2 * calling]


@pytest.mark.parametrize(("rule", "calls"), [("per_hand", False), ("limited", True)])
def test_a_rival_that_has_used_the_call_of_its_hand_makes_none_in_a_playout(rule, calls):
    deal = staged("2C 3C 3D 7H", "5S 6D 7C KH", "10S 10H QC QD", "AS 4H 8D JC", rules=Rules(odzacar=rule))
    playouts = mirrored(replace(deal, turns_ended=2, callers=frozenset({1})), 0, True)
    playouts.take_turn(1, playouts.rows, may_call=True)
    assert ("KH" in cards_of(playouts.hands[0, 0])) == calls


@pytest.mark.parametrize(("callers", "points"), [(set(), 2), ({0}, 0)])
def test_a_call_that_this_seat_has_saved_wins_it_the_rivals_spare_card_in_a_playout(callers, points):
    deal = staged("JS QH QD 2C", "5S 6D 7C KH", "9S 9H 9C AD", "AS 4H 8D JC")
    playouts = mirrored(replace(deal, turns_ended=2, callers=frozenset(callers)), 0)
    playouts._is_known[1] = True
    playouts.take_turn(0, playouts.rows, may_call=True)
    assert playouts.scores[0, 0] == points


@pytest.mark.parametrize("has_moved", [False, True])
def test_in_a_playout_this_seat_blocks_only_a_hand_that_has_moved(has_moved):
    playouts = mirrored(staged("4H JS JD QC", "5S 6D 7C 2H", "10D 10H KS KD"), 0)
    if has_moved:
        playouts.take_turn(1, playouts.rows)
    playouts.hands[1] = numbering().hand_of(indices(["5S", "6D", "7C", "2H"]))
    playouts.centre[:, 0] = indices(["8S", "2D", "2C", "AS"])
    playouts.hands[0] = numbering().hand_of(indices(["3H", "JS", "JD", "QC"]))
    playouts.take_turn(0, playouts.rows)
    assert ("8S" in cards_of(playouts.hands[0, 0])) == has_moved


def test_a_playout_declares_a_combination_that_it_has_just_drawn():
    playouts = mirrored(staged("2C 3C 3D 4H", "5S 6D 9C KH", "10S 10H QC QD", "2S 4S 8S JS", "AS 5H 8D JC"), 0)
    playouts.declare(0, playouts.rows)
    assert playouts.scores[:, 0].tolist() == [3, 0]


def test_in_a_long_lull_hard_scores_or_lets_the_remont_come():
    deal = staged("2S 6H 9D QC", "3S 6D 9H KC", "2H 7S JC KD")
    for action in (Swap(0, "2S", "2H"), Dalje(1)):
        deal = apply(deal, action)
    assert Odzacar(0) in candidates(view_of(deal, 0), 0)
    lull = replace(deal, dry_turns=LONG_LULL * 2)
    assert candidates(view_of(lull, 0), 0) == {Dalje(0)}
    near = replace(lull, hands=(("2H", "5H", "6H", "6C"), lull.hands[1]))
    assert candidates(view_of(near, 0), 0) == {Swap(0, "2H", "7S")}

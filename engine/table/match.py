"""A match in play: dealing, and moves."""

from random import Random

from msgspec.structs import replace

from engine.actions import Action, Dalje, Move, Odzacar, Sulundar
from engine.cards import shuffled
from engine.computer import decide
from engine.deal import Deal, new_deal
from engine.play import apply
from engine.record import MAX_ACTIONS
from engine.refusal import Refused
from engine.table import taps
from engine.table.events import ComputerMoved, Moved
from engine.table.outcome import finish_deal
from engine.table.phases import Call, Countdown, Lobby, Match, Race, Turns
from engine.table.state import Table, with_phase, with_seats
from engine.table.view import table_view
from engine.table.waits import begin_wait, restart_wait
from engine.view import View, view_of

# An Odžačar changes the hand, so the turn that it suspended gets long enough to look at it.
MIN_RESUMED_SECONDS = 5
# Endless free calls must not outgrow the game record. Without calls, a deal ends within 2,000 actions.
LAST_CALL = MAX_ACTIONS - 2_000


def deal_first(table: Table, now: float, rng: Random, dealer: int | None = None) -> Table:
    """Unless a dealer is given, one is drawn by lot."""
    seats, deck = len(table.seats), shuffled(rng)
    deal = new_deal(deck, seats, rng.randrange(seats) if dealer is None else dealer, table.options.rules)
    match = Match(deal=deal, deal_number=1, lot=rng.getrandbits(63), banked=(0,) * seats, made=((),) * seats)
    return begin_wait(replace(table, match_number=table.match_number + 1), Turns(match), now)


def deal_next(table: Table, match: Match, now: float, rng: Random) -> Table:
    seats = len(table.seats)
    deal = new_deal(shuffled(rng), seats, (match.deal.dealer + 1) % seats, table.options.rules)
    match = replace(match, deal=deal, deal_number=match.deal_number + 1, lot=rng.getrandbits(63), unattended=())
    return begin_wait(table, Turns(match), now)


def match_in_play(table: Table) -> Match:
    """The match, if moves can be made in it now. Otherwise the refusal says why not."""
    if table.is_running and table.clock.is_paused:
        raise Refused("paused")
    match table.phase:
        case Turns(match) | Race(match):
            return match
        case Lobby():
            raise Refused("not_started")
        case _ if table.may_race_alone:
            raise Refused("race_alone")
        case Call() | Countdown():
            raise Refused("cards_face_down")
    raise Refused("deal_over")


def move(table: Table, event: Moved, now: float) -> Table:
    """A person's own move. Calling Odžačar with a card makes two, and then both count or neither."""
    view = table_view(table, table.require_seat(event.user_id))
    if event.stamp is not None and event.stamp != view.stamp(event.verb):
        raise Refused("stale")
    actions_so_far = len(match_in_play(table).deal.actions)
    assert view.deal
    for action in taps.moves_for(view.deal, event.verb, event.cards):
        if isinstance(action, Odzacar) and actions_so_far >= LAST_CALL:
            raise Refused("last_call")
        table = play(table, action, now)
    return table


def move_computer(table: Table, event: ComputerMoved, now: float) -> Table:
    """A move that was chosen in an earlier position is dropped."""
    is_current = len(match_in_play(table).deal.actions) == event.actions_seen
    return play(table, event.move, now) if is_current else table


def computer_view(table: Table, seat: int) -> View:
    """A computer calls no Odžačar in a match's first round, where it would be the first thing that a newcomer met."""
    match = match_in_play(table)
    view = view_of(match.deal, seat)
    is_first_round = match.deal_number == 1 and match.deal.turns_ended < match.deal.seats
    return replace(view, legal=view.legal - {Odzacar}) if is_first_round else view


def move_for(table: Table, seat: int, now: float) -> Table:
    """The move of a seat whose time has run out, or whose player is not there."""
    match = match_in_play(table)
    view = view_of(match.deal, seat)
    forced: Move | None
    if view.phase == "turn":
        forced = Sulundar(seat) if Sulundar in view.legal else Dalje(seat)
    else:
        forced = decide(view, "normal", match.lot)  # An Odžačar card or a remont cannot be passed.
    assert forced
    # The deal's report does not judge a person by this move.
    unattended = (*match.unattended, len(match.deal.actions))
    return play(with_phase(table, match=replace(match, unattended=unattended)), forced, now)


def play(table: Table, action: Action, now: float) -> Table:
    """Put an action through the rules, and enter the phase and the wait that follow from it."""
    match = match_in_play(table)
    before, deal = match.deal, apply(match.deal, action)
    match = replace(match, deal=deal)
    if deal.scores != before.scores:
        # A vote to stop is an offer at the score of its moment.
        table = with_seats(table, lambda seat: seat.wants_to_stop, wants_to_stop=False)
    if deal.phase == "over":
        return finish_deal(table, match, now)
    if not isinstance(table.phase, Turns):
        return restart_wait(with_phase(table, match=match), now)
    if deal.phase == "grabac":
        return begin_wait(table, Call(match), now)
    is_same_turn = deal.turn == before.turn
    return _time_next_move(table, replace(table.phase, match=match) if is_same_turn else Turns(match), before, now)


def _time_next_move(table: Table, turns: Turns, before: Deal, now: float) -> Table:
    deal = turns.match.deal
    if deal.phase == before.phase and (deal.phase == "odzacar" or deal.turn == before.turn):
        return replace(table, phase=turns)
    if deal.phase == "odzacar" and table.is_brisk:
        suspended = max(table.clock.seconds_left(now), MIN_RESUMED_SECONDS)
        return begin_wait(table, replace(turns, suspended=suspended), now)
    # On a slow table the turn starts afresh, or a rival could choose the hour at which its last minutes run.
    return begin_wait(table, replace(turns, suspended=None), now, turns.suspended)

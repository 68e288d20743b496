"""A match in play: dealing, moves, and the steps of Grabac."""

from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from engine.actions import Action, Move, Odzacar, Stop
from engine.cards import shuffled
from engine.deal import Deal, new_deal
from engine.play import apply
from engine.record import MAX_ACTIONS
from engine.refusal import Refused
from engine.rules import MIN_PLAYERS
from engine.table.clock import begin_wait, restart_clock
from engine.table.outcome import finish_deal
from engine.table.state import BEFORE_RACE, RUNNING, Table, with_player

# An Odžačar changes the hand, so the turn that it paused gets long enough to look at it.
MIN_RESUMED_SECONDS = 5
# Endless free calls must not outgrow the game record. Without calls, a deal ends within 2,000 actions.
LAST_CALL = MAX_ACTIONS - 2_000


def start(table: Table, user_id: int, now: float, rng: Random) -> Table:
    """The host starts the match, or a Grabac that is still waiting for someone."""
    if table.stage not in ("lobby", "call"):
        raise Refused("already_started")
    table.require_host(user_id)
    if table.stage == "call":
        if table.deadline:
            raise Refused("press_ready")
        return end_call(table, now)
    seats = len(table.players)
    if seats < MIN_PLAYERS:
        raise Refused("too_few")
    table = replace(table, match=table.match + 1, banked=(0,) * seats, made=((),) * seats, active_at=now)
    return deal_next(table, now, rng)


def deal_next(table: Table, now: float, rng: Random) -> Table:
    seats = len(table.players)
    dealer = (table.deal.dealer + 1) % seats if table.deal else rng.randrange(seats)
    deal = new_deal(shuffled(rng), seats, dealer, table.options.rules)
    table = replace(table, deal=deal, deal_number=table.deal_number + 1, stop_votes=frozenset())
    return begin_wait(table, "play", now)


def current_deal(table: Table) -> Deal:
    """The deal, if moves can be made in it now."""
    if table.deal is None:
        raise Refused("not_started")
    if table.stage in BEFORE_RACE:
        raise Refused("cards_face_down")
    if table.stage not in RUNNING or table.deal.phase == "over":
        raise Refused("deal_over")
    return table.deal


def attend(table: Table, seat: int, now: float) -> Table:
    """The seat's owner is here, and takes it back from the computer."""
    return replace(
        with_player(table, seat, timeouts=0, away=False, left=False, missing_since=None), active_at=now, played_at=now
    )


def move(table: Table, moves: Iterable[Move], now: float) -> Table:
    """A person's own moves: all of them, or none."""
    for action in moves:
        if isinstance(action, Odzacar) and len(current_deal(table).actions) >= LAST_CALL:
            raise Refused("last_call")
        table = play(attend(table, action.seat, now), action, now)
    return table


def play(table: Table, action: Action, now: float) -> Table:
    before = current_deal(table)
    deal = apply(before, action)
    table = replace(table, deal=deal)
    if not isinstance(action, Stop):
        player = table.players[action.seat]
        if action.seat == before.turn != deal.turn or (player.away and before.phase == "grabac"):
            table = with_player(table, action.seat, turns=player.turns + 1, covered=player.covered + player.away)
    if deal.phase == "over":
        return finish_deal(table, now)
    if before.phase == "grabac":
        return restart_clock(table, now)
    if deal.phase == "grabac":
        return begin_wait(replace(table, ready=frozenset()), "call", now)
    return _time_next_move(table, before, deal, now)


def ready(table: Table, seat: int, now: float) -> Table:
    if table.stage != "call":
        raise Refused("no_call")
    return count_ready(replace(attend(table, seat, now), ready=table.ready | {seat}), now)


def count_ready(table: Table, now: float) -> Table:
    return end_call(table, now) if table.stage == "call" and not table.awaited else table


def end_call(table: Table, now: float) -> Table:
    return begin_wait(table, "laying" if table.options.grab_by == "reactions" else "countdown", now)


def confirm_shown(table: Table, wait: int, now: float) -> Table:
    """The channel shows what `wait` was for: the reactions are in place, or the cards are face up."""
    if table.wait != wait or table.stage not in ("laying", "reveal"):
        return table
    return begin_wait(table, "countdown" if table.stage == "laying" else "race", now)


def use_buttons(table: Table) -> Table:
    """The bot may not add reactions here."""
    return replace(table, options=replace(table.options, grab_by="buttons"), reactions_refused=True)


def _time_next_move(table: Table, before: Deal, deal: Deal, now: float) -> Table:
    if deal.turn != before.turn:
        table = replace(table, paused=None)
    if deal.phase == before.phase and (deal.phase == "odzacar" or deal.turn == before.turn):
        return table
    if deal.phase == "odzacar":
        left = table.deadline and max(table.deadline - now, MIN_RESUMED_SECONDS)
        return begin_wait(replace(table, paused=left), "play", now)
    return begin_wait(replace(table, paused=None), "play", now, table.paused)

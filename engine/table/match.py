"""A match in play: dealing, and moves."""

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
from engine.table.state import BEFORE_RACE, RUNNING, Table, with_player, with_players
from engine.view import View, view_of

# An Odžačar changes the hand, so the turn that it paused gets long enough to look at it.
MIN_RESUMED_SECONDS = 5
# Endless free calls must not outgrow the game record. Without calls, a deal ends within 2,000 actions.
LAST_CALL = MAX_ACTIONS - 2_000


def start(
    table: Table, user_id: int, now: float, rng: Random, *, moderator: bool = False, dealer: int | None = None
) -> Table:
    table.require_lobby_host(user_id, moderator=moderator)
    seats = len(table.players)
    if seats < MIN_PLAYERS:
        raise Refused("too_few")
    return deal_next(replace(table, match=table.match + 1, banked=(0,) * seats, made=((),) * seats), now, rng, dealer)


def deal_next(table: Table, now: float, rng: Random, dealer: int | None = None) -> Table:
    seats, deck = len(table.players), shuffled(rng)
    if dealer is None:
        dealer = (table.deal.dealer + 1) % seats if table.deal else rng.randrange(seats)
    deal = new_deal(deck, seats, dealer, table.options.rules)
    table = replace(table, deal=deal, deal_number=table.deal_number + 1, lot=rng.getrandbits(63), unattended=())
    table = with_players(replace(table, call_unseen=False), lambda player: True, vote=0, ready_at=None)
    return begin_wait(table, "play", now)


def current_deal(table: Table) -> Deal:
    """The deal, if moves can be made in it now."""
    if table.deal is None:
        raise Refused("not_started")
    if table.may_race_alone:
        raise Refused("race_alone")
    if table.stage in BEFORE_RACE:
        raise Refused("cards_face_down")
    if table.stage not in RUNNING or table.deal.phase == "over":
        raise Refused("deal_over")
    return table.deal


def computer_view(table: Table, seat: int) -> View:
    """A computer calls no Odžačar until everyone has had a turn: it would be the first thing that a newcomer met."""
    view = view_of(current_deal(table), seat)
    return replace(view, legal=view.legal - {Odzacar}) if table.is_opening else view


def attend(table: Table, seat: int) -> Table:
    """The seat's owner takes it back from the computer. That is no move, so their timeouts stand."""
    return (
        with_player(table, seat, presence="here", absence=0, warned_at=None, untold=False)
        if table.players[seat].absent
        else table
    )


def note_move(table: Table, seat: int) -> Table:
    """This person is playing, so whoever is absent has deserted them."""
    table = with_player(attend(table, seat), seat, timeouts=0, deserted=False, unseen=False)
    return with_players(table, lambda player: player.absent and not player.deserted, deserted=True)


def move(table: Table, moves: Iterable[Move], now: float) -> Table:
    """A person's own moves: all of them, or none."""
    for action in moves:
        if isinstance(action, Odzacar) and len(current_deal(table).actions) >= LAST_CALL:
            raise Refused("last_call")
        table = play(note_move(table, action.seat), action, now)
    return table


def play_for(table: Table, move: Move, now: float) -> Table:
    """A move of the clock or the computer. A person is not judged by those in the deal's report."""
    if table.players[move.seat].level is None:
        table = replace(table, unattended=(*table.unattended, len(current_deal(table).actions)))
    return play(table, move, now)


def play(table: Table, action: Action, now: float) -> Table:
    before = current_deal(table)
    deal = apply(before, action)
    table = replace(table, deal=deal)
    if before.turn is not None and before.turn != deal.turn:
        table = _count_turn(table, before.turn, action)
    if deal.phase == "over":
        return finish_deal(table, now)
    if before.phase == "grabac":
        return restart_clock(table, now)
    if deal.phase == "grabac":
        return begin_wait(table, "call", now)
    return _time_next_move(table, before, deal, now)


def _count_turn(table: Table, seat: int, action: Action) -> Table:
    """Another seat's action can end a turn too, and then nobody has played it."""
    player, played = table.players[seat], not isinstance(action, Stop) and action.seat == seat
    covered = player.covered + (played and player.absent)
    return with_player(table, seat, turns=player.turns + played, covered=covered, vote=max(player.vote - 1, 0))


def _time_next_move(table: Table, before: Deal, deal: Deal, now: float) -> Table:
    if deal.turn != before.turn:
        table = replace(table, paused=None)
    if deal.phase == before.phase and (deal.phase == "odzacar" or deal.turn == before.turn):
        return table
    if deal.phase == "odzacar":
        # On a slow table the turn starts afresh, or a rival could choose the hour at which its last minutes run.
        left = max(table.deadline - now, MIN_RESUMED_SECONDS) if table.deadline and table.brisk else None
        return begin_wait(replace(table, paused=left), "play", now)
    return begin_wait(replace(table, paused=None), "play", now, table.paused)

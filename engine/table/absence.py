"""What becomes of a match when people resign, stay away or want to stop."""

from collections.abc import Collection

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.clock import HAND_OVER_SECONDS, grace_ends
from engine.table.live_race import count_ready
from engine.table.match import attend
from engine.table.outcome import close, win_by_forfeit
from engine.table.race_alone import finish_if_raced
from engine.table.state import RUNNING, Presence, Public, Table, with_player, with_players

VOTE_TURNS = 2


def withdraw(table: Table, seats: Collection[int], presence: Presence) -> Table:
    """The computer takes over these seats. Whoever was absent already keeps their place in the order of going."""
    latest = 1 + max(player.absence for player in table.players)
    for seat in seats:
        absence = table.players[seat].absence or latest
        table = with_player(table, seat, presence=presence, absence=absence, warned_at=None, vote=0, ready_at=None)
    return table


def go_on_without_absent(table: Table, now: float) -> Table:
    """End a match that has too few people left. Otherwise see that it has a host and waits for nobody in vain."""
    present = [player.id for player in table.players if player.present]
    if not present:
        return close(table, "deserted", now)
    table = replace(table, host=table.host if table.host in present else present[0])
    if table.at_stake and len(left := table.seats(lambda player: not player.resigned)) == 1:
        return close(table, "stopped", now) if table.players[left[0]].unrated else win_by_forfeit(table, now)
    return finish_if_raced(count_ready(_count_votes(table, now), now), now)


def unwarned(table: Public) -> tuple[int, ...]:
    """The seats that are owed a ping, since staying away can cost them the match."""
    return table.seats(lambda p: p.presence == "away" and p.warned_at is None) if table.at_stake else ()


def confirm_warned(table: Table, seat: int, now: float) -> Table:
    return with_player(table, seat, warned_at=now) if seat in unwarned(table) else table


def end_grace(table: Table, now: float) -> Table:
    after = with_players(table, lambda p: now >= grace_ends(p), presence="gone", warned_at=None)
    return table if after is table else _count_votes(after, now)


def claimant(table: Public) -> int | None:
    """The one seat that is left, which may claim the win."""
    return table.seat_of(table.host) if table.at_stake and table.votes_to_stop == 1 else None


def claim(table: Table, seat: int, now: float) -> Table:
    if seat != claimant(table):
        raise Refused("no_claim")
    return win_by_forfeit(_give_up_on_gone(table), now)


def overdue(table: Public, awaited: tuple[int, ...]) -> tuple[int, ...]:
    """With no clock, the people whose seats anyone who waits for them may hand to the computer."""
    if table.deadline is not None or table.waited < HAND_OVER_SECONDS or table.solo:
        return ()
    return tuple(seat for seat in awaited if table.players[seat].present)


def vote(table: Table, seat: int, now: float) -> Table:
    return _count_votes(with_player(attend(table, seat), seat, vote=VOTE_TURNS), now)


def withdraw_vote(table: Table, seat: int, now: float = 0) -> Table:
    if not table.players[seat].vote:
        raise Refused("no_vote")
    return with_player(table, seat, vote=0)


def _count_votes(table: Table, now: float) -> Table:
    carried = table.stage in RUNNING and len(table.stop_votes) >= table.votes_to_stop
    return close(_give_up_on_gone(table), "stopped", now) if carried else table


def _give_up_on_gone(table: Table) -> Table:
    return with_players(table, lambda player: player.presence == "gone", deserted=True)

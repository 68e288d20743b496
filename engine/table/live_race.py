"""The way into a Grabac that everyone races together."""

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.clock import begin_wait
from engine.table.match import note_move
from engine.table.state import Table, with_player


def ready(table: Table, seat: int, now: float) -> Table:
    if table.stage != "call":
        raise Refused("race_alone" if table.stage == "alone" else "no_call")
    return count_ready(with_player(note_move(table, seat), seat, ready_at=now), now)


def count_ready(table: Table, now: float) -> Table:
    everyone = all(player.ready_at is not None for player in table.players if player.present)
    return end_call(table, now) if table.stage == "call" and everyone else table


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

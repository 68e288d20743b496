"""Moves and the reasons for them in words, for hints and the report alike."""

from collections.abc import Callable, Sequence

from data.language.voice import Voice
from engine.actions import Give, Grab, Move, Remont, Swap
from engine.cards import Cards, labels
from engine.computer import Advice


def word_hint(say: Voice, advice: Advice, names: Sequence[str], show: Callable[[Cards], str] = labels) -> str:
    """One line: the move, then the reason. `names` are by seat, already made safe for where the line goes."""
    reason = say(
        f"advice.reason.{advice.reason}",
        n=advice.n,
        instead=advice.instead,
        kind=say(f"kind.{advice.kind}") if advice.kind else "",
        cards=show(advice.cards),
        name=names[advice.rival],
        held=show(advice.held),
    )
    return f"{word_move(say, advice.move, show)}: {reason}."


def word_move(say: Voice, move: Move | None, show: Callable[[Cards], str] = labels) -> str:
    cards: dict[str, str] = {}
    match move:
        case None:
            return say("advice.wait")
        case Swap(_, give, take):
            cards = {"give": show((give,)), "take": show((take,))}
        case Give(_, card):
            cards = {"cards": show((card,))}
        case Remont(_, named) | Grab(_, named):
            cards = {"cards": show(named)}
    return say(f"advice.move.{type(move).__name__.lower()}", **cards)

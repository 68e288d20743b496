"""The hard player's advice in words."""

from collections.abc import Callable

from data.language.voice import Voice
from engine.actions import Give, Grab, Remont, Swap
from engine.cards import Cards, labels
from engine.computer import Advice


def word_hint(say: Voice, advice: Advice, show: Callable[[Cards], str] = labels) -> str:
    """One line: the move, then the reason."""
    cards: dict[str, str] = {}
    match advice.move:
        case Swap(_, give, take):
            cards = {"give": show((give,)), "take": show((take,))}
        case Give(_, card):
            cards = {"cards": show((card,))}
        case Remont(_, named) | Grab(_, named):
            cards = {"cards": show(named)}
    move = say(f"advice.move.{type(advice.move).__name__.lower()}", **cards)
    kind = say(f"kind.{advice.kind}") if advice.kind else ""
    reason = say(f"advice.reason.{advice.reason}", n=advice.n, instead=advice.instead, kind=kind)
    return f"{move}: {reason}."

"""Moves and the reasons for them in words, for hints and the report alike."""

from collections.abc import Callable, Sequence

from data.language.voice import Voice
from engine.actions import Give, Grab, Move, Remont, Swap
from engine.cards import Cards, labels
from engine.computer import Advice


def word_hint(say: Voice, advice: Advice, names: Sequence[str], show: Callable[[Cards], str] = labels) -> str:
    """One line: the move, then the reason. `names` are by seat, already made safe for where the line goes."""
    reason = word_reason(say, advice, names, show)
    if advice.move is None:
        return f"{say('advice.wait')}: {reason}."
    move = say(f"advice.move.{type(advice.move).__name__.lower()}", **_cards_named(advice.move, show))
    return f"{move}: {reason}."


def word_reason(say: Voice, advice: Advice, names: Sequence[str], show: Callable[[Cards], str] = labels) -> str:
    return say(
        f"advice.reason.{advice.reason}",
        n=advice.n,
        instead=advice.instead,
        kind=say(f"kind.{advice.kind}") if advice.kind else "",
        cards=show(advice.cards),
        name=names[advice.rival],
        held=show(advice.held),
    )


def word_played(say: Voice, move: Move, show: Callable[[Cards], str] = labels) -> str:
    return say(f"advice.played.{type(move).__name__.lower()}", **_cards_named(move, show))


def _cards_named(move: Move, show: Callable[[Cards], str]) -> dict[str, str]:
    match move:
        case Swap(_, give, take):
            return {"give": show((give,)), "take": show((take,))}
        case Give(_, card):
            return {"cards": show((card,))}
        case Remont(_, named) | Grab(_, named):
            return {"cards": show(named)}
    return {}

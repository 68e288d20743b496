"""What the terminal game prints. It is drawn from the player's view alone."""

from collections.abc import Sequence

from rich.text import Text

from console.styling import prose, tile
from data.language.narration import narrate
from data.language.voice import Voice
from engine import events
from engine.actions import Odzacar, Sulundar
from engine.cards import Cards, label, labels, rank_label, suit_of
from engine.combinations import POINTS, Kind, kind_of
from engine.play import call_obstacle
from engine.rules import Level
from engine.view import View

BLANK = Text()
_SPACE = Text(" ")
_EXAMPLES: dict[Kind, Cards] = {
    "suit": ("2H", "6H", "9H", "KH"),
    "rank": ("8S", "8H", "8D", "8C"),
    "run": ("3D", "3C", "4S", "5H"),
}
_POOL_CARDS_PER_ROW = 12
_CAPTION_WIDTH = 12


def welcome(say: Voice, names: Sequence[str], level: Level | None) -> list[Text]:
    title = say("terminal.title", you=names[0], level=say(f"level.{level}"), names=", ".join(names[1:]))
    return [prose(title), *_basics(say)]


def help_page(say: Voice, grabac_seconds: int) -> list[Text]:
    return [*_basics(say), prose(say("terminal.more_help", seconds=grabac_seconds))]


def news(say: Voice, view: View, since: int, names: Sequence[str]) -> list[Text]:
    """What has happened, from the event with the index `since` on."""
    lines = []
    for event in view.events[since:]:
        if not isinstance(event, events.Chose):
            lines.append(narrate(say, event, names))
        if isinstance(event, events.Declared) and event.seat == view.seat and view.hand:
            lines.append(say("terminal.draws", name=names[event.seat], cards=labels(view.hand)))
    return [prose(line) for line in lines]


def board(say: Voice, view: View, layout: Cards, names: Sequence[str]) -> list[Text]:
    if view.phase == "grabac":
        return [BLANK, *pool_rows(view.pool, layout, _POOL_CARDS_PER_ROW), prose(say("terminal.ask.grab"))]
    scores = " · ".join(f"{name} {score}" for name, score in zip(names, view.scores, strict=True))
    reserve = f"    {say('word.reserve')}: {say('unit.cards', n=view.reserve_size)}"
    return [
        BLANK,
        Text(say("terminal.points").ljust(_CAPTION_WIDTH) + scores),
        _row(say("word.centre"), view.centre[:2]).append(reserve),
        _row("", view.centre[2:]),
        BLANK,
        _row(say("word.hand"), view.hand).append(f"    {_odzacar_status(say, view)}"),
        prose(_question(say, view, names)),
    ]


def examples(say: Voice, *, points: bool = True) -> list[Text]:
    lines = []
    for kind, cards in _EXAMPLES.items():
        worth = f"{say('unit.points', n=POINTS[kind]):<9} " if points else ""
        lines.append(prose(f"  {labels(cards)}   {worth}{say(f'terminal.kind.{kind}')}"))
    return lines


def _basics(say: Voice) -> list[Text]:
    return [prose(say("terminal.goal")), BLANK, *examples(say), BLANK, prose(say("terminal.commands"))]


def _odzacar_status(say: Voice, view: View) -> str:
    """Whether the player has their call of Odžačar, or else when they will."""
    assert view.seat is not None
    return say(f"terminal.call.{call_obstacle(view, view.seat) or 'ready'}")


def _question(say: Voice, view: View, names: Sequence[str]) -> str:
    """What the player can do now. The cards that it names are only examples of what to type."""
    assert view.seat is not None
    awaited = view.seat in view.awaited
    if Sulundar in view.legal:
        kind = say(f"kind.{kind_of(view.hand, view.rules.ace)}")
        if not awaited:
            return say("terminal.ask.declare_early", kind=kind)
        choice = "declare_or_give" if view.phase == "odzacar" else "declare"
        return say(f"terminal.ask.{choice}", kind=kind)
    if not awaited:
        return say("terminal.ask.wait", names=", ".join(names[seat] for seat in view.awaited))
    if view.phase == "odzacar":
        receiver = names[view.seat - 1]  # The card goes to the previous seat, and seat 0's to the last.
        return say("terminal.ask.give", name=receiver, card=_as_typed(say, view.hand[:1]))
    if view.phase == "remont":
        return say("terminal.ask.remont", cards=_as_typed(say, view.centre[:2]))
    choice = "turn" if Odzacar in view.legal else "turn_without_call"
    return say(f"terminal.ask.{choice}", cards=_as_typed(say, (view.hand[0], view.centre[0])))


def _as_typed(say: Voice, cards: Cards) -> str:
    """Cards as the help says to type them in this language."""
    return " ".join(rank_label(card).lower() + say(f"terminal.suit_letter.{suit_of(card)}") for card in cards)


def _row(caption: str, cards: Cards) -> Text:
    return Text(caption.ljust(_CAPTION_WIDTH)) + _SPACE.join(tile(label(card)) for card in cards)


def pool_rows(pool: Cards, layout: Cards, width: int) -> list[Text]:
    """A taken card leaves a gap, so that the eye finds the others where they were."""
    places = [tile(label(card)) if card in pool else Text("  · ") for card in layout]
    return [_SPACE.join(places[start : start + width]) for start in range(0, len(places), width)]

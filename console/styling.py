"""How the terminal shows cards, commands and scores. Nothing here is ever read as rich's markup."""

import re
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from data.language.voice import Voice

# Dark ink on a white tile reads on any background. The colours are those of the card emojis.
_INK = {"♠": "color(16)", "♥": "color(160)", "♦": "color(26)", "♣": "color(28)"}
_TILE = "on color(231)"
_CARD = re.compile(r"(?:10|[2-9AJQK])([♠♥♦♣])")
_PILE = "▮"


def new_console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def with_cards(line: str | Text) -> Text:
    """The line with every card in it coloured."""
    text = Text(line) if isinstance(line, str) else line
    for card in _CARD.finditer(text.plain):
        text.stylize(f"{_INK[card[1]]} {_TILE}", *card.span())
    return text


def tile(card_label: str) -> Text:
    """A card of a fixed width, for laying out in rows."""
    return Text.assemble((f"{card_label:>3} ", f"{_INK[card_label[-1]]} {_TILE}"))


def prose(line: str) -> Text:
    """One of our texts, in which `backticks` mark what to type."""
    # Splitting at the backticks leaves the marked parts at the odd indices.
    parts = ((part, "bold" if index % 2 else "") for index, part in enumerate(line.split("`")))
    return with_cards(Text.assemble(*parts))


def standings(say: Voice, names: Sequence[str], scores: Sequence[int], over: bool) -> list[str]:
    """The scores as piles, best first, and then who has won."""
    width = max(map(cell_len, names))
    lines = [
        f"{set_cell_size(name, width)}  {say('unit.points', n=score):>9}  {_PILE * score}".rstrip()
        for name, score in sorted(zip(names, scores, strict=True), key=lambda row: -row[1])
    ]
    winners = [name for name, score in zip(names, scores, strict=True) if score == max(scores)]
    if not over:
        return [*lines, say("terminal.unfinished")]
    verdict = "won" if len(winners) == 1 else "shared"
    return [*lines, say(f"terminal.{verdict}", names=", ".join(winners))]

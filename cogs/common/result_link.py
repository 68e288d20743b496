"""The button that leads from a table's result to its picture."""

from typing import get_args

from cogs.transport.clicks import Click
from cogs.transport.parts import Part, button
from data.language.voice import Voice
from engine.options import Language
from engine.rules import Level
from engine.table.outcome import counted_seats
from engine.table.view import TableView

LEVELS_BY_INITIAL: dict[str, Level] = {level[0]: level for level in get_args(Level)}


class ShowResult(Click, frozen=True):
    ID = "picture"
    match_id: str
    levels: str  # which are not stored: each seat's initial, or a dot for a person
    language: Language


class ShareResult(ShowResult, frozen=True):
    ID = "picture:{}:{}:{}:share"


def picture_button(say: Voice, table: TableView) -> Part | None:
    """Only the seats that count are stored, so there is none if the picture would leave out someone who played."""
    counted = [table.seats[seat] for seat in counted_seats(table)]
    if not counted or any(seat.is_put_out for seat in table.seats):
        return None
    levels = "".join(seat.level[0] if seat.level else "." for seat in counted)
    return button(say("picture.button"), ShowResult(table.match_id, levels, table.language).id)

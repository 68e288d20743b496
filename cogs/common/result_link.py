"""The button that leads from a table's result to its picture."""

from typing import get_args

from cogs.transport.clicks import Click
from cogs.transport.parts import Part, button
from data.language.voice import Voice
from engine.options import Language
from engine.rules import Level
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
    played = [player for player in table.players if not player.no_show]
    if len(played) < 2 or not all(player.counts for player in played):
        return None
    levels = "".join(player.level[0] if player.level else "." for player in played)
    return button(say("picture.button"), ShowResult(table.match_id, levels, table.language).id)

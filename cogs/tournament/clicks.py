"""The ids of a tournament's buttons."""

from typing import Literal, TypeAlias

from cogs.transport.clicks import Click

TournamentVerb: TypeAlias = Literal[
    "join", "leave", "start", "start_now", "mine", "all", "organise", "move", "end_round", "cancel", "history"
]


class TournamentClick(Click, frozen=True):
    ID = "cup"
    tournament: str
    verb: TournamentVerb
    number: int = 0  # the page that "all" shows, the round that "end_round" ends, or the time that "move" sets
    origin: Literal["", "ping"] = ""

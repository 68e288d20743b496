"""The ids of a tournament's buttons."""

from typing import Literal, TypeAlias

from cogs.transport.clicks import Click

TournamentVerb: TypeAlias = Literal[
    "join", "leave", "start", "mine", "all", "organise", "end_round", "cancel", "history"
]


class TournamentClick(Click, frozen=True):
    ID = "cup"
    tournament: str
    verb: TournamentVerb
    about: int = 0  # the page of the standings, or the round to end

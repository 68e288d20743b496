"""Finished matches, found again for a result's picture or for an admin."""

import sqlite3

from msgspec import Struct

from engine.refusal import Refused

_RATED = "periods != '[]'"  # a match with a computer player counts for no period
_VOIDED_BY = "(SELECT number FROM admin_actions WHERE match_id = matches.match_id AND undone_at IS NULL)"


class Person(Struct, frozen=True):
    number: int | None  # their row in `players`; None for a computer player
    user_id: int | None = None  # None for a computer player, and for a person who has been erased
    name: str = ""  # empty for a person who has been erased


class Finisher(Struct, frozen=True):
    person: Person
    is_computer: bool
    points: int
    place: int
    forfeited: bool
    rating: int | None  # after the match, if it was rated
    change: int | None  # of the rating
    provisional: bool


class FinishedMatch(Struct, frozen=True):
    match_id: str
    guild_id: int
    channel_id: int | None
    finished_at: float
    voided_by: int | None  # the number of that action in the server's log
    deals: int  # how many were finished
    finishers: list[Finisher]  # by seat

    @property
    def by_place(self) -> list[Finisher]:
        return sorted(self.finishers, key=lambda finisher: finisher.place)

    @property
    def people(self) -> list[Person]:
        return [finisher.person for finisher in self.by_place]


def find_match(db: sqlite3.Connection, match_id: str) -> FinishedMatch | None:
    """Looks in every server, so the caller must check that whoever asks may see the match."""
    return next(iter(_matches(db, "match_id = ?", match_id)), None)


def find_match_in(db: sqlite3.Connection, guild_id: int, match_id: str) -> FinishedMatch | None:
    match = find_match(db, match_id)
    return match if match and match.guild_id == guild_id else None


def match_to_void(db: sqlite3.Connection, guild_id: int, match_id: str) -> FinishedMatch:
    match = find_match_in(db, guild_id, match_id)
    if match is None:
        raise Refused("no_such_match")
    if match.voided_by:
        raise Refused("already_void")
    return match


def last_match_in(db: sqlite3.Connection, guild_id: int, channel_id: int) -> FinishedMatch | None:
    """Returns the last rated match of a channel."""
    clauses = f"guild_id = ? AND channel_id = ? AND {_RATED} ORDER BY id DESC LIMIT 1"
    return next(iter(_matches(db, clauses, guild_id, channel_id)), None)


def counted_matches(db: sqlite3.Connection, guild_id: int, before: float, limit: int) -> list[FinishedMatch]:
    """Lists the rated matches that are not void, the newest first."""
    clauses = f"guild_id = ? AND finished_at < ? AND {_RATED} AND {_VOIDED_BY} IS NULL ORDER BY id DESC LIMIT ?"
    return _matches(db, clauses, guild_id, before, limit)


def _matches(db: sqlite3.Connection, clauses: str, *values: object) -> list[FinishedMatch]:
    deals = "(SELECT count(*) FROM deals WHERE deals.match_id = matches.match_id)"
    columns = f"id, match_id, guild_id, channel_id, finished_at, {_VOIDED_BY}, {deals}"
    rows = db.execute(f"SELECT {columns} FROM matches WHERE {clauses}", values)
    return [
        FinishedMatch(match_id, guild_id, channel_id, finished_at, voided_by, played, _finishers(db, match, match_id))
        for match, match_id, guild_id, channel_id, finished_at, voided_by, played in rows
    ]


def _finishers(db: sqlite3.Connection, match: int, match_id: str) -> list[Finisher]:
    """A computer player's name is stored only with the deals, so it has none if no deal was finished."""
    computer_name = """(SELECT computer_name FROM deals JOIN deal_seats ON deal = deals.id
        WHERE match_id = ? AND deal_seats.seat = match_seats.seat)"""
    rows = db.execute(
        f"""SELECT player, user_id, name, {computer_name}, points, place, forfeited, after, after - before, provisional
            FROM match_seats LEFT JOIN rating_changes USING (player, match) LEFT JOIN players ON id = player
            WHERE match = ? ORDER BY seat""",
        (match_id, match),
    )
    return [
        Finisher(Person(player, user_id, name or computer or ""), bool(computer), *result)
        for player, user_id, name, computer, *result in rows
    ]

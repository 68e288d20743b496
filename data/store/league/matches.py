"""Finished and stopped matches, found again for a result's picture or for an admin."""

import sqlite3

from msgspec import Struct

from engine.refusal import Refused

_VOIDED_BY = "(SELECT number FROM admin_actions WHERE match_id = ended.match_id AND undone_at IS NULL)"
# A match that was stopped has no row of its own, and is known by its deals.
_SEATS = {"matches": "match_seats WHERE match", "deals": "deal_seats WHERE deal"}
_MATCH = (
    f"SELECT guild_id, channel_id, finished_at, {_VOIDED_BY} FROM {{}} AS ended WHERE match_id = ? ORDER BY id DESC"
)


class Person(Struct, frozen=True):
    number: int | None  # their row in `players`; None for a computer player
    user_id: int | None = None  # None for a computer player, and for a person who has been erased
    name: str = ""  # empty for a person who has been erased


class Finisher(Struct, frozen=True):
    person: Person
    is_computer: bool
    points: int
    place: int
    forfeited: bool = False
    rating: int | None = None  # after the match, if it was rated
    change: int | None = None  # of the rating
    provisional: bool = False


class FinishedMatch(Struct, frozen=True):
    match_id: str
    guild_id: int
    channel_id: int | None
    finished_at: float
    voided_by: int | None  # the number of that action in the server's log
    deals: int  # how many were finished
    finishers: list[Finisher]  # by seat

    @property
    def table_id(self) -> str:
        return self.match_id.rpartition("-")[0]

    @property
    def by_place(self) -> list[Finisher]:
        return sorted(self.finishers, key=lambda finisher: finisher.place)

    @property
    def people(self) -> list[Person]:
        return [finisher.person for finisher in self.by_place]


def find_match(db: sqlite3.Connection, match_id: str) -> FinishedMatch | None:
    """Looks in every server, so the caller must check that whoever asks may see the match."""
    (deals,) = db.execute("SELECT count(*) FROM deals WHERE match_id = ?", (match_id,)).fetchone()
    for table, read_finishers in ("matches", _finishers), ("deals", _finishers_of_deals):
        if row := db.execute(_MATCH.format(table), (match_id,)).fetchone():
            guild_id, channel_id, finished_at, voided_by = row
            finishers = read_finishers(db, match_id)
            return FinishedMatch(match_id, guild_id, channel_id, finished_at, voided_by, deals, finishers)
    return None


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


def matches_in_channel(db: sqlite3.Connection, guild_id: int, channel_id: int, limit: int) -> list[FinishedMatch]:
    return _latest(db, "guild_id = ? AND channel_id = ?", (guild_id, channel_id), limit)


def counted_matches(db: sqlite3.Connection, guild_id: int, before: float, limit: int) -> list[FinishedMatch]:
    """Lists those that are not void."""
    return _latest(db, f"guild_id = ? AND finished_at < ? AND {_VOIDED_BY} IS NULL", (guild_id, before), limit)


def _latest(db: sqlite3.Connection, condition: str, values: tuple[float, ...], limit: int) -> list[FinishedMatch]:
    """Lists matches between people, the newest first. A running one is among them once it has finished a deal."""
    found: list[tuple[str]] = []
    for table, seats in _SEATS.items():
        between_people = f"periods != '[]' OR (SELECT count(player) FROM {seats} = id) > 1"
        found += db.execute(
            f"""SELECT match_id FROM {table} AS ended
                WHERE {condition} AND ({between_people}) ORDER BY id DESC LIMIT ?""",
            (*values, limit),
        )
    match_ids = list(dict.fromkeys(match_id for (match_id,) in found))
    matches = [match for match_id in match_ids if (match := find_match(db, match_id))]
    return sorted(matches, key=lambda match: match.finished_at, reverse=True)[:limit]


def _finishers_of_deals(db: sqlite3.Connection, match_id: str) -> list[Finisher]:
    rows = db.execute(
        """SELECT player, user_id, name, computer_name, sum(points), rank() OVER (ORDER BY sum(points) DESC)
            FROM deals JOIN deal_seats ON deal = deals.id LEFT JOIN players ON players.id = player
            WHERE match_id = ? GROUP BY seat ORDER BY seat""",
        (match_id,),
    )
    return [
        Finisher(Person(player, user_id, name or computer or ""), bool(computer), points, place)
        for player, user_id, name, computer, points, place in rows
    ]


def _finishers(db: sqlite3.Connection, match_id: str) -> list[Finisher]:
    """A computer player's name is stored only with the deals, so it has none if no deal was finished."""
    computer_name = """(SELECT computer_name FROM deals JOIN deal_seats ON deal = deals.id
        WHERE match_id = ? AND deal_seats.seat = match_seats.seat)"""
    rows = db.execute(
        f"""SELECT player, user_id, name, {computer_name}, points, place, forfeited, after, after - before, provisional
            FROM match_seats LEFT JOIN rating_changes USING (player, match) LEFT JOIN players ON id = player
            WHERE match = (SELECT id FROM matches WHERE match_id = ?) ORDER BY seat""",
        (match_id, match_id),
    )
    return [
        Finisher(Person(player, user_id, name or computer or ""), bool(computer), *result)
        for player, user_id, name, computer, *result in rows
    ]

"""A player's record in one server."""

import sqlite3

from msgspec import Struct

from data.store.core.database import Database
from data.store.league.ladder import ladder_of
from data.store.league.leaderboard import Rank, rating_rank
from data.store.league.totals import is_void
from engine.ladder import LevelRecord

CHART_MATCHES = 200
RECENT_DEALS = 10
NAMED_RIVALS = 5
# The id of the last match before the latest reset of this player's rating, or of everyone's.
_LAST_RESET = """
    SELECT coalesce(max(after_match), -1) FROM admin_actions
    WHERE guild_id = :guild AND kind = 'reset' AND undone_at IS NULL AND coalesce(player, :player) = :player
"""


class Career(Struct, frozen=True):
    name: str
    matches: int
    wins: int
    streak: int
    best_streak: int
    deals: int
    points: int
    suits: int  # this and the next two count the combinations of each kind
    ranks: int
    runs: int
    grabs: int
    wrong_grabs: int
    rated_matches: int


class RatedMatch(Struct, frozen=True):
    finished_at: float
    before: int
    after: int
    provisional: bool


class HeadToHead(Struct, frozen=True):
    """Counts the matches in which the player finished ahead of, level with and behind the rival."""

    ahead: int = 0
    level: int = 0
    behind: int = 0


class Winnings(Struct, frozen=True):
    """The rating that a player has won, net, from the rivals against whom that is a gain."""

    largest: list[tuple[str, int]] = []  # by the rival's name
    rivals: int = 0
    total: int = 0


class Stats(Struct, frozen=True):
    career: Career
    ratings: list[RatedMatch]  # the latest since any reset, oldest first
    recent_points: list[int]  # in each of the latest deals, oldest first
    versus: HeadToHead | None
    tournament_places: list[int]
    rank: Rank | None
    ladder: list[LevelRecord] = []  # against the computer, which is the same in every server
    winnings: Winnings = Winnings()


async def stats(database: Database, guild_id: int, user_id: int, rival_id: int | None = None) -> Stats | None:
    """Returns None for someone who has not finished a deal in this server."""

    def query(db: sqlite3.Connection) -> Stats | None:
        found = db.execute(
            f"SELECT id, {', '.join(Career.__struct_fields__)} FROM players JOIN careers ON player = id"
            " WHERE user_id = ? AND guild_id = ?",
            (user_id, guild_id),
        ).fetchone()
        if found is None:
            return None
        player, *career = found
        ratings = db.execute(
            "SELECT finished_at, before, after, provisional FROM rating_changes JOIN matches ON id = match"
            f" WHERE player = :player AND match > ({_LAST_RESET}) ORDER BY match DESC LIMIT {CHART_MATCHES}",
            {"player": player, "guild": guild_id},
        ).fetchall()
        deals = db.execute(
            "SELECT points FROM deal_seats CROSS JOIN deals ON id = deal"
            f" WHERE player = ? AND NOT {is_void('deals')} ORDER BY deal DESC LIMIT ?",
            (player, RECENT_DEALS),
        ).fetchall()
        return Stats(
            Career(*career),
            [RatedMatch(*row) for row in reversed(ratings)],
            [points for (points,) in reversed(deals)],
            None if rival_id is None else _head_to_head(db, player, guild_id, rival_id),
            [place for (place,) in db.execute("SELECT place FROM tournament_places WHERE player = ?", (player,))],
            rating_rank(db, guild_id, user_id),
            ladder,
            _winnings(db, player),
        )

    ladder = await ladder_of(database, user_id)
    return await database.query(query)


def _winnings(db: sqlite3.Connection, player: int) -> Winnings:
    gains = "SELECT opponent, CAST(round(net) AS INTEGER) AS gain FROM winnings WHERE player = ? AND net >= 0.5"
    largest = db.execute(
        f"""SELECT coalesce(name, ''), gain FROM ({gains} ORDER BY net DESC LIMIT {NAMED_RIVALS})
            LEFT JOIN players ON id = opponent ORDER BY gain DESC, opponent""",
        (player,),
    ).fetchall()
    rivals, total = db.execute(f"SELECT count(*), coalesce(sum(gain), 0) FROM ({gains})", (player,)).fetchone()
    return Winnings(largest, rivals, total)


def _head_to_head(db: sqlite3.Connection, player: int, guild_id: int, rival_id: int) -> HeadToHead:
    """A pair of players has one row, in which either of them may be the `rival`."""
    row = db.execute(
        """WITH other AS (SELECT id FROM players WHERE user_id = :user AND guild_id = :guild)
           SELECT ahead, level, behind FROM rivalries WHERE player = :own AND rival IN other
           UNION ALL SELECT behind, level, ahead FROM rivalries WHERE player IN other AND rival = :own""",
        {"own": player, "user": rival_id, "guild": guild_id},
    ).fetchone()
    return HeadToHead(*row) if row else HeadToHead()

"""Adds stored deals and matches to the running totals, by the same code when they are new and in a rebuild."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from data.store.league.periods import open_season
from engine.rating import MATCHES_TO_RANK, Skill, rate

UNRANKED_HANDICAP = 1_000_000  # This is taken off the `rating_order` of those who are listed below, without a place.
TABLES = ("careers", "rating_changes", "rivalries", "standings", "winnings")
STEP = 500  # deals, and matches, in one step of a replay


class Span(NamedTuple):
    """A range of one server's deals or matches, from the first id to the last."""

    guild: int
    first: int
    last: int
    season: int = 0  # the standings of earlier seasons are left as they are


def is_void(results: str) -> str:
    """Returns the SQL condition that a row of `results`, which is `deals` or `matches`, has been voided."""
    return f"EXISTS (SELECT 1 FROM admin_actions WHERE match_id = {results}.match_id AND undone_at IS NULL)"


def may_change(period: str) -> str:
    """Returns the SQL condition that the column `period` names no season before the parameter `:season`."""
    return f"NOT ({period} GLOB 'season-*' AND CAST(substr({period}, 8) AS INTEGER) < :season)"


_SPAN = "guild_id = :guild AND id BETWEEN :first AND :last"
_DEALS = f"(SELECT * FROM deals WHERE {_SPAN} AND NOT {is_void('deals')}) AS deals"
_MATCHES = f"(SELECT * FROM matches WHERE {_SPAN} AND NOT {is_void('matches')}) AS matches"

_DEAL_CAREERS = f"""
    INSERT INTO careers (player, deals, points, suits, ranks, runs, grabs, wrong_grabs)
    SELECT player, 1, points, suits, ranks, runs, grabs, wrong_grabs
    FROM {_DEALS} CROSS JOIN deal_seats ON deal = id WHERE player IS NOT NULL
    ON CONFLICT (player) DO UPDATE SET
        deals = deals + 1, points = points + excluded.points, suits = suits + excluded.suits,
        ranks = ranks + excluded.ranks, runs = runs + excluded.runs, grabs = grabs + excluded.grabs,
        wrong_grabs = wrong_grabs + excluded.wrong_grabs
"""
_DEAL_STANDINGS = f"""
    INSERT INTO standings (player, period, guild_id, points, grabs)
    SELECT player, period.value, :guild, points, grabs FROM (
        SELECT player, periods, sum(points) AS points, sum(grabs) AS grabs
        FROM {_DEALS} CROSS JOIN deal_seats ON deal = id WHERE player IS NOT NULL GROUP BY player, periods
    ) CROSS JOIN json_each(periods) AS period WHERE {may_change("period.value")}
    ON CONFLICT (player, period) DO UPDATE SET
        points = points + excluded.points, grabs = grabs + excluded.grabs
"""
# A resigner's stored place is first if only those who took no part were ahead.
HAS_WON = "(place = 1 AND NOT forfeited)"
# As on the ladder, a tie with a computer is no win. Its seat has no player, and its matches are never rated.
_CAREER_WIN = f"""({HAS_WON} AND NOT (periods = '[]' AND EXISTS (
    SELECT 1 FROM match_seats AS rival WHERE rival.match = matches.id AND rival.place = 1 AND rival.player IS NULL
)))"""
# A void match gives a career too, since a person's export starts from there.
_NEW_CAREERS = f"""
    INSERT OR IGNORE INTO careers (player)
    SELECT player FROM matches CROSS JOIN match_seats ON match = id WHERE {_SPAN} AND player
"""
_MATCH_CAREERS = f"""
    INSERT INTO careers (player, matches, wins, streak, best_streak)
    SELECT player, 1, {_CAREER_WIN}, {_CAREER_WIN}, {_CAREER_WIN}
    FROM {_MATCHES} CROSS JOIN match_seats ON match = id
    WHERE player IS NOT NULL AND (played OR forfeited) ORDER BY id
    ON CONFLICT (player) DO UPDATE SET
        matches = matches + 1, wins = wins + excluded.wins, streak = (streak + 1) * excluded.wins,
        best_streak = max(best_streak, (streak + 1) * excluded.wins)
"""
_MATCH_RIVALRIES = f"""
    INSERT INTO rivalries (player, rival, ahead, level, behind)
    SELECT a.player, b.player, a.place < b.place, a.place = b.place, a.place > b.place
    FROM {_MATCHES} CROSS JOIN match_seats AS a ON a.match = id CROSS JOIN match_seats AS b ON b.match = id
    WHERE a.player < b.player AND played AND NOT (a.forfeited AND b.forfeited)
    ON CONFLICT (player, rival) DO UPDATE SET
        ahead = ahead + excluded.ahead, level = level + excluded.level, behind = behind + excluded.behind
"""
_MATCH_STANDINGS = f"""
    INSERT INTO standings
        (player, period, guild_id, matches, wins, rating, provisional, rating_gain, played, rating_order)
    SELECT player, period.value, guild_id, 1, {HAS_WON}, after, provisional, after - before, played,
        after - {UNRANKED_HANDICAP} * (provisional OR period.value GLOB 'season-*')
    FROM {_MATCHES} CROSS JOIN match_seats ON match_seats.match = matches.id
        CROSS JOIN rating_changes USING (player, match) CROSS JOIN json_each(periods) AS period
    WHERE {may_change("period.value")} ORDER BY matches.id
    ON CONFLICT (player, period) DO UPDATE SET
        matches = matches + 1, wins = wins + excluded.wins, rating = excluded.rating,
        provisional = excluded.provisional, rating_gain = rating_gain + excluded.rating_gain,
        played = played + excluded.played,
        rating_order = iif(
            period GLOB 'season-*' AND played + excluded.played >= {MATCHES_TO_RANK},
            excluded.rating, excluded.rating_order
        )
"""
_RATED_MATCHES = f"SELECT id, played FROM {_MATCHES} WHERE periods != '[]' ORDER BY id"
# A match is rated among the others if someone was erased during it, or had been shortly before.
_RATED_SEATS = """
    SELECT player, place, forfeited, mu, sigma, rated_matches FROM match_seats JOIN careers USING (player)
    WHERE match = ? AND rated ORDER BY seat
"""
_WINNINGS_AT_TABLE = """
    SELECT winnings.player, opponent, net FROM match_seats AS own CROSS JOIN match_seats AS other USING (match)
        CROSS JOIN winnings ON winnings.player = own.player AND opponent = other.player
    WHERE match = ?
"""
_RESETS = """
    SELECT after_match, player, periods FROM admin_actions
    WHERE guild_id = ? AND kind = 'reset' AND undone_at IS NULL ORDER BY number
"""
# The one player, or everyone if `:player` is NULL. `players` would lack those who have been erased since.
_RESET_PLAYERS = """
    player IN (SELECT player FROM standings WHERE guild_id = :guild AND period = 'all' AND :player IS NULL
        UNION ALL SELECT :player)
"""
_RESET_CAREERS = f"UPDATE careers SET mu = NULL, sigma = NULL, rated_matches = 0 WHERE {_RESET_PLAYERS}"
_RESET_WINNINGS = f"DELETE FROM winnings WHERE {_RESET_PLAYERS}"
_RESET_STANDINGS = f"""
    UPDATE standings SET rating = NULL, provisional = TRUE, rating_gain = 0, played = 0, rating_order = NULL
    WHERE {_RESET_PLAYERS} AND period IN (SELECT value FROM json_each(:periods)) AND {may_change("period")}
"""


def add_deals(db: sqlite3.Connection, span: Span) -> None:
    for statement in _DEAL_CAREERS, _DEAL_STANDINGS:
        db.execute(statement, span._asdict())


def add_matches(db: sqlite3.Connection, span: Span) -> None:
    values = span._asdict()
    for statement in _NEW_CAREERS, _MATCH_CAREERS, _MATCH_RIVALRIES:
        db.execute(statement, values)
    for match, played in db.execute(_RATED_MATCHES, values).fetchall():
        _rate(db, match, played)
    db.execute(_MATCH_STANDINGS, values)


class _Reset(NamedTuple):
    after_match: int
    player: int | None  # None for everyone
    periods: str  # their keys, as JSON


class Replay:
    """Adds one server's history to empty totals a step at a time, and then whatever has been stored since."""

    def __init__(self, db: sqlite3.Connection, guild_id: int) -> None:
        self._db, self._guild_id = db, guild_id
        self._resets = [_Reset(*row) for row in db.execute(_RESETS, (guild_id,))]  # those still to be applied
        self.season = open_season(db, guild_id)
        self.deal = self.match = -1  # the ids of the last ones that were added

    def step(self) -> bool:
        """Adds the next deals and matches, stopping at a reset. Returns whether there was anything left to add."""
        if deals := self._next("deals", self.deal):
            add_deals(self._db, deals)
            self.deal = deals.last
        while self._resets and self._resets[0].after_match <= self.match:
            self._reset(self._resets.pop(0))
        if matches := self._next("matches", self.match):
            self.match = min(matches.last, self._resets[0].after_match) if self._resets else matches.last
            add_matches(self._db, matches._replace(last=self.match))
        return bool(deals or matches)

    def _next(self, table: str, after: int) -> Span | None:
        ids = f"SELECT id FROM {table} WHERE guild_id = ? AND id > ? ORDER BY id LIMIT {STEP}"
        (last,) = self._db.execute(f"SELECT max(id) FROM ({ids})", (self._guild_id, after)).fetchone()
        return None if last is None else Span(self._guild_id, after + 1, last, self.season)

    def _reset(self, reset: _Reset) -> None:
        values = {"guild": self._guild_id, "player": reset.player, "periods": reset.periods, "season": self.season}
        for statement in _RESET_CAREERS, _RESET_WINNINGS, _RESET_STANDINGS:
            self._db.execute(statement, values)


def rebuild(db: sqlite3.Connection) -> None:
    """Make every total afresh, except closed seasons. It is slow on a large file, so stop the bot first."""
    for table in set(TABLES) - {"standings"}:
        db.execute(f"DELETE FROM {table}")
    servers = " UNION ".join(f"SELECT guild_id FROM {table}" for table in ("deals", "matches", "standings"))
    for (guild_id,) in db.execute(servers).fetchall():
        replay = Replay(db, guild_id)
        db.execute(
            f"DELETE FROM standings WHERE guild_id = :guild AND {may_change('period')}",
            {"guild": guild_id, "season": replay.season},
        )
        while replay.step():
            pass
    # Erased players were needed until now, since their ratings shaped those of everyone they met.
    for table, column in [(table, "player") for table in TABLES] + [("rivalries", "rival")]:
        db.execute(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT id FROM players)")
    db.execute("DELETE FROM recomputations")


def _rate(db: sqlite3.Connection, match: int, played: bool) -> None:
    won_from: dict[int, dict[int, float]] = defaultdict(dict)
    for player, rival, net in db.execute(_WINNINGS_AT_TABLE, (match,)):
        won_from[player][rival] = net
    before, places, forfeited = {}, {}, set()
    for player, place, has_forfeited, mu, sigma, matches in db.execute(_RATED_SEATS, (match,)):
        before[player] = Skill() if mu is None else Skill(mu, sigma, matches, won_from[player])
        places[player] = place
        if has_forfeited:
            forfeited.add(player)
    rated = rate(before, places, forfeited, played).items()
    db.executemany(
        "UPDATE careers SET mu = ?, sigma = ?, rated_matches = ? WHERE player = ?",
        [(new.mu, new.sigma, new.matches, player) for player, (new, _) in rated],
    )
    db.executemany(
        "INSERT INTO winnings VALUES (?, ?, ?) ON CONFLICT (player, opponent) DO UPDATE SET net = excluded.net",
        [(player, rival, net) for player, (new, _) in rated for rival, net in new.won_from.items()],
    )
    db.executemany(
        "INSERT INTO rating_changes VALUES (?, ?, ?, ?, ?, ?)",
        [
            (player, match, before[player].rating, new.rating, new.provisional, capped)
            for player, (new, capped) in rated
        ],
    )

"""Adds a stored deal or match to the running totals: the same way when it is new and in a rebuild."""

import sqlite3

from engine.rating import Skill, rate_with_forfeits

PROVISIONAL_HANDICAP = 1_000_000

_DEAL_CAREERS = """
    INSERT INTO careers (player, deals, points, suits, ranks, runs, grabs, wrong_grabs)
    SELECT player, 1, points, suits, ranks, runs, grabs, wrong_grabs
    FROM deal_seats WHERE deal = ? AND player IS NOT NULL
    ON CONFLICT (player) DO UPDATE SET
        deals = deals + 1, points = points + excluded.points, suits = suits + excluded.suits,
        ranks = ranks + excluded.ranks, runs = runs + excluded.runs, grabs = grabs + excluded.grabs,
        wrong_grabs = wrong_grabs + excluded.wrong_grabs
"""
_DEAL_STANDINGS = """
    INSERT INTO standings (player, period, guild_id, points, grabs)
    SELECT player, period.value, guild_id, points, grabs
    FROM deals JOIN deal_seats ON deal = deals.id, json_each(periods) AS period
    WHERE deals.id = ? AND player IS NOT NULL
    ON CONFLICT (player, period) DO UPDATE SET
        points = points + excluded.points, grabs = grabs + excluded.grabs
"""
_WON = "(place = 1 AND NOT forfeited)"
_NEW_CAREERS = "INSERT OR IGNORE INTO careers (player) SELECT player FROM match_seats WHERE match = ? AND player"
_MATCH_CAREERS = f"""
    INSERT INTO careers (player, matches, wins, streak, best_streak)
    SELECT player, 1, {_WON}, {_WON}, {_WON} FROM match_seats JOIN matches ON id = match
    WHERE match = ? AND player IS NOT NULL AND (played OR forfeited)
    ON CONFLICT (player) DO UPDATE SET
        matches = matches + 1, wins = wins + excluded.wins, streak = (streak + 1) * excluded.wins,
        best_streak = max(best_streak, (streak + 1) * excluded.wins)
"""
_MATCH_RIVALRIES = """
    INSERT INTO rivalries (player, rival, ahead, level, behind)
    SELECT a.player, b.player, a.place < b.place, a.place = b.place, a.place > b.place
    FROM match_seats AS a JOIN match_seats AS b USING (match) JOIN matches ON id = match
    WHERE match = ? AND a.player < b.player AND played AND NOT (a.forfeited AND b.forfeited AND forfeits_cost)
    ON CONFLICT (player, rival) DO UPDATE SET
        ahead = ahead + excluded.ahead, level = level + excluded.level, behind = behind + excluded.behind
"""
_MATCH_STANDINGS = f"""
    INSERT INTO standings
        (player, period, guild_id, matches, wins, rating, provisional, rating_gain, rating_order)
    SELECT player, period.value, guild_id, 1, {_WON}, after, provisional, after - before,
        after - provisional * {PROVISIONAL_HANDICAP}
    FROM matches JOIN match_seats ON match_seats.match = matches.id
        JOIN rating_changes USING (player, match), json_each(periods) AS period
    WHERE matches.id = ?
    ON CONFLICT (player, period) DO UPDATE SET
        matches = matches + 1, wins = wins + excluded.wins, rating = excluded.rating,
        provisional = excluded.provisional, rating_gain = rating_gain + excluded.rating_gain,
        rating_order = excluded.rating_order
"""
_RATED_SEATS = """
    SELECT player, place, forfeited AND forfeits_cost, played, mu, sigma, rated_matches
    FROM matches JOIN match_seats ON match = id LEFT JOIN careers USING (player)
    WHERE id = ? AND periods != '[]' ORDER BY seat
"""


def add_deal(db: sqlite3.Connection, deal: int) -> None:
    db.execute(_DEAL_CAREERS, (deal,))
    db.execute(_DEAL_STANDINGS, (deal,))


def add_match(db: sqlite3.Connection, match: int) -> None:
    db.execute(_NEW_CAREERS, (match,))
    db.execute(_MATCH_CAREERS, (match,))
    db.execute(_MATCH_RIVALRIES, (match,))
    _rate(db, match)
    db.execute(_MATCH_STANDINGS, (match,))


def rebuild(db: sqlite3.Connection) -> None:
    """Make every total afresh from the results. It is slow on a large file, so stop the bot first."""
    tables = ("careers", "rating_changes", "rivalries", "standings")
    for table in tables:
        db.execute(f"DELETE FROM {table}")
    for (deal,) in db.execute("SELECT id FROM deals"):
        add_deal(db, deal)
    for (match,) in db.execute("SELECT id FROM matches ORDER BY id"):
        add_match(db, match)
    # Erased players were needed until now, since their ratings shaped those of everyone they met.
    for table, column in [(table, "player") for table in tables] + [("rivalries", "rival")]:
        db.execute(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT id FROM players)")


def _rate(db: sqlite3.Connection, match: int) -> None:
    seats = db.execute(_RATED_SEATS, (match,)).fetchall()
    if not seats:
        return
    players, places, forfeits, (played, *_), *skills = zip(*seats, strict=True)
    # Someone erased during the match counts as a newcomer, so that erasing cannot void it for the others.
    before = [Skill() if mu is None else Skill(mu, sigma, rated) for mu, sigma, rated in zip(*skills, strict=True)]
    after = rate_with_forfeits(before, places, [seat for seat, forfeit in enumerate(forfeits) if forfeit], played)
    changes = [(players[seat], before[seat], new) for seat, new in after.items() if players[seat]]
    db.executemany(
        "UPDATE careers SET mu = ?, sigma = ?, rated_matches = ? WHERE player = ?",
        [(new.mu, new.sigma, new.matches, player) for player, _, new in changes],
    )
    db.executemany(
        "INSERT INTO rating_changes VALUES (?, ?, ?, ?, ?)",
        [(player, match, old.rating, new.rating, new.provisional) for player, old, new in changes],
    )

"""Stores finished deals and matches, once each, inside the transaction that saves the table's move."""

import json
import sqlite3
import zlib
from collections import Counter

import msgspec

from data.store.core.servers import register_server
from data.store.core.venues import read_venue
from data.store.league import totals
from data.store.league.erasures import recent_erasure
from data.store.league.periods import period_keys
from data.store.league.players import enrol
from data.store.league.seasons import close_if_due
from engine.deal import Deal
from engine.events import Declared, Fumbled, Grabbed
from engine.rating import matches_needed
from engine.record import record_of, write_record
from engine.results import DealResult, MatchResult, RatingChange, Unrated


def record_deal(db: sqlite3.Connection, result: DealResult) -> None:
    key = result.match_id, result.number
    if db.execute("SELECT 1 FROM deals WHERE match_id = ? AND number = ?", key).fetchone():
        return
    record = zlib.compress(write_record(record_of(result.deal, [""] * result.deal.seats)))
    guild_id, channel_id, solo = read_venue(result.venue)
    details = record, json.dumps(result.unattended), result.language, bool(solo)
    (deal,) = db.execute(
        "INSERT INTO deals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (*key, guild_id, channel_id, result.finished_at, _periods(db, result), *details),
    ).fetchone()
    seats = zip(_enrol_seats(db, result), result.players, strict=True)
    db.executemany(
        "INSERT INTO deal_seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (deal, seat, player, who.name if who.computer else None, *_counts(result.deal, seat))
            for seat, (player, who) in enumerate(seats)
        ],
    )
    totals.add_deals(db, totals.Span(guild_id, deal, deal))


def record_match(db: sqlite3.Connection, result: MatchResult) -> tuple[RatingChange, ...]:
    """What the match did to each person's rating; nothing if it is unrated. A repeat gets the same answer."""
    rows = db.execute(
        """SELECT seat, before, after, rating_changes.provisional, capped, standings.played, wins
            FROM matches JOIN match_seats ON match = matches.id JOIN rating_changes USING (player, match)
                JOIN standings USING (player) JOIN json_each(periods) ON period = value
            WHERE matches.id = ? AND period GLOB 'season-*' ORDER BY seat""",
        (_store_match(db, result),),
    )
    return tuple(
        RatingChange(seat, before, after, bool(provisional), bool(capped), matches_needed(played), needs_win=not wins)
        for seat, before, after, provisional, capped, played, wins in rows
    )


def unrated_seats(db: sqlite3.Connection, result: MatchResult) -> list[Unrated]:
    """Those whom a rated match leaves out, because they have erased themselves lately."""
    return [
        Unrated(seat, erasure.expires_at)
        for seat, who in enumerate(result.players)
        if result.rated and who.user_id and (erasure := recent_erasure(db, who.user_id, result.finished_at))
    ]


def _store_match(db: sqlite3.Connection, result: MatchResult) -> int:
    if stored := db.execute("SELECT id FROM matches WHERE match_id = ?", (result.match_id,)).fetchone():
        return int(stored[0])
    guild_id, channel_id, _ = read_venue(result.venue)
    options = msgspec.json.encode(result.options) if result.options else None
    for_rematch = result.series, result.language, options, result.cut_short
    (match,) = db.execute(
        "INSERT INTO matches (match_id, guild_id, channel_id, finished_at, periods, played,"
        " series, language, options, cut_short) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (result.match_id, guild_id, channel_id, result.finished_at, _periods(db, result), result.played, *for_rematch),
    ).fetchone()
    unrated = {each.seat for each in unrated_seats(db, result)}
    seats = enumerate(zip(_enrol_seats(db, result), result.points, result.places, strict=True))
    db.executemany(
        "INSERT INTO match_seats VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(match, seat, *finish, seat in result.forfeited, seat not in unrated) for seat, finish in seats],
    )
    totals.add_matches(db, totals.Span(guild_id, match, match))
    return int(match)


def _periods(db: sqlite3.Connection, result: DealResult | MatchResult) -> str:
    if not result.rated:
        return "[]"
    guild_id = read_venue(result.venue).guild_id
    close_if_due(db, guild_id, result.finished_at)
    return json.dumps(list(period_keys(db, guild_id, result.finished_at).values()))


def _enrol_seats(db: sqlite3.Connection, result: DealResult | MatchResult) -> list[int | None]:
    guild_id = read_venue(result.venue).guild_id
    register_server(db, guild_id, result.finished_at)
    return [None if who.user_id is None else enrol(db, guild_id, who.user_id, who.name) for who in result.players]


def _counts(deal: Deal, seat: int) -> tuple[int, ...]:
    """Points, combinations of each kind, grabs and wrong grabs."""
    made = [event for event in deal.events if isinstance(event, Declared | Grabbed) and event.seat == seat]
    kinds = Counter(event.kind for event in made)
    grabs = sum(isinstance(event, Grabbed) for event in made)
    wrong_grabs = sum(isinstance(event, Fumbled) and event.seat == seat for event in deal.events)
    return deal.scores[seat], kinds["suit"], kinds["rank"], kinds["run"], grabs, wrong_grabs

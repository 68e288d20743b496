"""Finding the match that an admin means, by its id, its day or its players."""

import math
import sqlite3
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from cogs.admin.screens import scores
from cogs.common.result_label import result_label
from cogs.transport.parts import MAX_CHOICES
from data.language.typed_cards import plain
from data.language.voice import Voice
from data.store.games.archive import GAME_ID
from data.store.league.matches import FinishedMatch, counted_matches, find_match_in
from data.store.league.moderation_log import void_matches

SEARCHED = 300  # only this many are looked through: the latest, or the latest up to a typed day


def search(
    db: sqlite3.Connection, say: Voice, zone: ZoneInfo, guild_id: int, typed: str, *, void: bool
) -> list[FinishedMatch]:
    """Looks among the void matches, or among those that count. A match named by its id is found in either case."""
    named = find_match_in(db, guild_id, typed.strip())
    if not named and (deal_id := GAME_ID.fullmatch(typed)):
        named = find_match_in(db, guild_id, deal_id[1])
    if named:
        return [named]
    words = _words(typed[:100])
    before = min((_end_of_day(word, zone) for word in words), default=math.inf)
    list_matches = void_matches if void else counted_matches
    latest = list_matches(db, guild_id, before, SEARCHED if words else MAX_CHOICES)

    def fits(match: FinishedMatch) -> bool:
        own = _words(" ".join([label(say, zone, match), *(name for name, _ in scores(say, match))]))
        return all(any(each.startswith(word) for each in own) for word in words)

    return list(filter(fits, latest))


def label(say: Voice, zone: ZoneInfo, match: FinishedMatch) -> str:
    return result_label(match.finished_at, zone, scores(say, match))


def _words(text: str) -> list[str]:
    return plain(text).replace(",", " ").replace("@", " ").split()


def _end_of_day(word: str, zone: ZoneInfo) -> float:
    """Returns when the day ends if the word is a date, and otherwise infinity."""
    with suppress(ValueError, OverflowError):
        return (datetime.strptime(word, "%Y-%m-%d").replace(tzinfo=zone) + timedelta(days=1)).timestamp()
    return math.inf

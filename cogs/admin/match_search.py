"""Finding the match that an admin means, by its id, its day or its players."""

import math
import re
import sqlite3
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cogs.admin.screens import scores
from cogs.common.result_label import result_label
from cogs.transport.parts import MAX_CHOICES
from data.language.typed_cards import plain, typed_words
from data.language.typed_times import past_day
from data.language.voice import Voice
from data.store.games.archive import GAME_ID
from data.store.league.matches import FinishedMatch, counted_matches, find_match_in
from data.store.league.moderation_log import void_matches

SEARCHED = 300  # only this many are looked through: the latest, or the latest up to a typed day
_MENTION = re.compile(r"<@!?(\d+)>")
_WORDS_IN_A_DATE = 3


class Wanted(NamedTuple):
    typed: str
    user_ids: set[int]  # of those who were mentioned
    day: date | None
    words: list[str]  # each must begin a word of the match's label or of a player's name


def read_wanted(typed: str, now: float, zone: ZoneInfo) -> Wanted:
    pieces = plain(_MENTION.sub(" ", typed)[:100]).replace(",", " ").split()
    day, rest = _take_day(pieces, datetime.fromtimestamp(now, zone).date())
    words = [word for word in _words(" ".join(rest)) if word not in typed_words("typed.between_players")]
    return Wanted(typed, set(map(int, _MENTION.findall(typed))), day, words)


def search(
    db: sqlite3.Connection, say: Voice, zone: ZoneInfo, guild_id: int, wanted: Wanted, *, void: bool
) -> list[FinishedMatch]:
    """Looks among the void matches, or among those that count. A match named by its id is found in either case."""
    typed, user_ids, day, words = wanted
    named = find_match_in(db, guild_id, typed.strip())
    if not named and (deal_id := GAME_ID.fullmatch(typed)):
        named = find_match_in(db, guild_id, deal_id[1])
    if named:
        return [named]
    before = datetime.combine(day + timedelta(days=1), time(), zone).timestamp() if day else math.inf
    list_matches = void_matches if void else counted_matches
    latest = list_matches(db, guild_id, before, SEARCHED if typed else MAX_CHOICES)

    def fits(match: FinishedMatch) -> bool:
        own = _words(" ".join([label(say, zone, match), *(name for name, _ in scores(say, match))]))
        return (
            day in (None, datetime.fromtimestamp(match.finished_at, zone).date())
            and user_ids <= {person.user_id for person in match.people}
            and all(any(each.startswith(word) for each in own) for word in words)
        )

    return list(filter(fits, latest))


def label(say: Voice, zone: ZoneInfo, match: FinishedMatch) -> str:
    return result_label(match.finished_at, zone, scores(say, match))


def _words(text: str) -> list[str]:
    """An emoji is a word of its own. People type đ as `dj` or as `d`."""
    return re.findall(r"[^\W_]+|[^\w\s,.:@·()-]", plain(text).replace("dj", "d"))


def _take_day(pieces: list[str], today: date) -> tuple[date | None, list[str]]:
    """The first day that is named, and the other pieces."""
    for start in range(len(pieces)):
        for end in range(start + _WORDS_IN_A_DATE, start, -1):
            if day := past_day(" ".join(pieces[start:end]), today):
                return day, pieces[:start] + pieces[end:]
    return None, pieces

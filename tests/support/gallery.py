"""Each kind of picture, with ordinary and with awkward names."""

from functools import partial
from itertools import accumulate
from random import Random
from zoneinfo import ZoneInfo

from cogs.league.result_picture import result_screen
from cogs.league.screens import leaderboard_screen
from cogs.league.stats import draw_picture
from cogs.tournament.picture import draw_ending
from data.store.league.leaderboard import LeaderboardQuery, Page, Rank, Standing
from data.store.league.matches import FinishedMatch, Finisher, Person
from data.store.league.stats import Career, RatedMatch, Stats
from engine.options import Options
from engine.table.outcome import places
from engine.table.seat import Nobody, Present, Resigned, Seat
from engine.tournament.state import Entrant, Finish, Game, Tournament
from tests.support.club import NAMES
from tests.support.history import DAY, NOON

AWKWARD = [
    "Љубица Њежић-Џаковић Петровић",
    "محمد عبد الله",
    "田中太郎",
    "🔥🃏🔥",
    "W" * 32,
    "Z̷̢̛͓a̶̡͙͌l̴̨̈́g̵̱͝o̸͚͊",
    "**_`# md`_** <@1>",
    "김민준 🎉",
    "𝓜𝓲𝓵𝓪",
    "राहुल शर्मा",
    "",
]
SERVER, UTC = "Kafana kod Žike", ZoneInfo("UTC")


def result(say, names, points, *, levels="", forfeited=(), server=SERVER):
    statuses = [Resigned("leaving") if seat in forfeited else Present() for seat in range(len(points))]
    ranks = places([Seat(Nobody(), status) for status in statuses], points)
    finishers, computers = [], iter(["Iskra", "Žar", "Čađa"])
    for seat, (name, score, rank) in enumerate(zip(names, points, ranks, strict=False)):
        change = None if levels else round(22 - 44 * (rank - 1) / (len(points) - 1))
        rating = None if levels else 1480 + 13 * seat + change
        is_computer = levels[seat : seat + 1] not in ("", ".")
        person = Person(None, None, next(computers, "")) if is_computer else Person(seat, seat, name)
        finishers.append(Finisher(person, is_computer, score, rank, seat in forfeited, rating, change, seat % 3 == 1))
    match = FinishedMatch("match", 1, 1, NOON, None, 2, finishers)
    return result_screen(say, server, UTC, match, levels, None).files[0][1]


def leaderboard(say, names, settled, by="rating"):
    ratings = [1688 - 41 * row if row < settled else 1570 - 23 * (row - settled) for row in range(10)]
    rows = []
    for row, (name, rating) in enumerate(zip(names, ratings, strict=False)):
        who = {"rank": row + 1, "user_id": row + 1, "name": name, "username": "", "checked_at": 0}
        rated = {"rating": rating, "rating_gain": rating - 1540, "provisional": row >= settled}
        counts = {"matches": 40, "played": 40, "wins": 30 - 3 * row, "points": 0, "grabs": 0}
        rows.append(Standing(**who, **rated, **counts, is_qualified=row < settled))
    page = Page(LeaderboardQuery(1, by), 0, len(names), rows, None, 3, [])
    return leaderboard_screen(say, page, SERVER).files[0][1]


def card(say, name, matches):
    rng = Random(4)
    ratings = list(accumulate((rng.randint(-11, 14) for _ in range(matches)), initial=1500))
    course = [RatedMatch(NOON + at * DAY, *ratings[at : at + 2], at < 4) for at in range(matches)]
    career = Career(name, matches + 3, matches // 2 + 1, 1, matches // 30 + 1, 10, 87, 0, 0, 0, 0, 0, matches)
    return draw_picture(say, Stats(career, course, [], None, [], Rank(3, 48, 2) if matches > 4 else None), SERVER, UTC)


def ending(say, names):
    def game(seats, final):
        return Game(
            "t", 1, 1, seats, final, 0, tuple(Finish(at + 1, 31 - 6 * at, moved=True) for at in range(len(seats)))
        )

    entrants = tuple(Entrant(number + 1, name) for number, name in enumerate(names))
    games = game(tuple(range(len(names))), False), game((0, 1, 2, 3), True)
    state = {"id": "t", "venue": "1/1", "options": Options(), "rounds": 1, "deadline": 0, "ending": "finished"}
    return draw_ending(Tournament(language=say.language, entrants=entrants, games=games, **state), SERVER).content


def gallery(say):
    eleven = (14, 12, 12, 9, 8, 8, 5, 4, 2, 0, 6)
    return {
        "result-2": partial(result, say, NAMES, (23, 17)),
        "result-4": partial(result, say, NAMES, (19, 24, 8, 13)),
        "result-11": partial(result, say, AWKWARD, eleven, forfeited={10}, server="日本のサーバー 🎴 " + "W" * 80),
        "result-computers": partial(result, say, NAMES, (15, 11, 12, 6), levels=".hne", server=""),
        "result-forfeit": partial(result, say, AWKWARD[1::3], (3, 9), forfeited={1}),
        "result-tie": partial(result, say, AWKWARD[2:], (9, 9, 4)),
        "result-all-tie": partial(result, say, NAMES, (6, 6, 6, 6, 2)),
        "leaderboard": partial(leaderboard, say, NAMES, 7),
        "leaderboard-awkward": partial(leaderboard, say, AWKWARD[3:], 1),
        "leaderboard-wins": partial(leaderboard, say, AWKWARD[:2], 0, "wins"),
        "stats-200": partial(card, say, "Jelena", 200),
        "stats-3": partial(card, say, AWKWARD[0], 3),
        "stats-unrated": partial(card, say, AWKWARD[1], 0),
        "tournament": partial(ending, say, NAMES),
        "tournament-awkward": partial(ending, say, AWKWARD[4:8]),
    }

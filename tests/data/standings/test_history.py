"""A random history, checked against a rebuild and against a count made here without the database."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import count, permutations, product
from random import Random

import pytest
from msgspec.structs import replace

from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.seasons import close_season
from data.store.league.stats import stats
from data.store.league.totals import rebuild
from data.store.privacy.erasure import erase_person
from engine.events import Declared, Fumbled, Grabbed
from engine.rating import Skill, rate
from tests.support import shortcuts
from tests.support.history import COMPUTER, DAY, ERASED, GUILD, NOON, OTHER_GUILD, person, results, store
from tests.support.stored import totals

PEOPLE = [person(number) for number in range(9)]
NUMBERS = count()


@pytest.fixture
async def database(tmp_path):
    """Nothing here overlaps, so it needs no threads."""
    database = await shortcuts.open_database(tmp_path / "results.db")
    yield database
    await database.close()


class Ledger:
    """What one server's boards and stats should say."""

    def __init__(self):
        self.season = 1
        self.people = defaultdict(
            lambda: {"number": next(NUMBERS), "skill": Skill(), "stats": Counter(), "boards": defaultdict(Counter)}
        )
        self.meetings = Counter()
        self.erased_at = defaultdict(int)

    def periods(self, at):
        day = datetime.fromtimestamp(at, UTC)
        return {"all": "all", self.season: self.season, "week": day.isocalendar()[:2], "month": (day.month,)}

    def add(self, deals, match):
        players = deals[0].players
        periods = [] if COMPUTER in players else self.periods(deals[0].finished_at).values()
        entries = [self.people[who.user_id or object()] for who in players]
        for (seat, entry), result in product(enumerate(entries), deals):
            own = [e for e in result.deal.events if getattr(e, "seat", None) == seat]
            kinds, types = (
                [e.kind + "s" for e in own if isinstance(e, Declared | Grabbed)],
                list(map(type, own)),
            )
            entry["stats"].update([*kinds, "deals", *["wrong_grabs"] * types.count(Fumbled)])
            for counter in (entry["stats"], *(entry["boards"][period] for period in periods)):
                counter.update(points=result.deal.scores[seat], grabs=types.count(Grabbed))
        if match:
            self._finish(match, entries, periods)

    def _finish(self, match, entries, periods):
        # Someone who comes back after an erasure has a new entry, and is a new rival.
        names = {
            seat: entries[seat]["number"]
            for seat, who in enumerate(match.players)
            if periods and who.user_id and match.finished_at >= self.erased_at[who.user_id] + 30 * DAY
        }
        rated = rate(
            {name: entries[seat]["skill"] for seat, name in names.items()},
            {name: match.places[seat] for seat, name in names.items()},
            {name for seat, name in names.items() if seat in match.forfeited},
            match.played,
        )
        skills = {seat: rated[name].skill for seat, name in names.items() if name in rated}
        for seat, entry in enumerate(entries):
            if not (match.played or seat in match.forfeited):
                continue
            won, own = match.places[seat] == 1 and seat not in match.forfeited, entry["stats"]
            first = [who for who, place in zip(match.players, match.places, strict=True) if place == 1]
            won = won and (match.rated or all(who.user_id for who in first))  # A tie with a computer is no win.
            own.update(matches=1, wins=won, rated_matches=seat in skills and match.played)
            own["streak"] = own["streak"] + 1 if won else 0
            own["best_streak"] = max(own["best_streak"], own["streak"])
            for period in periods if seat in skills else ():
                entry["skill"] = skills[seat]
                entry["boards"][period].update(wins=won)
                entry["boards"][period]["rating"] = skills[seat].rating
        for a, b in permutations(range(len(entries)), 2):
            if match.played and not {a, b} <= match.forfeited:
                order = (match.places[a] > match.places[b]) - (match.places[a] < match.places[b])
                self.meetings[match.players[a].user_id, match.players[b].user_id, order] += 1

    def erase(self, user_id, now):
        self.erased_at[user_id] = now
        self.people.pop(user_id, None)
        self.meetings = Counter({key: n for key, n in self.meetings.items() if user_id not in key[:2]})

    async def check(self, database, guild, now):
        known = {who.user_id: self.people[who.user_id] for who in PEOPLE if who.user_id in self.people}
        periods = self.periods(now) | {season: season for season in range(1, self.season)}
        for (period, key), by in product(periods.items(), ("rating", "wins", "points", "grabs")):
            rows = (await page(database, LeaderboardQuery(guild, by, period), 0, 0, now)).rows
            boards = {user: entry["boards"][key] for user, entry in known.items() if key in entry["boards"]}
            expected = {user: board[by] for user, board in boards.items() if by != "rating" or by in board}
            assert {row.user_id: getattr(row, by) for row in rows} == expected
        for user, rival in permutations(known, 2):
            found = await stats(database, guild, user, rival)
            assert {name: getattr(found.career, name) for name in known[user]["stats"]} == known[user]["stats"]
            versus = found.versus.ahead, found.versus.level, found.versus.behind
            assert versus == tuple(self.meetings[user, rival, sign] for sign in (-1, 0, 1))


@pytest.mark.parametrize("seed", range(3))
async def test_rebuilt_standings_equal_the_live_ones(database, seed):
    rng, now, seen = Random(seed), NOON, Counter()
    ledgers = {GUILD: Ledger(), OTHER_GUILD: Ledger()}
    for number in range(300):
        now += rng.random() * DAY / 2
        guild, luck = rng.choice(list(ledgers)), rng.random()
        if luck < 0.03:
            await close_season(database, guild, ledgers[guild].season, now)
            ledgers[guild].season += 1
            seen["season"] += 1
        elif luck < 0.06:
            user_id = rng.choice(PEOPLE).user_id
            await erase_person(database, user_id, now)
            for ledger in ledgers.values():
                ledger.erase(user_id, now)
            seen["erasure"] += 1
        else:
            players = rng.sample([*PEOPLE, COMPUTER, ERASED], rng.randint(2, 6))
            gone = [seat for seat in range(len(players)) if rng.random() < 0.1]
            seeds = rng.sample(range(8), rng.randint(1, 2))
            deals, match = results(f"m{number}", players, seeds=seeds, forfeited=gone, guild=guild, at=now)
            seen.update(tie=match.places.count(1) > 1, walk_out=bool(gone), stopped=luck > 0.95)
            seen["unplayed"] += (unplayed := bool(gone) and rng.random() < 0.3)
            match = None if luck > 0.95 else replace(match, played=not unplayed)
            await store(database, deals, match)
            ledgers[guild].add(deals, match)
    assert min(seen[kind] for kind in ("season", "erasure", "tie", "walk_out", "stopped", "unplayed")) >= 3

    for guild, ledger in ledgers.items():
        await ledger.check(database, guild, now)
    live = await totals(database)
    await database.write("UPDATE careers SET mu = 0")
    await database.write("UPDATE standings SET wins = -1 WHERE period NOT LIKE 'season-%'")
    await database.transact(rebuild)
    assert await totals(database) == live

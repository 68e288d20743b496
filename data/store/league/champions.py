"""The podiums of closed seasons, and who has been given the champion's role."""

import sqlite3

from msgspec import Struct

from data.store.core.database import Database
from data.store.core.paging import nearest_page, page_count
from data.store.league.leaderboard import PAGE_SIZE, UNLISTED
from data.store.league.periods import season_key


class Medallist(Struct, frozen=True):
    """Someone who is erased or unlisted keeps the place, with a `user_id` of 0 and no name or rating."""

    rank: int
    user_id: int
    name: str
    username: str
    rating: int | None


class Podium(Struct, frozen=True):
    season: int
    closed_at: float
    medallists: list[Medallist]  # best first; none if nobody qualified

    @property
    def champions(self) -> list[Medallist]:
        return [medallist for medallist in self.medallists if medallist.rank == 1]


class Feat(Struct, frozen=True):
    name: str
    amount: int


class Recap(Struct, frozen=True):
    """What else a season is remembered for."""

    players: int
    most_wins: Feat | None
    best_climb: Feat | None  # in rating


class Champions(Struct, frozen=True):
    """One page of the list of past champions."""

    number: int  # of the page, from 0
    pages: int
    podiums: list[Podium]  # newest first


class Holder(Struct, frozen=True):
    """A member who has the champion's role, or is being given it."""

    guild_id: int
    user_id: int
    role_id: int


async def podium_of(database: Database, guild_id: int, season: int) -> Podium:
    return await database.query(lambda db: _podium(db, guild_id, season))


async def recap_of(database: Database, guild_id: int, season: int) -> Recap:
    listed = f"""FROM standings JOIN players ON id = player AND NOT ({UNLISTED})
        WHERE standings.guild_id = ? AND period = ? AND matches"""
    key = guild_id, season_key(season)

    async def best(column: str) -> Feat | None:
        sql = f"SELECT name, {column} {listed} AND {column} > 0 ORDER BY {column} DESC, matches, player LIMIT 1"
        rows = await database.read(sql, key)
        return Feat(*rows[0]) if rows else None

    ((players,),) = await database.read(f"SELECT count(*) {listed}", key)
    return Recap(players, await best("wins"), await best("rating_gain"))


async def reigning(database: Database, guild_id: int) -> Podium | None:
    """Returns the podium of the last season that had a champion."""

    def read(db: sqlite3.Connection) -> Podium | None:
        (season,) = db.execute("SELECT max(season) FROM podiums WHERE guild_id = ?", (guild_id,)).fetchone()
        return _podium(db, guild_id, season) if season else None

    return await database.query(read)


async def past_champions(database: Database, guild_id: int, number: int) -> Champions:
    """Reads a page of the seasons that had a champion, or the nearest page that exists."""

    def read(db: sqlite3.Connection) -> Champions:
        sql = "SELECT DISTINCT season FROM podiums WHERE guild_id = ? ORDER BY season DESC"
        seasons = [season for (season,) in db.execute(sql, (guild_id,))]
        pages = page_count(len(seasons), PAGE_SIZE)
        nearest = nearest_page(number, pages)
        shown = seasons[nearest * PAGE_SIZE : (nearest + 1) * PAGE_SIZE]
        return Champions(nearest, pages, [_podium(db, guild_id, season) for season in shown])

    return await database.query(read)


async def role_holders(database: Database, guild_id: int) -> dict[Holder, bool]:
    """Maps each holder to whether Discord is known to have given them the role."""
    rows = await database.read(
        "SELECT user_id, role_id, given FROM role_holders JOIN players ON id = player WHERE role_holders.guild_id = ?",
        (guild_id,),
    )
    return {Holder(guild_id, user_id, role_id): bool(given) for user_id, role_id, given in rows}


async def roles_held_by(database: Database, user_id: int) -> list[Holder]:
    sql = "SELECT players.guild_id, user_id, role_id FROM players JOIN role_holders ON id = player WHERE user_id = ?"
    return [Holder(*row) for row in await database.read(sql, (user_id,))]


async def save_holder(database: Database, holder: Holder, *, given: bool) -> bool:
    """Returns False, and stores nothing, if the person has been erased meanwhile."""
    sql = "REPLACE INTO role_holders SELECT id, ?, guild_id, ? FROM players WHERE user_id = ? AND guild_id = ?"
    values = holder.role_id, given, holder.user_id, holder.guild_id
    return await database.transact(lambda db: db.execute(sql, values).rowcount > 0)


async def delete_holder(database: Database, holder: Holder) -> None:
    await database.write(
        "DELETE FROM role_holders WHERE role_id = ?"
        " AND player = (SELECT id FROM players WHERE user_id = ? AND guild_id = ?)",
        (holder.role_id, holder.user_id, holder.guild_id),
    )


def _podium(db: sqlite3.Connection, guild_id: int, season: int) -> Podium:
    key = guild_id, season
    (closed_at,) = db.execute("SELECT closed_at FROM closed_seasons WHERE guild_id = ? AND number = ?", key).fetchone()
    rows = db.execute(
        f"""SELECT rank, coalesce(user_id, 0), coalesce(name, ''), coalesce(username, ''), rating
            FROM podiums LEFT JOIN players ON id = podiums.player AND NOT ({UNLISTED})
                LEFT JOIN standings ON standings.player = id AND period = ?
            WHERE podiums.guild_id = ? AND season = ? ORDER BY rank, podiums.player""",
        (season_key(season), *key),
    )
    return Podium(season, closed_at, [Medallist(*row) for row in rows])

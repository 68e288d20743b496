"""What each release stored must open whole in this one."""

import json
import shutil
from pathlib import Path
from random import Random

import msgspec
import pytest

from cogs.tables.display import Stored
from data.store.archive import find_deal
from data.store.database import Database
from data.store.leaderboard import LeaderboardQuery, page
from data.store.servers import Servers
from data.store.tables import TableStore
from engine.record import read_record, replay
from engine.table.clock import due_at
from engine.table.timeouts import expire

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").iterdir())


def holds(now, then):
    """Whether all that was stored is still there. A later release may add to it."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def as_released(table):
    """With what migrations have moved, under its earlier name too."""
    players = list(enumerate(table["players"]))
    return table | {
        "stop_votes": [seat for seat, player in players if player.get("vote")],
        "ready": [seat for seat, player in players if player.get("ready_at")],
    }


def without_derived(table):
    """The times of the last activity no longer decide anything, and Ready matters only during the call."""
    dropped = ("active_at", "played_at", *["ready"] * (table.get("stage") != "call"))
    return {key: value for key, value in table.items() if key not in dropped}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_database(release, tmp_path):
    expect = json.loads((release / "expect.json").read_text())
    database = await Database.open(Path(shutil.copy(release / "dimnjak.db", tmp_path)))
    try:
        for name, count in expect["rows"].items():
            assert await database.read(f"SELECT count(*) FROM {name}") == [(count,)]
        store = TableStore(database)
        loaded = await store.load()
        tables = [as_released(msgspec.json.decode(msgspec.json.encode(table))) for table, _ in loaded]
        assert holds(tables, [without_derived(table) for table in expect["tables"]])
        stages = {"lobby", "play", "call", "laying", "countdown", "reveal", "race", "break", "result"}
        assert {table.stage for table, _ in loaded} == stages
        assert {table.deal.phase for table, _ in loaded if table.stage == "play"} == {"turn", "odzacar", "remont"}

        guild_id = loaded[0][0].guild_id
        assert (await Servers.load(database)).settings(guild_id).time_zone == "Europe/Belgrade"
        assert len((await page(database, LeaderboardQuery(guild_id, "points", "all"), 0, 0, 0)).rows) == 9
        for match_id, number in await database.read("SELECT match_id, number FROM deals"):
            *_, deal = replay((await find_deal(database, match_id, number)).record)
            assert deal.phase == "over"

        for table, messages in loaded:
            assert msgspec.json.decode(messages, type=Stored).places["board"].channel_id == table.channel_id
            while table.stage != "closed":
                table = await store.save(table, expire(table, due_at(table), Random(0)), messages)
        assert await store.load() == []
    finally:
        await database.close()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_game_record(release):
    saved = (release / "record.json").read_bytes()
    *_, deal = replay(read_record(saved))
    assert deal.phase == "over"
    assert msgspec.json.decode(msgspec.json.encode(deal.actions)) == json.loads(saved)["actions"]

"""Erasing what was played in the bot's DM."""

from tests.support.solo import play_out


async def test_erasure_leaves_nothing_under_the_dm_channels_id(club):
    ana = club.friend()
    await play_out(ana, await ana.dm_command("dimnjak new"))
    dm = club.env.backend.dm_channels[ana.id]
    asked = await ana.dm_command("dimnjak forget")
    await ana.press_stale(asked, "forget:ask")
    await ana.press_stale(asked, "forget:erase")
    assert club.count("players") == 0
    left = {
        table: len(await club.database.read(f"SELECT 1 FROM {table} WHERE guild_id = ?", (-dm,)))
        for table in ("servers", "deals", "matches")
    }
    replay = await ana.dm_command("dimnjak replay")
    assert not any(left.values()), (left, replay.labels)

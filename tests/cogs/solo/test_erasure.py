"""Erasing what was played in the bot's DM."""

from cogs.table.clicks import SetComputers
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


async def test_erasure_takes_the_name_off_the_board_of_a_game_against_the_computer(club):
    ana = club.friend()
    await ana.command("dimnjak new")
    await ana.choose(club.board(), "easy", SetComputers(club.table().id, 0).id)
    await club.start(ana)
    assert ana.name in club.board().text
    await ana.press_stale(await ana.dm_command("dimnjak forget"), "forget:erase")
    await club.wait(5)
    assert ana.name not in club.board().text

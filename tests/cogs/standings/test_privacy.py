import io
import json
from zipfile import ZipFile

import pytest
from simcord.backend.serializers import guild_create_payload

from cogs.common import store_cog as feature
from engine.record import read_record
from tests.support.history import DAY, person
from tests.support.standings import attached, manager, played, seat
from tests.support.stored import file_bytes, traces


async def erase(friend):
    shown = await friend.dm_command("dimnjak forget")
    await friend.press(shown, "Erase…")
    await friend.press(shown, "Erase for good")
    assert "You are erased" in shown.text


async def stored_servers(club):
    return [guild_id for (guild_id,) in await club.database.read("SELECT DISTINCT guild_id FROM players")]


async def test_forget_gives_a_player_their_data_and_erases_nothing_unasked(club, monkeypatch):
    ana = club.friend()
    await played(club, "m", [ana, person(1)])
    shown = await ana.command("dimnjak forget")
    await ana.press(shown, "Erase…")
    await ana.press(shown, "Cancel")
    export = await ana.press(shown, "Download")
    assert (shown.ephemeral, export.ephemeral) == (True, True)
    assert json.loads(await attached(export))["servers"][0]["name"] == "Ana"
    monkeypatch.setattr(feature, "UPLOAD_BYTES", 100)
    zipped = ZipFile(io.BytesIO(await attached(await ana.press(shown, "Download"))))
    assert zipped.read("dimnjak-data.json") == await attached(export)


@pytest.mark.parametrize("stage", ["in a deal", "at the result"])
async def test_an_erased_player_is_nowhere_in_the_file_even_if_seated(club, tmp_path, stage):
    leaver, *others = friends = [club.friend("Ljubinka Zaboravljena"), club.friend(), club.friend()]
    await played(club, "earlier", friends)
    await club.seat(3, friends=friends)
    if stage == "at the result":
        await club.play_until("result", friends)
    assert traces(seat(leaver), file_bytes(tmp_path))

    await erase(leaver)
    assert traces(seat(leaver), file_bytes(tmp_path)) == []

    await club.play_until("result", others)
    assert traces(seat(leaver), file_bytes(tmp_path)) == []
    assert "2 players" in (await others[0].command("leaderboard")).text
    review = await others[0].command("dimnjak replay")
    await others[0].press(review, "Step by step")
    assert read_record(await attached(review)).players == ("Former player", "Boris", "Ceca")


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_server_is_purged_thirty_days_after_it_removes_the_bot(club, while_down):
    other = club.env.create_guild("Druga")
    await manager(club).command("dimnjak-settings", language="sr")
    for guild in (club.guild, other):
        await played(club, f"m{guild.id}", [person(1), person(2)], guild=guild)
    if while_down:
        del club.env.backend.guilds[club.guild.id]
        await club.restart()
    else:
        club.env.backend.remove_guild(club.guild.id)
    await club.wait(2)
    await club.restart(downtime=30 * DAY - 1800)
    await club.wait(2)
    assert len(await stored_servers(club)) == 2
    await club.wait(3600)
    assert await stored_servers(club) == [other.id]
    assert club.servers.settings(club.guild.id).language is None


async def test_inviting_the_bot_back_keeps_the_data(club):
    await played(club, "m", [person(1), person(2)])
    backend = club.env.backend
    guild = backend.guilds[club.guild.id]
    backend.remove_guild(guild.id)
    await club.wait(2)
    assert await club.database.read("SELECT removed_at IS NULL FROM servers") == [(0,)]
    guild.channel_ids.clear()
    backend.guilds[guild.id] = guild
    backend.emit("GUILD_CREATE", guild_create_payload(backend, guild))
    await club.wait(2)
    assert await club.database.read("SELECT removed_at IS NULL FROM servers") == [(1,)]
    await club.restart(downtime=40 * DAY)
    await club.wait(2)
    assert await stored_servers(club) == [club.guild.id]


async def test_erasure_reaches_a_table_that_has_gone_on_to_a_rematch_without_the_player(club):
    friends = ana, boris = await club.seat(2)
    await club.play_until("result", friends)
    await boris.press(club.board(), "Rematch")
    assert str(ana.id).encode() in file_bytes(club.path.parent)
    await erase(ana)
    assert str(ana.id).encode() not in file_bytes(club.path.parent)

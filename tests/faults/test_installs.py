"""Who has the app changes while a table runs, and what is said where only people have it."""

import pytest

from tests.support.crowd import trials
from tests.support.crowd.correspondents import party_in
from tests.support.wire import Permission


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        yield trial


async def test_a_removed_servers_table_is_not_played_on_by_a_user_install(trial):
    party = party_in(trial, "private thread", turn_time="24h")
    ana, boris = party.people
    ana.has_user_install = boris.has_user_install = True
    await party.begin()
    await trial.wire.settle()
    await trial.bot.terminate()
    trial.wire.remove_bot(trial.guild)
    await trial.bot.start()
    await trial.wire.pass_time(3700)
    assert trial.audit.query("SELECT 1 FROM live_tables") == []


async def test_a_rematch_after_the_bot_is_added_counts_for_the_server(trial):
    party = party_in(trial, "no app")
    ana, boris = party.people
    boris.has_user_install = True
    await party.begin()
    await party.resign(boris)
    await trial.wire.settle()
    result = party.board()
    trial.wire.add_bot(party.channel.guild)
    await trial.wire.settle()
    await ana.click(result, "Rematch")
    await boris.command(party.channel, "dimnjak join")
    await ana.command(party.channel, "dimnjak start")
    await ana.command(party.channel, "dimnjak hand")  # or the match would count for nobody
    await party.resign(boris)
    assert (party.channel.guild.id,) in trial.audit.query("SELECT guild_id FROM matches")


async def test_after_the_admin_adds_the_bot_commands_mean_the_public_table(trial):
    wire, guild = trial.wire, trial.wire.add_guild(has_app=False)
    guild.denied_to_people = Permission.USE_EXTERNAL_APPS
    channel = wire.add_channel(guild)
    ana, boris = (wire.add_user(name, has_user_install=True, dms_closed=True) for name in ("Ana", "Boris"))
    await ana.command(channel, "dimnjak new")
    wire.add_bot(guild)
    await wire.settle()
    await boris.command(channel, "dimnjak new")
    await ana.command(channel, "dimnjak join")
    await boris.command(channel, "dimnjak start")
    hand = (await ana.command(channel, "dimnjak hand")).message.text
    assert "Boris" in hand


async def test_words_in_a_dm_between_two_friends(trial):
    wire = trial.wire
    ana, boris = (wire.add_user(name, has_user_install=True, dms_closed=True) for name in ("Ana", "Boris"))
    dm = wire.add_dm_between(ana, boris)
    said = [(await ana.command(ana.dm, name)).message.text for name in ("dimnjak new", "dimnjak hand")]
    said += [(await ana.command(dm, "dimnjak stats")).message.text]
    said += [(await ana.command(dm, "leaderboard", season=2)).message.text]
    await ana.command(dm, "dimnjak new", grabac="reactions")
    said += [(await boris.command(dm, "dimnjak new")).message.text]
    await boris.command(dm, "dimnjak join")
    await ana.command(dm, "dimnjak start")
    await wire.settle()
    said += [line for m in dm.messages for line in m.text.splitlines() if "reactions" in line]
    assert not [text for text in said if any(word in text for word in ("server", "thread", "Add Reactions"))]

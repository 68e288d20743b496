"""Tables that the bot can reach only through interactions."""

import asyncio
from contextlib import suppress

import pytest

from tests.support import strategy
from tests.support.crowd import trials
from tests.support.crowd.correspondents import DAY, TOKEN_DEAD, awaited, party_in
from tests.support.screens import pool_on, verbs
from tests.support.wire import BotProcess, NotOffered, Permission, Wire, until
from tests.support.wire.application import USER_INSTALL


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        yield trial
        assert not trial.report()["faults"]
        assert trial.wire.counts.by_error_code[40094] == 0  # too many follow-ups


async def test_whole_games_at_a_pace_that_lets_every_token_die(trial):
    places = ("private thread", "voice", "no bot", "no app", "group DM")
    parties = await asyncio.gather(*(party_in(trial, place, 4, turn_time="24h").begin() for place in places))
    rounds = 0
    while moving := [(party, person) for party in parties if (person := awaited(trial, party))]:
        await trial.wire.pass_time(TOKEN_DEAD, quiet=0.05)
        await asyncio.gather(*(party.one_move(person) for party, person in moving))
        rounds += 1
    await trial.wire.pass_time(TOKEN_DEAD)
    await asyncio.gather(*map(trial.play, parties))
    await trial.wire.settle()
    assert rounds > 10
    assert [len(trial.audit.records(party)) for party in parties] == [1] * len(places)
    assert trial.audit.scanned > 300
    for party in parties:
        assert "rematch" in verbs(party.board())
        assert any("Grabac is over" in message.content for message in party.channel.messages)
        assert "4 players" in (await party.people[0].command(party.channel, "leaderboard")).message.text or (
            party.channel.guild is trial.guild  # the thread and the voice chat share their server's
        )
    assert trial.audit.query("SELECT count(DISTINCT guild_id), count(*) FROM matches") == [(4, 5)]


async def test_a_live_race_in_a_group_dm_with_two_sheets(trial):
    party = party_in(trial, "group DM", 8, grabac="reactions")
    await party.begin()
    while person := awaited(trial, party):
        await party.one_move(person)
    await trial.play(party)
    assert sum(trial.audit.table(party).match.banked) > 8


async def test_where_answers_must_be_private_each_person_plays_alone(trial):
    wire, guild = trial.wire, trial.wire.add_guild(has_app=False)
    guild.denied_to_people = Permission.USE_EXTERNAL_APPS
    channel = wire.add_channel(guild)
    ana, boris = (wire.add_user(name, has_user_install=True, dms_closed=True) for name in ("Ana", "Boris"))
    game = (await ana.command(channel, "dimnjak new")).message
    assert (game.ephemeral, "Only you can see" in game.text, "dalje" in verbs(game)) == (True, True, True)
    assert "No table is open" in (await boris.command(channel, "dimnjak join")).message.text
    assert "Only you can see" in (await boris.command(channel, "dimnjak new")).message.text
    await wire.pass_time(DAY, step=DAY / 4)

    for _ in range(400):
        shown = game.latest
        if "Play again" in str(shown.buttons):
            break
        with suppress(NotOffered):
            if "ready" in verbs(shown):
                await ana.click(shown, "Ready")
            elif cards := strategy.next_grab(strategy.pool_of(shown.buttons)):
                for card in cards:
                    await ana.click(*pool_on([shown])[card])
                await ana.click(shown, "Grab")
            elif move := strategy.next_move(shown.buttons):
                names = {"swap": ("give", "take"), "give": ("card",), "remont": ("first", "second")}.get(move[0], ())
                options = dict(zip(names, move[1], strict=True))
                game = (await ana.command(channel, move[0].replace("give", "odzacar"), **options)).message
        await wire.pass_time(1.6, quiet=0.02)
    assert "win" in game.latest.text
    picture = (await ana.click(game.latest, "Picture")).message
    shared = (await ana.click(picture, "Share")).message
    assert (shared.ephemeral, "post it yourself" in shared.text, shared.files) == (True, True, picture.files)
    assert len(shared.files) == 1
    assert channel.messages == []


async def finished(trial, party):
    await party.begin()
    await party.look(party.people[1])  # or the match would count for nobody
    await party.resign(party.people[0])


def stored(trial):
    return {guild_id for (guild_id,) in trial.audit.query("SELECT guild_id FROM matches")}


async def test_only_a_server_that_removed_the_bot_is_purged_and_other_places_expire_after_a_year(trial):
    wire = trial.wire
    botless, group, removed = parties = [party_in(trial, place) for place in ("no bot", "group DM", "server")]
    await asyncio.gather(*(finished(trial, party) for party in parties))
    wire.remove_bot(trial.guild)
    await wire.pass_time(TOKEN_DEAD)
    await wire.pass_time(3700)  # for the sweep that notes the removal
    ana, boris = removed.people
    ana.has_user_install = boris.has_user_install = True
    assert ana.name not in (await ana.command(removed.channel, "leaderboard")).message.text
    await wire.pass_time(20 * DAY)
    await ana.command(removed.channel, "dimnjak new")
    await boris.command(removed.channel, "dimnjak join")
    await ana.command(removed.channel, "dimnjak start")
    await ana.command(removed.channel, "dimnjak hand")
    await removed.resign(boris)

    await wire.pass_time(11 * DAY)
    await until(lambda: stored(trial) == {botless.channel.guild.id, -group.channel.id, -trial.guild.id})
    await wire.pass_time(333 * DAY)
    assert len(stored(trial)) == 3
    await wire.pass_time(2 * DAY)
    await until(lambda: stored(trial) == {-trial.guild.id})
    trial.parties.clear()


async def test_a_command_is_offered_only_where_it_works(trial):
    wire, ana = trial.wire, trial.wire.add_user("Ana", has_user_install=True, permissions=Permission.MANAGE_GUILD)
    group, foreign = wire.add_group_dm(ana), wire.add_channel(wire.add_guild(has_app=False))
    for channel, name in (ana.dm, "leaderboard"), *((where, "dimnjak-settings") for where in (ana.dm, group, foreign)):
        with pytest.raises(NotOffered):
            ana.command(channel, name)
    assert "Rating" in (await ana.command(group, "leaderboard")).message.text


async def test_commands_follow_the_portals_user_install_switch(tmp_path):
    async with Wire(rate_limits=False) as wire:
        ana = wire.add_user("Ana", has_user_install=True)
        channel, group = wire.add_channel(wire.add_guild()), wire.add_group_dm(ana)
        switched_on = wire.application.integration_types_config.pop(USER_INSTALL)
        async with BotProcess(wire, tmp_path) as bot:
            await until(lambda: "Registered the slash commands" in bot.output)
            assert "join" in verbs((await ana.command(channel, "dimnjak new")).message)
        wire.application.integration_types_config[USER_INSTALL] = switched_on
        async with BotProcess(wire, tmp_path) as bot:
            await until(lambda: wire.commands["dimnjak"]["integration_types"] == [0, 1])
            assert "join" in verbs((await ana.command(group, "dimnjak new")).message)

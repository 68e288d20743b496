"""Nobody loses by a notice that could not reach them, or by a change of who has the app."""

import pytest

from tests.support import strategy
from tests.support.crowd import trials
from tests.support.crowd.correspondents import DAY, TOKEN_DEAD, awaited, party_in
from tests.support.screens import verbs
from tests.support.wire import Permission, until


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        yield trial


def mentions(person, *channels):
    return [m.content for channel in channels for m in channel.messages if f"<@{person.id}>" in m.content]


async def duel(trial, place, *, rival_dms=False, **options):
    """Ana is on turn and has a DM panel. Every token is dead."""
    party = party_in(trial, place, **options)
    ana, boris = party.people
    ana.dms_closed, boris.dms_closed = False, not rival_dms
    await party.begin()
    await trial.wire.settle()
    if awaited(trial, party) is boris:
        await boris.click((await boris.click(party.board(), "My cards")).message, "Dalje")
    await trial.wire.pass_time(TOKEN_DEAD)
    assert awaited(trial, party) is ana
    return party, ana, boris


async def test_a_late_ping_starts_a_whole_turn(trial):
    party, ana, boris = await duel(trial, "group DM", turn_time="24h")
    await swap(ana)
    await trial.wire.pass_time(DAY - 60, step=DAY / 4)
    assert not mentions(boris, party.channel)
    await ana.click(party.board(), "My cards")
    await trial.wire.settle()
    await trial.wire.pass_time(70)
    assert trial.audit.table(party).seats[1].timeouts == 0


async def test_nobody_forfeits_before_they_were_told_of_their_turn(trial):
    party, ana, boris = await duel(trial, "group DM", turn_time="24h")
    await swap(ana)
    await trial.wire.pass_time(DAY + 3600, step=DAY / 4)
    await trial.wire.pass_time(3600, step=1800)
    await ana.command(ana.dm, "dimnjak claim")
    await ana.click(party.board(), "My cards")
    await trial.wire.pass_time(125)
    await ana.command(ana.dm, "dimnjak claim")
    assert trial.audit.table(party).outcome is None
    assert "within a day" in mentions(boris, party.channel)[-1]
    await trial.wire.pass_time(DAY)
    await ana.command(ana.dm, "dimnjak claim")
    assert trial.audit.table(party).outcome.forfeited == {1}


async def test_whoever_moves_by_dm_learns_that_the_next_player_was_not_told(trial):
    _party, ana, _boris = await duel(trial, "group DM", turn_time="24h")
    await swap(ana)
    await trial.wire.pass_time(3600)
    text = "\n".join(m.text for m in ana.dm.messages)
    assert "press" in text.lower()


async def test_the_away_warning_comes_by_dm_when_the_channel_is_out_of_reach(trial):
    party, ana, _boris = await duel(trial, "private thread", rival_dms=True, turn_time="1h")
    for _ in range(12):
        if trial.audit.table(party).seats[1].absent:
            break
        if awaited(trial, party) is ana:
            await swap(ana)
        else:
            await trial.wire.pass_time(3601)
    await trial.wire.pass_time(600, step=200)
    player = trial.audit.table(party).seats[1]
    await ana.command(ana.dm, "dimnjak claim")
    assert player.absent
    assert player.presence == "gone"


async def swap(person):
    panel = person.dm.messages[0]
    cards = strategy.enabled(panel.buttons, "card")
    if cards:
        await person.click(panel, cards[0])
        await person.click(person.dm.messages[0], strategy.enabled(person.dm.messages[0].buttons, "card")[-1])
    if strategy.enabled(person.dm.messages[0].buttons, "dalje"):
        await person.click(person.dm.messages[0], "Dalje")


async def test_a_rate_limit_does_not_drop_the_away_warning_for_good(trial):
    party, ana, _boris = await duel(trial, "server", rival_dms=True, turn_time="1h")
    for _ in range(12):
        table = trial.audit.table(party)
        if table.seats[1].absent:
            break
        if awaited(trial, party) is ana:
            await swap(ana)
        else:
            await trial.wire.settle()
            if table.seats[1].timeouts == 2:
                trial.wire.weather.fail("POST", f"/channels/{party.channel.id}/messages", 429, retry_after=60)
            await trial.wire.pass_time(3601)
    await trial.wire.pass_time(1800, step=300)
    player = trial.audit.table(party).seats[1]
    assert player.presence == "gone"


async def test_the_first_press_after_the_tokens_died_in_a_private_thread_shows_the_result(trial):
    party, _ana, boris = await duel(trial, "private thread", turn_time="24h")
    await party.resign(boris)
    await trial.wire.settle(0.5)
    assert "rematch" in verbs(party.board())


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


async def test_a_moderator_does_not_win_by_timing_the_rival_out_for_a_minute(trial):
    party, ana, boris = await duel(trial, "server", rival_dms=True, turn_time="24h")
    ana.permissions |= Permission.MANAGE_GUILD
    await ana.click(party.board(), "My cards")
    await swap(ana)
    await trial.wire.settle()
    trial.wire.time_out(trial.guild, boris, 60)
    await boris.click(boris.dm.messages[0], "Refresh")
    await until(lambda: trial.audit.table(party).seats[1].has_resigned)
    assert trial.audit.query("SELECT 1 FROM matches") == []


async def test_a_result_reached_by_dm_is_shown_to_whoever_comes_back(trial):
    party, ana, boris = await duel(trial, "group DM", turn_time="24h")
    await ana.click((await ana.command(ana.dm, "dimnjak leave")).message, "Resign")
    await trial.wire.pass_time(8 * DAY, step=DAY)
    await boris.click(party.board(), "My cards")
    await trial.wire.settle()
    seen = [m.text for m in boris.sees(party.channel)]
    assert any("win" in text for text in seen)


async def test_everyone_is_told_of_a_race_alone_that_ends_by_dm(trial):
    party = await party_in(trial, "private thread", 6, dms=True, turn_time="24h").begin()
    while person := awaited(trial, party):
        await party.one_move(person)
    await trial.wire.pass_time(DAY + 60, step=DAY / 2)
    await trial.wire.pass_time(3600)
    told = [mentions(p, p.dm, party.channel) for p in party.people]
    assert any("is over" in text for text in told[0])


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

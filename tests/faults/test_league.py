"""A league through crashes and lost answers, and in places without the bot."""

import sqlite3
from contextlib import closing

import pytest

from data.store.games.results import record_match
from engine.results import Participant
from tests.support.crowd import trials
from tests.support.history import results
from tests.support.wire import Permission

DAY = 86400
MEMBER = "GET", "/guilds/{guild}/members/{user}"


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        yield trial
        assert "Traceback" not in trial.bot.output


def store_duels(trial, guild_id, *people):
    seats = [Participant(person.id, person.name) for person in people]
    with closing(sqlite3.connect(trial.bot.cwd / "dimnjak.db")) as db, db:
        for number in range(5):
            _, match = results(f"m{guild_id}-{number}", seats, places=(1, 2), guild=guild_id, at=trial.wire.clock.now())
            record_match(db, match)


async def through_settings(admin, channel, *labels):
    shown = (await admin.command(channel, "dimnjak-settings")).message
    for label in labels:
        answer = await admin.click(shown.latest, label)
    return shown.latest, answer


def announcements(channel):
    return [message for message in channel.messages if "Season 1 is over" in message.text]


async def test_an_announcement_whose_answer_is_lost_before_a_crash_is_not_repeated(trial):
    wire, channel = trial.wire, trial.wire.add_channel(trial.guild)
    boss, ana = wire.add_user("boss", permissions=Permission.MANAGE_GUILD), wire.add_user("ana")
    store_duels(trial, trial.guild.id, ana, boss)
    _, posted = await through_settings(boss, channel, "League…", "Make monthly", "Post one here…", "Post it")
    wire.weather.fail("POST", "/messages$", 502, after_effect=True)
    await wire.pass_time(32 * DAY, quiet=0.5)
    assert (len(announcements(channel)), trial.audit.query("SELECT unannounced FROM leagues")) == (1, [(1,)])
    await trial.bot.kill()
    await wire.pass_time(DAY)
    await trial.bot.start()
    await wire.pass_time(30, step=10, quiet=0.3)
    assert (len(announcements(channel)), trial.audit.query("SELECT unannounced FROM leagues")) == (1, [(None,)])
    assert "Season 1: **ana**" in posted.message.latest.text


async def test_without_the_bot_seasons_close_and_names_follow_and_nobody_is_asked_about(trial):
    wire = trial.wire
    boss = wire.add_user("boss", permissions=Permission.MANAGE_GUILD, has_user_install=True)
    ana = wire.add_user("ana", has_user_install=True)
    botless, appless = (wire.add_channel(wire.add_guild(**{lack: False})) for lack in ("has_bot", "has_app"))
    store_duels(trial, botless.guild.id, ana, boss)
    store_duels(trial, -appless.guild.id, ana, boss)
    ana.nickname = "Anči"
    for channel in (botless, appless):
        await ana.command(channel, "dimnjak rules")
        await wire.settle(0.1)
        assert "1\\. Anči" in (await boss.command(channel, "leaderboard")).message.text

    page, _ = await through_settings(boss, botless, "League…", "Make monthly")
    assert "invite the bot" in page.text
    await wire.pass_time(32 * DAY, quiet=0.4)
    shown = (await ana.command(botless, "leaderboard")).message
    assert "Season 1: **Anči**" in (await ana.click(shown, "Champions")).message.text
    await through_settings(boss, botless, "Close season 2…", "Close season 2")
    await wire.settle(0.1)
    assert "Season 2 is over" in botless.messages[-1].text
    assert wire.counts.by_route[MEMBER] == wire.counts.by_route["POST", "/channels/{channel}/messages"] == 0

"""The daily puzzle under a user install, with `bot.py` on the loopback Discord."""

from tests.support.crowd import trials
from tests.support.daily import cards_on, solution
from tests.support.wire import Permission, until


async def opened(person, channel):
    await person.command(channel, "dimnjak daily")
    await until(lambda: any(shown.buttons for shown in person.ephemerals(channel)))
    return person.ephemerals(channel)[-1]


async def test_it_is_played_without_the_bot_and_shared_only_where_discord_allows(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        wire, ana = trial.wire, trial.wire.add_user("Ana", has_user_install=True)
        strict, lenient = wire.add_guild(has_app=False), wire.add_guild(has_app=False)
        strict.denied_to_people = Permission.USE_EXTERNAL_APPS
        private, public = wire.add_channel(strict), wire.add_channel(lenient)
        await wire.pass_time(86400 - wire.clock.now() % 86400 + 3600)  # clear of midnight
        sheet = await opened(ana, private)
        buttons = sheet.buttons
        for card in (card for four in solution(buttons) for card in four):
            await ana.click(sheet.latest, sheet.latest.buttons[cards_on(buttons).index(card)])
        await ana.click(sheet.latest, "Share")
        assert "Solved: 4 grabs" in ana.ephemerals(private)[-1].text
        assert "Ana" in (await ana.command(private, "leaderboard", by="daily")).message.text
        assert not private.messages
        assert "Nobody" in (await ana.command(public, "leaderboard", by="daily")).message.text
        await ana.click(await opened(ana, public), "Share")
        assert "Solved: 4 grabs" in public.messages[-1].text
        assert not trial.report()["faults"]

"""Skewed clocks, and time that passes in an instant."""

import time
from email.utils import parsedate_to_datetime

import pytest

from tests.support.wire import BotProcess, Wire, until
from tests.support.wire.model import snowflake_time
from tests.support.wire.samples import HELLO, TINY_BOT, board, callback, webhook


async def offsets(person):
    """How far the bot's `time()`, `utcnow()` and `monotonic()` are ahead of the machine's."""
    wall, utcnow, monotonic = map(float, (await person.command(person.dm, "tiny clocks")).message.text.split())
    return wall - time.time(), utcnow - time.time(), monotonic - time.monotonic()


async def test_the_system_clock_of_the_bot_is_skewed_and_jumps(tmp_path):
    async with Wire() as wire, BotProcess(wire, tmp_path, TINY_BOT, clock_skew=600) as bot:
        ana = wire.add_user("ana")
        assert await offsets(ana) == pytest.approx((600, 600, 0), abs=3)
        bot.jump_clock(-3600)
        assert await offsets(ana) == pytest.approx((-3000, -3000, 0), abs=3)


async def test_hours_pass_for_the_wire_and_the_bot_together(tmp_path):
    async with Wire(movable_time=True) as wire, BotProcess(wire, tmp_path, TINY_BOT) as bot:
        channel, ana = wire.add_channel(), wire.add_user("ana")
        first = (await ana.command(channel, "tiny remind", seconds=3600)).message
        await wire.pass_time(3000)
        assert channel.messages == [first]
        await wire.pass_time(6000, step=1000, quiet=0.15)
        await until(lambda: len(channel.messages) == 3)
        assert first.age == pytest.approx(9000, abs=30)
        assert snowflake_time(channel.messages[-1].id) - snowflake_time(first.id) > 7200
        assert await offsets(ana) == pytest.approx((9000, 9000, 9000), abs=3)
        assert (wire.gateway.logins, wire.gateway.resumes) == (1, 0)

        await bot.kill()
        await wire.pass_time(1000)
        await bot.start()
        bot.jump_clock(-60)
        assert await offsets(ana) == pytest.approx((9940, 9940, 10000), abs=3)


async def test_tokens_and_messages_age_at_once(wire, api):
    message = board(wire)
    click = wire.add_user("ana").click(message, "Tap")
    await api("POST", callback(click), {"type": 6})
    wire.age(800)
    assert (await api("PATCH", webhook(wire, click, "@original"), HELLO)).status == 200
    wire.age(101)
    assert (await api("PATCH", webhook(wire, click, "@original"), HELLO)).code == 50027
    assert message.latest.age == pytest.approx(901, abs=5)
    assert board(wire).age < 5


@pytest.mark.parametrize("ahead", [0, 86400])
async def test_the_date_header_is_the_wires_time(wire, api, ahead):
    wire.clock.ahead = ahead
    date = parsedate_to_datetime((await api("GET", "/users/@me")).headers["Date"])
    assert date.timestamp() == pytest.approx(time.time() + ahead, abs=5)

"""A search process that dies or hangs."""

import asyncio
from contextlib import suppress

import psutil
import pytest

from engine.live.search_process import HUNG_AFTER, SearchFailed, SearchProcess
from tests.support.crowd import trials
from tests.support.crowd.matches import store_deal
from tests.support.history import finished_deal
from tests.support.wire import until


@pytest.fixture
async def solo(tmp_path):
    """A bot, and a person on turn against the computer who has had one hint."""
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        party = trial.party(1, computers=("hard",), turn_time="off")
        solo = Solo(trial.bot, party)
        while not {"Hint", "Dalje"} <= solo.offered():
            await party.step_or_wait()
        await solo.ask()
        solo.first_hint = await until(solo.hint, 60)
        yield solo
        assert "Traceback" not in trial.bot.output


class Solo:
    def __init__(self, bot, party):
        self.bot, self.party, self.person = bot, party, party.people[0]

    def offered(self):
        panel = self.party.panel(self.person)
        return {button.get("label") for button in panel.buttons if not button.get("disabled")} if panel else set()

    async def ask(self):
        assert not (await self.person.click(self.party.panel(self.person), "Hint")).missed

    def hint(self):
        lines = self.party.panel(self.person).text.splitlines()
        return next((line for line in lines if "💡" in line and "Thinking" not in line), None)

    def searchers(self):
        return searchers_of(self.bot)


def searchers_of(bot):
    found = []
    for child in psutil.Process(bot.pid).children():
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("search_process" in " ".join(child.cmdline()))
    return found


@pytest.mark.parametrize("mishap", ["kill", "suspend"])
async def test_it_is_replaced_and_the_hint_arrives(solo, mishap):
    (old,) = solo.searchers()
    getattr(old, mishap)()
    await solo.ask()
    if mishap == "suspend":
        await solo.party.wire.pass_time(HUNG_AFTER)
    assert await until(solo.hint, 60) == solo.first_hint
    (new,) = solo.searchers()
    assert new != old


async def test_hint_says_so_when_the_replacement_dies_too(solo):
    def is_answered():
        for searcher in solo.searchers():
            with suppress(psutil.NoSuchProcess):
                searcher.kill()
        return "No hint this time" in (solo.hint() or "")

    is_answered()
    await asyncio.gather(until(is_answered, 60), solo.ask())
    await solo.ask()
    assert await until(solo.hint, 60) == solo.first_hint


async def test_a_stop_does_not_wait_for_a_hung_search(solo):
    (searcher,) = solo.searchers()
    searcher.suspend()
    await solo.ask()
    assert await solo.bot.terminate() == 0
    assert not searcher.is_running()
    assert "is replaced" not in solo.bot.output  # so it was the stop that ended it
    assert "No hint this time" in solo.hint()


async def test_a_slow_report_is_promised_in_time_and_arrives_in_its_message(tmp_path):
    async with trials.running(tmp_path, rate_limits=False) as trial:
        channel, ana = trial.wire.add_channel(trial.guild), trial.wire.add_user("ana")
        store_deal(trial, ana, channel, "first", finished_deal(4))
        first = (await ana.command(channel, "dimnjak replay")).message
        await until(lambda: first.latest.files, 60)
        (searcher,) = searchers_of(trial.bot)
        searcher.suspend()
        store_deal(trial, ana, channel, "second", finished_deal(4, 1))
        choice, second = await asyncio.gather(
            ana.select(first.latest, "Whose moves?", "1"), ana.command(channel, "dimnjak replay")
        )
        assert (choice.missed, second.missed, bool(second.message.files)) == (False, False, False)
        searcher.resume()
        await until(lambda: "**Rival 1**" in first.latest.text and second.message.latest.files, 60)
        assert len(ana.ephemerals(channel)) == 2


def test_an_error_in_a_search_comes_back_with_its_traceback():
    process = SearchProcess()
    try:
        with pytest.raises(SearchFailed, match="ZeroDivisionError"):
            process.call(divmod, 1, 0)
    finally:
        process.kill()

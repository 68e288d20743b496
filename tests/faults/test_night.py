from tests.support.crowd.night import Night, night
from tests.support.crowd.trials import running
from tests.support.wire import Rule, until


async def test_a_night_with_a_no_show_a_late_comer_a_deleted_thread_and_kills(tmp_path):
    report = await night(tmp_path, players=9, rounds=2, pace=0, skip_breaks=True, deals="1", rate_limits=False)
    assert report["faults"] == {}
    assert (report["games"], report["dealt again"], len(report["kills"])) == (5, 1, 11)


async def test_the_last_thread_that_a_limit_allows_is_used_and_the_next_waits(tmp_path):
    async with running(tmp_path, movable_time=True) as trial:
        trial.wire.limits.rules["thread"] = Rule(2, 300)
        evening = Night(trial, 12, pace=0)
        await evening.organiser.command(evening.channel, "dimnjak tournament")
        for person in evening.people:
            await person.click(evening.message(), "Join")
        await evening.organiser.click(evening.message(), "Start")
        await until(lambda: "will not open a thread just now" in evening.message().text)
        assert len(evening.look().rooms) == 2
        await trial.wire.pass_time(301, step=61)
        await until(lambda: len(evening.look().rooms) == 3)
        assert not trial.wire.counts.rate_limited

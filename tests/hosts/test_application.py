"""The same database under another application's token."""

import pytest

from tests.support.crowd import trials
from tests.support.crowd.matches import actions, started
from tests.support.wire import until


async def stop_mid_game(trial, *, recorded):
    party, mover = await started(trial)
    await mover.click(party.panel(mover), "Dalje")
    await trial.wire.settle()
    assert await trial.bot.terminate() == 0
    if not recorded:  # as 1.0.0 left it
        trial.audit.query("DELETE FROM facts WHERE name = 'application'")
    return party


@pytest.mark.parametrize(("recorded", "old_dms_exist"), [(True, False), (True, True), (False, True)])
async def test_a_game_goes_on_in_new_messages(tmp_path, recorded, old_dms_exist):
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        wire, bot, requests = trial.wire, trial.bot, []
        party = await stop_mid_game(trial, recorded=recorded)
        old_board = party.board()
        await wire.switch_application(old_dms_exist=old_dms_exist)
        trial.audit.watch(party)
        bot.env["DISCORD_TOKEN"] = wire.token
        wire.on_request.append(requests.append)
        await bot.start()
        await until(lambda: party.board().id != old_board.id and all(map(party.panel, party.people)), 30)
        await until(lambda: wire.commands and len(wire.emojis) == 52, 60)
        assert len(actions(trial, party)) == 1
        assert [request.path for request in requests if request.status >= 400] == []
        await party.play()
        assert not trial.report()["faults"]
        await bot.restart()
        assert bot.output.count("another application") == 1


@pytest.mark.parametrize("recorded", [True, False])
async def test_the_same_application_keeps_its_messages(tmp_path, recorded):
    async with trials.running(tmp_path, rate_limits=False) as trial:
        party = await stop_mid_game(trial, recorded=recorded)

        def shown():
            return [party.board().id, *(party.panel(person).id for person in party.people)]

        before = shown()
        await trial.bot.start()
        await party.step()
        await trial.wire.settle()
        assert (shown(), len(actions(trial, party))) == (before, 2)
        assert "another application" not in trial.bot.output

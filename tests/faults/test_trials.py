"""The quick versions of `tests.bench.soak`."""

import asyncio
from copy import copy

from tests.support.crowd import trials
from tests.support.crowd.mishaps import EXPECTED
from tests.support.crowd.mix import Mix
from tests.support.wire import until
from tests.support.wire.message import COMPONENTS_V2, PUBLIC


async def test_kills(tmp_path):
    report = await trials.kills(tmp_path, times=4, tables=4, pace=0, beside=["puzzle"])
    assert report["deals"] >= 4
    assert report["accepted moves checked"] > 40
    assert report["races alone"] >= 1
    assert report["puzzles"] >= 1
    assert report["faults"] == {}


async def test_storm(tmp_path, monkeypatch):
    monkeypatch.setattr(trials.Unruly, "walk_out_share", 1)  # waiting out those who vanish takes minutes
    report = await trials.storm(tmp_path, deals=5, tables=5, latency=0.2, pace=0, beside=["puzzle"])
    assert report["deals"] >= 5
    assert report["failed requests"] > 10
    assert report["faults"] == {}


async def test_races(tmp_path):
    report = await trials.races(tmp_path, times=5, tables=2)
    assert report["faults"] == {}
    assert report["races"] >= 5


async def test_taps(tmp_path):
    report = await trials.taps(tmp_path, times=3, tables=3)
    assert report["races"] >= 3
    assert report["faults"] == {}
    assert report["happened"].keys() >= set(EXPECTED)
    assert report["put out by their wrong four"] == report["wrong fours grabbed"] >= 10


async def played(trial, mix, kind, may_skip=lambda: False):
    """A tournament's waits are skipped whenever `may_skip` allows it. Other players skip their own."""
    playing = asyncio.create_task(mix.play([kind], 1, lambda: False))
    while not playing.done():
        await until(lambda: playing.done() or may_skip(), 60)
        if not playing.done():
            await trial.wire.pass_time(2, quiet=0.02)
    await playing
    assert mix.faults() == {}
    assert trial.report()["faults"] == {}


def leaks_with(trial, request, **changes):
    earlier = len(trial.audit.leaks)
    for name, value in changes.items():
        setattr(request, name, value)
    trial.audit.scan(request)
    return len(trial.audit.leaks) > earlier and trial.audit.leaks.pop()


async def test_the_audit_notices_each_fault_of_a_solo_game(tmp_path):
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        audit, mix, noticed_in = trial.audit, Mix(trial, 0), set()

        def table():
            return mix.loners and audit.table(mix.loners[-1])

        def show_too_much(request):
            """The computer's hand, and then the pool while it is face down."""
            if (now := table()) and now.stage in ("play", "countdown") and now.stage not in noticed_in:
                secret = set(now.deal.hands[1] if now.stage == "play" else now.deal.pool)
                planted = copy(request)
                planted.channel_id, planted.audience = mix.loners[-1].channel.id, mix.loners[-1].person.id
                if leaks_with(trial, planted, body={"content": " ".join(secret)}):
                    noticed_in.add(now.stage)

        trial.wire.on_request.append(show_too_much)
        while len(noticed_in) < 2 and len(mix.loners) < 6:  # a deal may have no race, or no unseen card in its pool
            await played(trial, mix, "solo_in_channel")
        assert noticed_in == {"play", "countdown"}
        loner = mix.loners[-1]
        loner.accepted[loner.person.name, "swap", ("2S", "2S")] += 1
        loner.sent.clear()
        audit.query("UPDATE ladder SET played = 2")
        before_the_end = {"type": 2, "style": 2, "label": "Refresh", "custom_id": "t:0:refresh"}
        body = {"flags": COMPONENTS_V2, "components": [{"type": 1, "components": [before_the_end]}]}
        trial.wire.post(loner.channel, body, {})
        assert mix.faults().keys() == {
            "lost solo or tournament moves",
            "solo moves doubled",
            "ladder miscounted",
            "stale solo screens",
            "solo games shown in public",
        }


async def test_the_audit_notices_each_fault_of_a_puzzle(tmp_path):
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        audit, mix, requests = trial.audit, Mix(trial, 0), []
        trial.wire.on_request.append(requests.append)
        await played(trial, mix, "puzzle")
        (puzzler,) = mix.puzzlers
        assert puzzler.shared
        sheet = next(r for r in requests if r.channel_id == puzzler.channel.id and "daily:tap" in str(r.body))
        assert leaks_with(trial, sheet, audience=PUBLIC)
        ((grabs,),) = audit.query("SELECT grabs FROM puzzle_attempts")
        for changed in ("json_remove(?1, '$[0]')", "json_insert(?1, '$[#]', json_extract(?1, '$[0]'))"):
            audit.query(f"UPDATE puzzle_attempts SET grabs = {changed}", grabs)
            assert mix.faults().keys() == {"puzzle grabs lost or doubled"}
        audit.query("DELETE FROM puzzle_attempts")
        await puzzler.reopen(puzzler.channel)
        assert "second attempts" in mix.faults()


async def test_the_audit_notices_each_fault_of_a_tournament(tmp_path):
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        mix = Mix(trial, 0)
        await played(
            trial, mix, "tournament", lambda: mix.nights and mix.nights[0].parties and mix.nights[0].only_waits()
        )
        (night,) = mix.nights
        assert mix.counts()["tournament games"] == 3
        assert trial.audit.scanned > 50
        trial.wire.post(night.channel, {"content": "N1x is the champion"}, {})
        next(iter(night.parties.values())).accepted["N1x", "swap", ("2S", "2S")] += 1
        assert mix.faults().keys() == {"wrong champion", "lost solo or tournament moves"}

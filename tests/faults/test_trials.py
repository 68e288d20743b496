"""The quick versions of `tests.bench.soak`."""

from tests.crowd import trials
from tests.crowd.mishaps import EXPECTED
from tests.faults.test_wire import started


async def test_kills(tmp_path):
    report = await trials.kills(tmp_path, times=4, tables=4, pace=0.1)
    assert report["deals"] >= 4
    assert report["accepted moves checked"] > 40
    assert report["races alone"] >= 1
    assert report["faults"] == {}


async def test_storm(tmp_path, monkeypatch):
    monkeypatch.setattr(trials.Unruly, "walk_out_share", 1)  # waiting out those who vanish takes minutes
    report = await trials.storm(tmp_path, deals=5, tables=5, latency=0.2)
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
    assert report["happened"].keys() >= set(EXPECTED)
    assert report["faults"] == {}


async def test_the_audit_notices_a_leak_and_a_lost_move(tmp_path):
    async with trials.running(tmp_path) as trial:
        party, mover = await started(trial, 2)
        requests = []
        trial.wire.on_request.append(requests.append)
        await mover.click(party.panel(mover), "Refresh")
        assert trial.report()["faults"] == {}
        panel = next(request for request in requests if request.audience == mover.id)
        panel.audience = next(person.id for person in party.people if person is not mover)
        trial.audit.scan(panel)
        party.accepted[mover.name, "dalje", ()] += 1
        assert trial.report()["faults"].keys() == {"leaks", "lost moves"}

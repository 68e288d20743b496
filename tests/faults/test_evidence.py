"""What a long run saves when it raises an alarm."""

import gzip
import json
import sqlite3
from contextlib import closing
from copy import copy

import pytest

from tests.support.crowd import trials
from tests.support.crowd.evidence import MOST_OF_A_KIND, run_folder
from tests.support.crowd.matches import started


@pytest.fixture(autouse=True)
def temporary_folders(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def alarm_in(folder):
    return json.loads((folder / "alarm.json").read_bytes())


def table_in(folder):
    with closing(sqlite3.connect(folder / "dimnjak.db")) as db:
        ((snapshot,),) = db.execute("SELECT snapshot FROM live_tables")
    return json.loads(snapshot)


async def test_the_audit_notices_planted_faults_and_saves_the_moment_of_each(capsys, monkeypatch):
    with run_folder() as folder:
        async with trials.ordeal(folder) as trial:
            party, mover = await started(trial, 2)
            requests = []
            trial.wire.on_request.append(requests.append)
            await mover.click(party.panel(mover), "Refresh")
            assert trial.report()["faults"] == {}
            assert not (folder / "alarms").exists()

            panel = copy(next(request for request in requests if request.audience == mover.id))
            panel.audience = next(person.id for person in party.people if person is not mover)
            trial.audit.scan(panel)
            await mover.click(party.panel(mover), "Dalje")
            party.accepted[mover.name, "swap", ("2S", "2S")] += 1
            monkeypatch.setattr(trials, "PATIENCE", 0)
            await trial.play(party)
            assert trial.report()["faults"].keys() == {"leaks", "lost moves", "stuck tables"}
            made = [(r.path, r.body, r.status) for r in requests]

    assert str(folder) in capsys.readouterr().err
    leak, lost, stuck = sorted((folder / "alarms").iterdir())
    assert (leak.name, lost.name, stuck.name) == ("leaks-1", "lost-moves-1", "stuck-tables-1")
    assert alarm_in(leak)["request"]["body"] == panel.body
    assert alarm_in(lost)["finding"] == [mover.name, "swap", ["2S", "2S"]]
    assert alarm_in(stuck)["finding"] in [message["text"] for message in alarm_in(stuck)["messages"]]
    for saved in leak, lost, stuck:
        assert alarm_in(saved)["stored table by deal"]["1"] == table_in(saved)
        assert {message["audience"] for message in alarm_in(saved)["messages"]} > {p.id for p in party.people}
        log = (saved / "output.log").read_text()
        assert log and trial.bot.output.startswith(log)
    assert table_in(leak) != table_in(lost)
    with gzip.open(folder / "requests.jsonl.gz") as lines:
        journal = [json.loads(line)["request"] for line in lines]
    written = [(r["path"], r["body"], r["status"]) for r in journal]
    assert written[written.index(made[0]) :][: len(made)] == made


async def test_a_run_that_breaks_off_says_why_and_a_flood_of_alarms_is_cut_short():
    with pytest.raises(TimeoutError), run_folder() as folder:
        async with trials.ordeal(folder) as trial:
            assert len(trial.report(planted=list(range(100)))["faults"]["planted"]) == 100
            raise TimeoutError("The final never began")
    assert "The final never began" in alarm_in(folder / "alarms" / "broke-off-1")["finding"][-1]
    assert len(list(folder.glob("alarms/planted-*"))) == MOST_OF_A_KIND


def test_a_run_without_an_alarm_leaves_nothing(capsys):
    with run_folder() as folder:
        (folder / "output.log").touch()
    assert not folder.exists()
    assert not capsys.readouterr().err

"""Reports in the real search process: shared, bounded, and behind live games."""

import asyncio
import os

import psutil
import pytest

from engine.live import reports, search
from engine.live.reports import Reports
from engine.live.search import Search
from engine.live.search_process import SearchProcess
from engine.record import record_of
from engine.refusal import Refused
from engine.report.verdicts import assess
from engine.view import view_of
from tests.support.computers import played
from tests.support.wire import until

STATES = played(["easy", "easy"], 1)[:12]
RECORD = record_of(STATES[-1], ["", ""])


class Watched(Search):
    def __init__(self):
        super().__init__()
        self.calls = []

    def _call(self, function, *arguments):
        self.calls.append(function.__name__)
        return super()._call(function, *arguments)


@pytest.fixture
def searching(monkeypatch):
    monkeypatch.setattr(search, "SearchProcess", SearchProcess)  # The club's shortcuts put a thread in its place.
    searching = Watched()
    yield searching
    searching.close()


async def test_a_report_is_worked_out_once_even_if_its_first_asker_leaves(searching):
    work = Reports(searching)
    first, second = (asyncio.create_task(work.assessment("deal", RECORD, 0, ())) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    assert await second == await work.assessment("deal", RECORD, 0, ()) == assess(RECORD, 0)
    assert searching.calls == ["decisions", *["judge"] * len(second.result().verdicts)]


async def test_moves_and_hints_wait_for_one_piece_of_a_report_at_most(searching):
    work, view = Reports(searching), view_of(STATES[0], STATES[0].turn)
    asked = asyncio.gather(*(work.assessment(deal, RECORD, 0, ()) for deal in range(3)))
    await until(lambda: searching.calls)

    async def play():
        for _ in range(3):
            await searching.advise(view)

    before = len(searching.calls)
    await asyncio.gather(play(), play(), asked)
    assert searching.calls[before + 1 :][:5] == ["advise"] * 5


async def test_past_the_bound_a_report_is_refused_until_there_is_room(searching):
    work = Reports(searching)
    asked = [work.timeline(deal, RECORD) for deal in (*range(reports.MOST_UNDER_WAY + 1), 0)]
    *admitted, refusal, shared = await asyncio.gather(*asked, return_exceptions=True)
    assert (refusal.code, admitted) == ("report_busy", [shared] * reports.MOST_UNDER_WAY)
    assert await work.timeline(reports.MOST_UNDER_WAY, RECORD) == shared


async def test_only_the_latest_reports_are_kept(searching, monkeypatch):
    monkeypatch.setattr(reports, "KEPT", 1)
    work = Reports(searching)
    for deal in "abcba":
        await work.timeline(deal, RECORD)
    assert len(searching.calls) == 4


async def test_a_failure_is_not_remembered(searching, monkeypatch):
    work = Reports(searching)
    with monkeypatch.context() as patch, pytest.raises(Refused, match="report_busy"):
        patch.setattr(reports, "PATIENCE", 0)
        await work.timeline("deal", RECORD)
    assert await work.timeline("deal", RECORD)


async def test_an_unused_process_is_let_go_and_another_comes_on_demand(searching, monkeypatch, caplog):
    first = await searching.in_spare_time(os.getpid)
    monkeypatch.setattr(search, "IDLE_SECONDS", 0)
    assert await searching.in_spare_time(os.getpid) == first
    await until(lambda: not psutil.pid_exists(first), 30)
    assert await searching.in_spare_time(os.getpid) != first
    assert not caplog.records

from tests.crowd.night import night


async def test_a_night_with_a_no_show_a_late_comer_a_deleted_thread_and_kills(tmp_path):
    report = await night(tmp_path, players=9, rounds=2, pace=0, skip_breaks=True, deals="1", rate_limits=False)
    assert report["faults"] == {}
    assert (report["games"], report["dealt again"], len(report["kills"])) == (5, 1, 7)

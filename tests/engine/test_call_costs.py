"""A quick, seeded version of the benchmark `tests.bench.odzacar`."""

from tests.support.call_costs import cost_of_calls


def test_per_hand_shortens_the_time_in_odzacar_and_leaves_fewer_of_six_without_a_turn():
    before, after = (cost_of_calls(6, rule, deals=3) for rule in ("limited", "per_hand"))
    for measure in ("share_of_time", "share_without_a_turn"):
        (share_before, _), (share_after, _) = before[measure], after[measure]
        assert share_after < share_before - 0.1
    assert after["calls"] > 0

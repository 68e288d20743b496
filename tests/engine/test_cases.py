import json
from collections import Counter
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import pytest

from engine.cards import DECK
from engine.combinations import kind_of
from engine.record import read_record, replay
from engine.refusal import Refused

CASES = sorted((Path(__file__).parents[1] / "fixtures" / "cases").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    expect = json.loads(path.read_text())["expect"]
    record = read_record(path.read_text())
    deals = []
    with suppress(Refused):
        deals.extend(replay(record))
    deal = deals[-1]
    assert len(deal.actions) == (len(record.actions) if expect["refused"] is None else expect["refused"])
    assert (deal.phase, deal.turn, list(deal.scores)) == (expect["phase"], expect["turn"], expect["scores"])
    assert [sorted(hand) for hand in deal.hands] == [sorted(hand) for hand in expect["hands"]]
    assert (list(deal.centre), list(deal.reserve)) == (expect["centre"], expect["reserve"])
    assert (sorted(deal.pool), sorted(deal.out)) == (sorted(expect["pool"]), sorted(expect["out"]))


def test_counts_over_every_hand():
    kinds = Counter(kind_of(hand, "both") for hand in combinations(DECK, 4))
    assert kinds.total() == 270_725
    assert (kinds["suit"], kinds["rank"], kinds["run"]) == (2_816, 13, 7_156)

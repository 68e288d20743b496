"""The load benches' stopwatch, on screens that the test writes itself."""

from random import Random

import pytest

from tests.support import stopwatch
from tests.support.crowd.party import Party
from tests.support.wire.message import COMPONENTS_V2


def screen(text, *, asks=False):
    card = {"type": 2, "style": 2, "label": "A", "custom_id": "t:1:card:1:AS", "disabled": not asks}
    return {"flags": COMPONENTS_V2, "components": [{"type": 10, "content": text}, {"type": 1, "components": [card]}]}


@pytest.mark.parametrize("skipped", [None, "board", "must_act_panel"])
async def test_each_kind_of_screen_is_timed_and_one_that_never_comes_is_missed(wire, api, monkeypatch, skipped):
    judgements = []
    monkeypatch.setattr(stopwatch.Stopwatch, "_judge_later", lambda _, *about: judgements.append(about))
    monkeypatch.setattr(wire.gateway, "dispatch", lambda event, data, guild, on_sent=None: on_sent and on_sent())
    watch = stopwatch.Stopwatch(wire)
    party = watch.watch(Party(wire, Random(1), 3))
    mover, following, _ = party.people
    board = wire.post(party.channel, screen(f"👉 **{mover.name}**"), {})
    panels = [wire.post(person.dm, screen("Before", asks=person is mover), {}) for person in party.people]

    tap = mover.click(panels[0], "A")
    await api("POST", f"/interactions/{tap.id}/{tap.token}/callback", {"type": 7, "data": screen("After")})
    for observer in party.on_interaction:
        observer(party, tap, "action")
    edits = {
        "board": (board, screen(f"👉 **{following.name}**")),
        "must_act_panel": (panels[1], screen("After", asks=True)),
        "other_panel": (panels[2], screen("After")),
    }
    for name, (message, body) in edits.items():
        if name != skipped:
            await api("PATCH", f"/channels/{message.channel.id}/messages/{message.id}", body)
    watch.judge(*judgements.pop())

    report = watch.report()
    assert report["missed_screens"] == {name: int(name == skipped) for name in ("board", "must_act_panel")}
    assert [report[f"{name}_ms"]["n"] for name in edits] == [1, 1, 1]

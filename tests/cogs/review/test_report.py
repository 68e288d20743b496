import re
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from data.store.games.archive import find_deal
from engine.actions import Dalje, Stop
from engine.live import reports
from engine.play import apply
from engine.report.decider import missed_grab
from engine.results import Participant
from tests.support.computers import staged
from tests.support.history import person
from tests.support.playouts import eager
from tests.support.review import archived, moves_offered, stepper
from tests.support.scenes import play_until_away
from tests.support.standings import attached, played
from tests.support.students import studied


@pytest.fixture
def passed_over():
    """Seat 0 begins by passing over a swap for two points."""
    deal, rng = apply(staged("3S 4H 5D JC", "AS 8H 3D 4C", "KS 2H 9D 9C"), Dalje(0)), Random(0)
    while deal.phase != "over":
        deal = apply(deal, Stop() if deal.phase == "grabac" else eager(deal, rng))
    return deal


async def test_a_costly_move_is_a_question_first_and_one_tap_from_its_reason(club, passed_over):
    ana, faces = club.friend(), club.bot.delivery._faces
    others = [index for index, action in enumerate(passed_over.actions) if index]
    await archived(club, "0a1b2c-1", [ana, person(1)], passed_over, unattended=tuple(others))
    shown = await ana.command("dimnjak replay")
    assert (shown.ephemeral, Image.open(BytesIO(await attached(shown))).width) == (True, 720)
    assert "**Ana** · accuracy" in shown.text
    assert "0a1b2c" not in shown.text
    assert moves_offered(shown) == ["Move 1"]

    await ana.press(shown, "Move 1")
    assert ("There was a better move" in shown.text, "Vazdušni" in shown.text) == (True, False)
    await ana.press(shown, "Show the answer")
    assert all(faces(cards) in shown.text for cards in (("3S", "4H", "5D", "JC"), ("KS", "2H", "9D", "9C")))
    assert f"Swap {faces(('JC',))} for {faces(('2H',))}: that makes {faces(('2H', '3S', '4H', '5D'))}" in shown.text
    assert re.search(r"Points: Ana 0 · .+ 0\n", shown.text)
    assert (faces(("AS",)) in shown.text, shown.attachments) == (False, [])
    await stepper(ana, shown)
    assert ("Move 0 of" in shown.text, faces(("AS",)) in shown.text, "0a1b2c" in shown.text) == (True, True, False)
    await ana.press(shown, "Back to the report")
    assert [file.filename for file in shown.attachments] == ["report.png"]


async def test_a_deal_lost_in_grabac_without_a_mistake_shows_what_was_there_to_grab(club):
    ana, deal = club.friend(), studied("normal", 4, "reading 7")[-1]
    await archived(club, "m", [ana, *map(person, (1, 2, 3))], deal)
    shown = await ana.command("dimnjak replay")
    assert f"{club.bot.delivery._faces(missed_grab(deal, 0).cards)} lay in the pool until" in shown.text


async def test_someone_who_did_not_play_chooses_whose_moves_to_see(club):
    watcher = club.friend()
    await played(club, "m", [Participant(5, "Đorđe"), Participant(6, "Ema")])
    shown = await watcher.command("dimnjak replay")
    assert (len(shown.attachments), "Choose a player" in shown.text, moves_offered(shown)) == (1, True, [])
    await watcher.choose(shown, "1", "review:m:1:report")
    await watcher.press(shown, moves_offered(shown)[0])
    await watcher.press(shown, "Show the answer")
    await stepper(watcher, shown)
    await watcher.press(shown, "Back to the report")
    assert "**Ema** · accuracy" in shown.text
    for stale in ("report:9", "verdict:9:0", "verdict:0:9999", "try:0:9999", "try:9:0"):
        await watcher.press_stale(shown, f"review:m:1:{stale}")
        assert "Share" in shown.labels


async def test_sharing_shows_the_picture_and_no_mistakes(club):
    ana, boris = club.friend(), club.friend()
    await played(club, "m", [ana, boris])
    shown = await ana.command("dimnjak replay")
    await ana.choose(shown, "1", "review:m:1:report")
    assert "Anyone here can then open this report" in shown.text
    await ana.press(shown, "Share")
    (posted,) = club.public()
    assert (len(posted.attachments), posted.labels) == (1, ["Review"])
    assert ("**Ana** · accuracy" in posted.text, "Move" in posted.text) == (True, False)
    own = await boris.press(posted, "Review")
    assert (own.ephemeral, "**Boris** · accuracy" in own.text) == (True, True)


async def test_share_promises_only_the_picture_where_nobody_could_open_the_report(club):
    ana = club.friend()
    await played(club, "m", [ana, person(1)])
    shown = await ana.dm_command("dimnjak replay")
    assert "button posts only the picture" in shown.text
    await ana.press(shown, "Share")
    assert (len(ana.dms[-1].attachments), ana.dms[-1].labels) == (1, [])


async def test_a_busy_bot_says_so_and_still_offers_the_record(club, monkeypatch):
    ana = club.friend()
    await played(club, "m", [ana, person(1)])
    with monkeypatch.context() as patch:
        patch.setattr(reports, "MOST_UNDER_WAY", 0)
        shown = await ana.command("dimnjak replay")
    assert ("busy" in shown.text, shown.labels) == (True, ["Try again", "Step by step"])
    await ana.press(shown, "Try again")
    assert "accuracy" in shown.text


async def test_moves_made_for_an_absent_person_are_not_held_against_them(club):
    ana, boris = await club.seat(2)
    await boris.command("dimnjak hand")
    await play_until_away(club, [ana], 1)
    await club.play_until("result", [ana])
    found = await find_deal(club.database, club.table().match_id, 1)
    assert found.unattended == {at for at, action in enumerate(found.record.actions) if getattr(action, "seat", 0)}
    assert "no move of their own" in (await boris.press(club.board(), "Review")).text
    assert "accuracy" in (await ana.press(club.board(), "Review")).text


async def test_a_full_table_with_awkward_names_gets_its_report(club):
    ana = club.friend()
    names = ("@everyone", "*" * 32, "李小龙", "محمد", "", "🎴", "W" * 32, "<@1>", "# a", "a")
    await played(club, "m", [ana, *(Participant(number, name) for number, name in enumerate(names, 1))])
    shown = await ana.command("dimnjak replay")
    for seat in range(11):
        await ana.choose(shown, str(seat), "review:m:1:report")
        assert (len(shown.attachments), "@everyone" in shown.text, "<@1>" in shown.text) == (1, False, False)

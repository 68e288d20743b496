"""A game's language outlasts its table, and a stranger's table changes nobody's."""

from tests.support import daily
from tests.support.solo import game_of, play_out


async def serbian_lobby(club, host):
    await host.command("dimnjak new")
    await host.press(club.board(), "Srpski")


def by_id(shown, start):
    return next(b["custom_id"] for b in shown.buttons if b.get("custom_id", "").startswith(start))


async def test_review_from_a_serbian_result_in_the_dm_is_serbian(club):
    ana, boris = friends = club.friend(), club.friend()
    await serbian_lobby(club, ana)
    await boris.command("dimnjak join")
    await club.start(ana, by="commands")
    await club.play_until("result", friends)
    panel = ana.dms[-1]
    assert "Review" not in panel.labels
    report = await ana.press_stale(panel, by_id(panel, "review"))
    assert "Step by step" not in report.labels


async def test_play_again_keeps_the_games_language(club):
    ana = club.friend()
    await serbian_lobby(club, ana)
    await ana.choose(club.board(), "easy")
    await club.start(ana, by="commands")
    assert club.table().language == "sr"
    await play_out(ana, game := ana.dms[-1])
    await ana.press_stale(game, by_id(game, "solo:deal"))
    assert game_of(club, ana).language == "sr"


async def test_a_strangers_lobby_does_not_change_the_puzzles_language(club):
    await daily.begin(club)
    ana, troll = club.friend(), club.friend()
    sheet = await ana.command("dimnjak daily")
    await troll.command("dimnjak new")
    await troll.press(club.board(), "Српски")
    await ana.press(sheet, daily.cards_on(sheet.buttons)[0])
    assert "Undo" in [button.get("label") for button in sheet.buttons], sheet.text

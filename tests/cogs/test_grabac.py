import re
import sqlite3
from contextlib import closing

import discord
import pytest

from engine.combinations import kind_of
from tests.support import strategy
from tests.support.decks import ELEVEN
from tests.support.scenes import JACKS, QUEENS, race_of_eleven


def layout(club):
    return [(shown.id, shown.text.count("\n"), len(shown.buttons)) for shown in club.public()]


async def test_no_button_ever_moves(club):
    friends = await club.seat(11, deck=ELEVEN)
    await friends[0].move("sulundar")
    await club.play_until("countdown", friends)
    face_down = layout(club)
    await club.wait(3.1)
    places = [button["custom_id"] for shown in club.public() for button in shown.buttons]
    await friends[1].grab(JACKS)
    await friends[2].grab(("AS", "3S", "7D", "QH"))
    await friends[3].grab(QUEENS[:2])
    assert layout(club) == face_down
    assert [button["custom_id"] for shown in club.public() for button in shown.buttons] == places
    assert len(club.pool()) == 44


async def test_a_second_tap_and_clear_put_cards_back(club):
    ana, *_ = await race_of_eleven(club)
    await ana.grab(("AS", "AS", "7D"))
    await ana.press(club.board(), "Clear")
    await ana.grab(("2S", "2S", *JACKS))
    assert club.table().deal.scores[0] == 4


async def test_a_double_tap_on_the_last_card_of_a_grab_picks_nothing(club):
    ana, *_ = await race_of_eleven(club)
    sheet = next(shown for shown in club.public() if "JC" in strategy.pool_of(shown.buttons))
    last = sheet.id_of("JC")
    await ana.grab(JACKS)
    await ana.press_stale(sheet, last)
    await ana.grab(QUEENS)
    assert club.table().deal.scores[0] == 6


async def test_nothing_can_be_grabbed_or_seen_before_the_reveal(club):
    ana, *_ = await club.seat(11, deck=ELEVEN, grabac="reactions")
    await ana.move("sulundar")
    sheets = club.public()[1:]
    assert [len(sheet._message.reactions) for sheet in sheets] == [20, 20, 8]
    assert club.legend() == {}
    assert "face down" in (await ana.grab(JACKS, by="commands")).text
    await ana.member.react(sheets[0], "🇦")
    await club.wait(34)
    assert "✋" not in club.board().text


async def test_removing_a_reaction_is_a_tap_too(club):
    ana, *_ = await race_of_eleven(club, grabac="reactions")
    await ana.grab(JACKS[:1], by="reactions")
    await ana.press(club.board(), "Clear")
    await ana.grab(JACKS, by="reactions")
    assert club.table().deal.scores[0] == 4
    assert "JS" not in club.legend()


async def test_an_unreadable_grab_is_never_a_wrong_one(club):
    ana, *_ = await race_of_eleven(club)
    for typed in ("jh jd jc 7x", "jh jd jc", "jh jh jd jc", "3h jh jd jc"):
        assert (await ana.command("grabac", cards=typed)).ephemeral
    assert club.table().deal.out == frozenset()


async def test_without_the_permission_to_react_the_table_uses_buttons_and_says_so(club):
    channel = club.guild.create_text_channel(
        "quiet", overwrites={club.guild.default_role: discord.PermissionOverwrite(add_reactions=False)}
    )
    club.demote_bot()
    await club.seat(2, channel=channel, grabac="reactions")
    assert "Add Reactions" in club.board(channel).text
    assert club.table(channel).options.grab_by == "buttons"


async def test_losing_the_permission_to_react_mid_game_falls_back_to_buttons(club):
    friends = await club.seat(2, grabac="reactions")
    club.env.inject_error("PUT", "*/reactions/*", status=403, code=50013, times=None)
    await club.play_until("race", friends)
    assert len(club.public()) == 1
    assert strategy.pool_of(club.board().buttons)


async def test_the_pool_is_shuffled_the_same_on_every_screen_and_after_a_restart(club):
    ana, *_ = await race_of_eleven(club)
    layout = club.pool()
    assert sum(bool(kind_of(tuple(layout[start : start + 4]), "both")) for start in range(0, 48, 4)) <= 3
    await club.restart()
    await club.wait(1)
    assert club.pool() == layout
    assert re.findall(r"card_(\w+):", (await ana.command("dimnjak hand")).text)[:48] == layout


async def lose_by_restart(club, ana):
    await ana.grab(JACKS[:2])
    await club.restart()
    await ana.grab(JACKS[2:])


async def lose_to_a_locked_database(club, ana):
    await club.database.write("PRAGMA busy_timeout=1")
    with closing(sqlite3.connect(club.path)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert "could not save" in (await ana.grab(JACKS)).text


async def double_the_first(club, ana):
    await ana.grab(("JS", *JACKS))


async def lose_to_a_flood(club, ana):
    await ana.grab(JACKS[:3])
    club.bot.entrance.flood.limit = 0
    assert "too fast" in (await ana.grab(JACKS[3:])).text
    club.bot.entrance.flood.limit = 1000


async def lose_a_card_to_a_rival(club, ana):
    await ana.grab(JACKS[:2])
    await club.friends[1].grab(("JC", "10C", "9C", "8C"))


@pytest.mark.parametrize(
    "mishap", [lose_by_restart, lose_to_a_locked_database, double_the_first, lose_to_a_flood, lose_a_card_to_a_rival]
)
async def test_whoever_taps_on_out_of_step_stays_in_until_they_pick_a_wrong_four_in_step(club, caplog, mishap):
    ana, *_ = await race_of_eleven(club)
    await mishap(club, ana)
    caplog.clear()
    await ana.grab(("2S", "2H", "2D", "2C", "7S", "7H", "7D", "7C"))
    assert club.table().deal.out == frozenset()
    await ana.press(club.board(), "Clear")
    await ana.grab(("8S", "QH", "5H", "AC"))
    assert club.table().deal.out == {0}

import re
import sqlite3
from contextlib import closing

import discord
import pytest

from engine.combinations import kind_of
from tests.support import strategy
from tests.support.decks import ALL_RANKS, ELEVEN
from tests.support.scenes import (
    JACKS,
    KINGS,
    QUEENS,
    THREES,
    TWOS,
    WRONG,
    declare_until_grabac,
    race_of_eleven,
    start_race,
)


async def duel_race(club, **options):
    friends = await club.seat(2, deck=ALL_RANKS, **options)
    await start_race(club, friends)
    return friends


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
    await friends[3].pick(QUEENS[:2])
    assert layout(club) == face_down
    assert [button["custom_id"] for shown in club.public() for button in shown.buttons] == places
    assert len(club.pool()) == 44


@pytest.mark.parametrize("grabac", ["buttons", "reactions"])
async def test_four_picks_are_no_grab_until_grab_is_pressed(club, grabac):
    ana, _ = await duel_race(club, grabac=grabac)
    await ana.pick(WRONG)
    assert "✋" in club.board().text
    await ana.pick((WRONG[-1], KINGS[-1]))
    assert (club.table().deal.out, len(club.pool())) == (frozenset(), 12)
    await ana.press(club.board(), "Grab")
    assert sorted(club.pool()) == sorted(TWOS + THREES)
    assert "**Ana** 22 · ✅" in club.board().text


@pytest.mark.parametrize("grabac", ["buttons", "reactions"])
async def test_grab_puts_fewer_or_more_than_four_back_at_no_cost(club, grabac):
    ana, _ = await duel_race(club, grabac=grabac)
    for picks in ((), WRONG[:3], (*WRONG, "3S")):
        await ana.pick(picks)
        assert ("5 cards: too many" in club.board().text) == (len(picks) == 5)
        await ana.press(club.board(), "Grab")
        assert "**Ana** 20 · 👀" in club.board().text
    await ana.grab(KINGS)
    assert club.table().deal.scores[0] == 22


@pytest.mark.parametrize("grabac", ["buttons", "reactions"])
async def test_a_wrong_four_puts_you_out_even_after_a_double_tap(club, grabac):
    ana, _ = await duel_race(club, grabac=grabac)
    await ana.pick(("3S", "3S"))
    await ana.grab(WRONG)
    assert "**Ana** 20 · ❌ wrong grab, out" in club.board().text
    assert "You are out" in (await ana.press(club.board(), "Grab")).text
    await club.restart()
    assert club.table().deal.out == {0}


async def test_a_panel_asks_for_no_more_taps_of_someone_who_is_out(club):
    ana, boris = await duel_race(club)
    await ana.grab(WRONG)
    assert "You are out. Your points stay" in (await ana.command("dimnjak hand")).text
    assert "Tap four cards" in (await boris.command("dimnjak hand")).text


async def test_a_late_four_is_only_late_even_if_it_is_wrong(club):
    ana, boris = await duel_race(club)
    await ana.pick(WRONG)
    await boris.grab(TWOS)
    await ana.press(club.board(), "Grab")
    assert "**Ana** 20 · ⌛ too late" in club.board().text
    await ana.grab(KINGS)
    assert (club.table().deal.scores, club.table().deal.out) == ((22, 2), frozenset())


async def test_the_dm_does_not_ask_for_ready_of_someone_who_races_by_commands(club):
    ana, boris = await club.seat(2, deck=ALL_RANKS)
    await declare_until_grabac(club, ana)
    assert "Press **Ready**" in boris.dms[0].text
    await boris.command("grabac")
    assert "Press **Ready**" not in boris.dms[0].text
    await ana.command("grabac")
    await club.wait(3.1)
    await boris.grab(TWOS, by="commands")
    for panel in (ana.dms[0], boris.dms[0]):
        assert "Press **Ready**" not in panel.text
        assert "Ready" not in panel.labels


async def test_a_double_tap_on_grab_does_no_harm(club):
    ana, _ = await duel_race(club)
    await ana.grab(KINGS)
    await ana.press(club.board(), "Grab")
    await ana.grab(TWOS)
    assert club.table().deal.scores[0] == 24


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
    await ana.pick(JACKS[:1])
    await ana.press(club.board(), "Grab")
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
    friends = await club.seat(2, deck=ALL_RANKS, grabac="reactions")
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
    await ana.pick(KINGS[:2])
    await club.restart()
    await ana.grab(KINGS[2:])


async def lose_to_a_locked_database(club, ana):
    await club.database.write("PRAGMA busy_timeout=1")
    with closing(sqlite3.connect(club.path)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert "could not save" in (await ana.grab(KINGS)).text


async def double_the_first(club, ana):
    await ana.grab((KINGS[0], *KINGS))


async def lose_to_a_flood(club, ana):
    await ana.pick(KINGS[:3])
    club.bot.entrance.flood.limit = 0
    assert "too fast" in (await ana.pick(KINGS[3:])).text
    club.bot.entrance.flood.limit = 1000
    await ana.press(club.board(), "Grab")


async def lose_a_card_to_a_rival(club, ana):
    await ana.pick(TWOS[:2])
    await club.friends[1].grab(("2D", "2C", "3D", "3C"))
    await ana.press(club.board(), "Grab")


@pytest.mark.parametrize(
    "mishap", [lose_by_restart, lose_to_a_locked_database, double_the_first, lose_to_a_flood, lose_a_card_to_a_rival]
)
async def test_a_faulty_tap_mends_itself_and_does_not_excuse_a_wrong_four(club, caplog, mishap):
    ana, _ = await duel_race(club)
    await mishap(club, ana)
    caplog.clear()
    assert club.table().deal.out == frozenset()
    await ana.grab(WRONG)
    assert club.table().deal.out == {0}

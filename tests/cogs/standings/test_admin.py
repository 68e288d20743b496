"""`/dimnjak-admin`, as admins and others use it."""

import pytest

from cogs.transport.parts import MAX_LENGTH, length
from data.store.privacy.erasure import erase_person
from engine.results import Participant
from tests.support.evening import Evening
from tests.support.history import COMPUTER, DAY
from tests.support.standings import manager, pick, played


async def rated(friend):
    return (await friend.command("leaderboard", period="all")).text


async def offered(friend, command, typed):
    choices = await friend.member.autocomplete(friend.club.channel, f"dimnjak-admin {command}", "match", typed)
    return [choice["value"] for choice in choices]


async def test_the_channels_last_match_is_voided_after_one_question_and_restored(club):
    boss, ana, boris = manager(club), club.friend("Ana"), club.friend("Boris")
    await played(club, "first", [ana, boris], places=(1, 2))
    await played(club, "bogus", [ana, boris], places=(2, 1), seeds=(1,))
    await played(club, "elsewhere", [club.friend(), COMPUTER], channel=club.thread())
    before = await rated(ana)
    cancelled = await boss.press(await boss.command("dimnjak-admin void"), "Cancel")
    assert (cancelled.text, await rated(ana)) == ("Nothing was changed.", before)

    question, public = await boss.command("dimnjak-admin void"), len(club.public())
    void = question.id_of("Void")
    await club.restart()
    done = await boss.press(question, "Void")
    assert done.ephemeral
    assert ("up to date" in done.text, len(club.public())) == (True, public + 1)
    assert "**Ana** (you) · **1522?**" in await rated(ana)
    assert "voided" in (await ana.command("dimnjak replay")).text
    assert "already void" in (await boss.press_stale(done, void)).text
    assert "already void" in (await boss.command("dimnjak-admin void")).text

    await boss.press(await boss.command("dimnjak-admin restore"), "Restore")
    assert await rated(ana) == before
    log = await boss.command("dimnjak-admin log")
    assert "**Gazda** voided a match" in log.text
    assert "**Gazda** restored the match" in log.text
    assert "no void match" in (await boss.command("dimnjak-admin restore")).text


async def test_an_admin_who_voids_their_own_match_is_warned_and_the_channel_is_told(club):
    boss = manager(club)
    await played(club, "lost", [club.friend(), boss], places=(1, 2))
    question = await boss.command("dimnjak-admin void")
    assert "I will tell its players" in question.text
    await boss.press(question, "Void")
    (notice,) = club.public()
    for shown in notice, await boss.command("dimnjak-admin log"):
        assert "**Gazda** voided a match\n-# ⚠️ This admin played in it." in shown.text


async def test_a_match_is_found_by_player_day_or_id_and_only_in_its_own_server(club):
    boss, ana, zoran, ceca = manager(club), club.friend("Ana"), club.friend("Žarko Š"), club.friend("Ceca")
    await played(club, "old", [ana, zoran], at=1_700_000_000, channel=club.thread())
    await played(club, "new", [ana, ceca], at=1_700_000_000 + DAY)
    await played(club, "foreign", [ana, zoran], guild=club.env.create_guild("Druga"))
    wanted = {"": ["new", "old"], "@zarko": ["old"], "2023-11-14": ["old"], "ceca, ana": ["new"], "`old-1`": ["old"]}
    wanted |= {"foreign": [], "9999-12-31": [], "%": []}
    assert {typed: await offered(boss, "void", typed) for typed in wanted} == wanted
    refusal = await boss.command("dimnjak-admin void", match="foreign")
    for shown in refusal, await boss.press_stale(refusal, "admin:void:foreign"):
        assert "no such finished match" in shown.text
    await boss.press(await boss.command("dimnjak-admin void", match="Жарко"), "Void")
    assert (await offered(boss, "void", ""), await offered(boss, "restore", "")) == (["new"], ["old"])


async def test_a_match_is_found_as_people_name_it_and_by_its_own_label(club):
    boss, ana, djordje, mila = manager(club), club.friend("Ana"), club.friend("Đorđe"), club.friend("🔥Mila🔥")
    await played(club, "old", [ana, djordje], at=1_700_000_000)
    await played(club, "new", [ana, mila], at=club.now - DAY)
    finding = {
        "old": ["ana vs djordje", "ana i đorđe", "dorde", f"<@{djordje.id}>", "14.11.2023.", "ana 14. nov 2023"],
        "new": ["mila", "🔥", "juče", f"<@{ana.id}> yesterday"],
    }
    for choice in await boss.member.autocomplete(club.channel, "dimnjak-admin void", "match", ""):
        for typed in [choice["name"], *finding.pop(choice["value"])]:
            assert await offered(boss, "void", typed) == [choice["value"]], typed
    assert (finding, await offered(boss, "void", "đorđe juče")) == ({}, [])
    assert "either number could be the month" in (await boss.command("dimnjak-admin void", match="3/4")).text


async def test_a_bar_holds_through_erasure_and_a_restart_until_it_is_lifted(club):
    boss, troll = manager(club), club.friend("Трол: 1")
    done = await boss.press(await boss.command("dimnjak-admin bar", player=troll.member), "Bar")
    assert "Трол:\u200b 1 is barred" in done.text
    assert "already barred" in (await boss.command("dimnjak-admin bar", player=troll.member)).text
    await erase_person(club.database, troll.id, club.now)
    await club.restart()
    assert club.bot.bars.holds(club.guild.id, troll.id)
    assert "barred **Former player**" in (await boss.command("dimnjak-admin log")).text

    question = await boss.command("dimnjak-admin unbar", player=troll.member)
    lift = question.id_of("Lift the bar")
    assert "Трол" in question.text
    await boss.press(question, "Lift the bar")
    assert not club.bot.bars.holds(club.guild.id, troll.id)
    assert "already been undone" in (await boss.press_stale(question, lift)).text
    assert "not barred" in (await boss.command("dimnjak-admin unbar", player=troll.member)).text


async def test_resets_are_undone_from_their_answer_or_from_the_log(club):
    boss, ana, boris = manager(club), club.friend("Ana"), club.friend("Boris")
    assert "Nobody here has a rating" in (await boss.command("dimnjak-admin reset")).text
    await played(club, "m", [ana, boris], places=(1, 2))
    before = await rated(boss)
    done = await boss.press(await boss.command("dimnjak-admin reset", player=ana.member), "Reset")
    board = await rated(boss)
    assert ("Ana" in board, "Boris · **1478?**" in board) == (False, True)

    await boss.press(await boss.command("dimnjak-admin reset"), "Reset everyone")
    assert club.public()[-1].text == "**Gazda** reset everyone's rating"
    assert "Boris" not in await rated(boss)
    await boss.press(await boss.press(done, "Undo…"), "Undo the reset")
    await boss.press(await pick(boss, await boss.command("dimnjak-admin log"), "2"), "Undo for everyone")
    assert await rated(boss) == before


async def test_a_start_finishes_a_void_that_was_cut_short(club):
    boss, ana = manager(club), club.friend("Ana")
    await played(club, "m", [ana, club.friend()])
    await club.database.write(f"INSERT INTO recomputations VALUES ({club.guild.id})")
    assert "still being worked out" in (await boss.press(await boss.command("dimnjak-admin void"), "Void")).text
    columns = "guild_id, number, kind, made_at, made_by, match_id"
    await club.database.write(f"INSERT INTO admin_actions ({columns}) VALUES ({club.guild.id}, 1, 'void', 0, 1, 'm')")
    await club.restart()
    await club.wait(1)
    assert ("Ana" in await rated(boss), club.count("recomputations")) == (False, 0)


async def test_every_button_needs_manage_server(club):
    boss, ana = manager(club), club.friend()
    await played(club, "m", [ana, boss])
    await boss.press(await boss.command("dimnjak-admin bar", player=ana.member), "Bar")
    assert not [name for name in ana.member.available_commands(club.channel) if "admin" in name]
    board = await ana.command("leaderboard")
    for click in "void:m", f"bar:{boss.id}:QQ==", "reset:0", "undo:do:1", "undo:ask:1", "choose:1", "log:0":
        refusal = await ana.press_stale(board, f"admin:{click}")
        assert (refusal.ephemeral, "Manage Server" in refusal.text) == (True, True)
    assert (club.count("admin_actions"), club.bot.bars.holds(club.guild.id, ana.id)) == (1, True)


@pytest.mark.parametrize(("language", "void", "older"), [("en", "Void", "Older"), ("sr-Cyrl", "Поништи", "Старије")])
async def test_a_full_log_of_hostile_names_fits_and_stays_text(club, language, void, older):
    boss = manager(club)
    await boss.command("dimnjak-settings", language=language)
    players = [Participant(number + 1, "@everyone" + "*" * 23) for number in range(10)]
    for number in range(6):
        await played(club, f"m{number}", [*players, boss])
        await boss.press(await boss.command("dimnjak-admin void"), void)
    log = await boss.command("dimnjak-admin log")
    assert length(log._message.components) < MAX_LENGTH
    assert ("@everyone" in log.text, "#1 " in log.text) == (False, False)
    assert "#1 " in (await boss.press(log, older)).text


async def test_a_bar_takes_the_seat_and_keeps_one_from_tables_tournaments_and_lists(club):
    boss, evening = manager(club), Evening(club)
    await evening.sign_up(2)
    troll, ana = await club.seat(2, friends=evening.friends, channel=(thread := club.thread()))
    await played(club, "earlier", [troll, ana])
    await boss.press(await boss.command("dimnjak-admin bar", player=troll.member), "Bar")
    assert (club.table(thread), len(evening.state.present)) == (None, 1)
    await ana.command("dimnjak new", channel=thread)
    for refused in await troll.command("dimnjak new"), await troll.press(club.board(thread), "Join"):
        assert "barred you" in refused.text
    assert "barred you" in (await troll.press(evening.message(), "Join")).text
    assert troll.name not in (await ana.command("leaderboard")).text
    await boss.press(await boss.command("dimnjak-admin unbar", player=troll.member), "Lift the bar")
    assert troll.name in (await ana.command("leaderboard")).text

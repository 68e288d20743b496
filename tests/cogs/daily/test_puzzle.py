import json
import re

from cogs.daily.clicks import OpenDaily
from data.language.voice import Voice
from data.store.privacy.departures import note_membership, purge_overdue
from data.store.puzzle import puzzles
from engine.cards import DECK
from tests.support.club import open_club
from tests.support.daily import (
    DAY,
    HOUR,
    begin,
    cards_on,
    decoy,
    listed,
    offered_days,
    solution,
    solve,
    take,
    wrong,
)
from tests.support.league import erase
from tests.support.standings import attached, manager, pick
from tests.support.stored import file_bytes


async def test_a_puzzle_with_a_mistake_an_undo_and_a_restart(club, monkeypatch):
    await begin(club)
    ana = club.friend()
    sheet = await ana.command("dimnjak daily")
    layout, lines = cards_on(sheet.buttons), sheet.text.count("\n")
    assert sheet.ephemeral and len(layout) == 16 and "Undo" not in sheet.labels
    await take(ana, sheet, wrong(sheet.buttons))
    assert "No combination" in sheet.text
    misleading = decoy(sheet.buttons)
    await take(ana, sheet, [*misleading, first := next(card for card in layout if card not in misleading)])
    assert (cards_on(sheet.buttons), sheet.text.count("\n")) == (layout, lines)
    assert set(layout) - set(cards_on(sheet.buttons, enabled=True)) == set(misleading)

    monkeypatch.setattr(puzzles, "make_puzzle", lambda *_: DECK[:16])  # as a later release might
    await club.restart(60)
    await ana.press(sheet, first)
    assert "Clear" not in sheet.labels
    await ana.press(sheet, "Undo")
    assert cards_on(sheet.buttons, enabled=True) == layout == cards_on((await ana.command("dimnjak daily")).buttons)
    await solve(ana, sheet, seconds=23)
    assert "Solved: 6 grabs · 1:23**\n❌↩️✅✅✅✅" in sheet.text
    assert cards_on(sheet.buttons) == layout


async def test_each_database_has_its_own_puzzles(tmp_path):
    pools = []
    for folder in (tmp_path / "one", tmp_path / "other"):
        folder.mkdir()
        async with open_club(folder) as club:
            pools.append(set(cards_on((await club.friend().command("dimnjak daily")).buttons)))
    assert pools[0] != pools[1]


async def test_repeated_and_outdated_taps_count_once(club):
    await begin(club)
    ana = club.friend()
    sheet, other = await ana.command("dimnjak daily"), await ana.command("dimnjak daily")
    for four in solution(sheet.buttons)[:2]:
        for card in four:
            tap = sheet.id_of(card)
            await ana.press_stale(sheet, tap)
            await ana.press_stale(sheet, tap)
    undo = sheet.id_of("Undo")
    await ana.press_stale(sheet, undo)
    await ana.press_stale(sheet, undo)
    await ana.press(other, four[0])
    assert "Cleared: 1 of 4 · Grabs: 2" in sheet.text
    assert other.text == sheet.text


async def test_one_attempt_wherever_it_is_opened_and_listed_only_where_it_was(club):
    await begin(club)
    ana, guild = club.friend(), club.env.create_guild("Druga")
    channel = guild.create_text_channel("igra")
    ana_there, boris = type(ana)(club, guild.add_member(ana.member.user)), club.friend(guild=guild)
    in_dm = await ana.dm_command("dimnjak daily")
    await club.wait(100)
    sheet = await solve(ana, mistakes=1)
    assert await listed(ana) == ["1\\. **Ana** (you) · 5 grabs · 1:40"]
    assert await listed(boris, channel=channel) == []
    await ana.press(in_dm, cards_on(in_dm.buttons)[0])
    again = await ana_there.command("dimnjak daily", channel=channel)
    for shown in (sheet, in_dm, again):
        assert "5 grabs · 1:40" in shown.text and not cards_on(shown.buttons, enabled=True)
    assert "Results" not in in_dm.labels
    assert await listed(boris, channel=channel) == ["1\\. Ana · 5 grabs · 1:40"]


async def test_an_attempt_outlasts_midnight_until_its_date_is_over_everywhere(club):
    monday = await begin(club, hour=23)
    ana, boris = club.friend(), club.friend()
    await ana.command("dimnjak daily")
    left_open = await boris.command("dimnjak daily")
    await club.restart(2 * HOUR)
    tuesday = await solve(ana)
    assert "Tuesday" in tuesday.text and set(cards_on(tuesday.buttons)) != set(cards_on(left_open.buttons))
    days = await ana.press(tuesday, "Past days")
    assert offered_days(days)[monday].endswith("still counts")
    finished = await solve(ana, await pick(ana, days, str(monday)))
    assert "4 grabs · 2:00:00" in finished.text and "Streak: 2 days" in finished.text
    assert "Ana" in (await ana.press(finished, "Results")).text

    await club.restart(11 * HOUR)
    await boris.press(left_open, cards_on(left_open.buttons)[0])
    assert "the day is over" in left_open.text
    assert "Tuesday" in (await boris.press(left_open, "Play today's puzzle")).text


async def test_changing_the_time_zone_to_and_fro_buys_no_second_attempt(club):
    await begin(club)
    boss = manager(club)
    monday = await solve(boss, mistakes=1)
    await boss.command("dimnjak-settings", time_zone="Pacific/Kiritimati")
    early = await boss.command("dimnjak daily")
    assert "Tuesday" in early.text
    await take(boss, early, wrong(early.buttons))
    await boss.command("dimnjak-settings", time_zone="UTC")
    assert (await boss.command("dimnjak daily")).text == monday.text
    await club.restart(12 * HOUR)
    await solve(boss)
    assert await listed(boss) == ["1\\. **Gazda** (you) · 5 grabs · 12:00:00"]


async def test_only_dates_that_are_over_everywhere_can_be_practised_and_practice_counts_for_nothing(club):
    monday = await begin(club, hour=11)
    ana = club.friend()
    days = await ana.press(await solve(ana), "Past days")
    assert max(offered_days(days)) == monday - 2  # it is still Sunday in the Pacific
    for day in (monday - 1, monday, monday + 1):
        assert "out of date" in (await ana.press_stale(days, f"daily:day:{day}")).text
    assert "no longer open" in (await ana.press_stale(days, f"daily:tap:{monday}:1:0:give_up")).text
    assert club.count("puzzles") == 1

    await club.restart(DAY + HOUR)
    for mistakes in (1, 2):
        practice = await solve(ana, await ana.press_stale(days, f"daily:day:{monday}"), mistakes=mistakes)
        assert f"Solved: {4 + mistakes} grabs" in practice.text and "Share" not in practice.labels
    assert "4 grabs" in (await ana.press_stale(days, f"solvers:{monday}:0:1")).text
    await solve(ana, await ana.press_stale(days, f"daily:day:{monday - 1}"))
    assert "Streak: 2 days" in (await solve(ana)).text


async def test_giving_up_asks_first_shows_the_solution_and_is_final(club):
    await begin(club)
    ana = club.friend()
    sheet = await ana.command("dimnjak daily")
    fours = solution(sheet.buttons)
    await ana.press(sheet, "Give up")
    await ana.press(sheet, "Keep solving")
    assert len(cards_on(sheet.buttons, enabled=True)) == 16
    await ana.press(sheet, "Give up")
    await ana.press(sheet, "Yes, give up")
    assert sorted(filter(None, (sorted(re.findall(r"card_(\w+)", line)) for line in sheet.text.splitlines()))) == fours
    assert "Not solved" in (await ana.command("dimnjak daily")).text
    assert "Solved by 0 of 1" in (await ana.command("leaderboard", by="daily")).text


async def test_a_share_spoils_nothing_is_made_once_and_opens_the_puzzle(club):
    await begin(club)
    ana, boris = club.friend(), club.friend()
    sheet = await solve(ana, mistakes=1)
    post = await ana.press(sheet, "Share")
    assert (await ana.press(sheet, "Share")).ephemeral
    assert [shown.id for shown in club.public()] == [post.id]
    assert "5 grabs" in post.text and "Ana" in post.text and not re.search("card_|[♠♥♦♣]|suit|rank|run", post.text)
    assert [button["custom_id"] for button in post.buttons] == [OpenDaily().id]
    own = await boris.press(post, "Play today's puzzle")
    assert own.ephemeral and cards_on(own.buttons, enabled=True) == cards_on(sheet.buttons)


async def test_export_and_an_erasure_that_buys_no_second_attempt(club):
    await begin(club)
    ana, boris = club.friend(), club.friend()
    await solve(boris, mistakes=1)
    sheet = await solve(ana, mistakes=2, seconds=9)
    export = await ana.press_stale(await ana.command("dimnjak forget"), "forget:export")
    (entry,) = json.loads(await attached(export))["daily_puzzles"]
    assert (len(entry["grabs"]), entry["seconds"], entry["opened_in_server_ids"]) == (6, 9, [str(club.guild.id)])

    await erase(club, ana)
    content = file_bytes(club.path.parent)
    assert ana.id.to_bytes(8, "big") not in content and boris.id.to_bytes(8, "big") in content
    assert club.count("puzzle_attempts") == club.count("puzzle_entries") == 1
    assert "no longer open" in (await ana.press(sheet, "Share")).text
    assert "Practice" in (await solve(ana)).text
    assert await listed(ana) == ["1\\. Boris · 5 grabs · 0:00"]

    await club.restart(DAY)
    await club.wait(HOUR + 5)
    assert "Streak: 1 day " in (await solve(ana)).text
    assert club.count("erasures") == 1
    await club.restart(29 * DAY)
    await club.wait(HOUR + 5)
    assert club.count("erasures") == 0


async def test_a_purge_takes_the_list_and_the_attempts_of_those_who_play_nowhere_else(club):
    await begin(club)
    boss, ana = manager(club), club.friend("Ana")
    await boss.press_stale(await boss.command("dimnjak daily"), "morning:set:here")
    await solve(ana)
    await ana.dm_command("dimnjak daily")
    await note_membership(club.database, set(), club.now)
    assert await purge_overdue(club.database, club.now + 30 * DAY) == [club.guild.id]
    tables = "morning_posts", "puzzle_entries", "puzzle_attempts", "puzzlers"
    assert [club.count(table) for table in tables] == [0, 1, 1, 1]
    assert boss.id.to_bytes(8, "big") not in file_bytes(club.path.parent)
    assert "Solved" in (await ana.dm_command("dimnjak daily")).text


async def test_cyrillic_screens_have_no_latin_letter(club):
    await begin(club)
    await club.servers.change(club.guild.id, language="sr-Cyrl")
    ana = club.friend("Ана")
    sheet = await ana.command("dimnjak daily")
    words = [sheet.text, *sheet.labels]
    await solve(ana, sheet)
    for shown in (sheet, *[await ana.press(sheet, label) for label in sheet.labels]):
        words += [shown.text, *shown.labels, *offered_days(shown).values()]
    assert "Понедељак" in words[0]
    assert re.findall("[A-Za-z]+", re.sub("<.*?>", "", " ".join(words))) == []


async def test_the_puzzle_is_in_ones_own_language_and_what_is_public_in_the_servers(club):
    await begin(club)
    ana = club.friend()
    await ana.command("dimnjak me", language="sr")
    sheet = await solve(ana)
    assert "Rešeno" in sheet.text and "Dnevna" in (await ana.press(sheet, "Rezultati")).text
    assert "Solved" in (await ana.press(sheet, sheet.labels[0])).text
    public = await ana.command("leaderboard", by="daily")
    await ana.press(public, "Day before")
    assert "Nobody" in public.text


async def test_a_share_of_yesterdays_puzzle_carries_yesterdays_streak(club):
    await begin(club)
    ana, sheets = club.friend(), []
    for _ in range(3):
        await club.restart(DAY)
        sheets.append(await solve(ana))
    await ana.press_stale(sheets[-1], sheets[1].id_of("Share"))
    assert Voice("en")("daily.streak", n=2, best=2) in club.public()[-1].text

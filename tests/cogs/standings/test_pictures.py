"""What the pictures say is read from their alt texts, which are made from the same placings."""

import re

import pytest

from cogs.common.sharing import REPEAT_SECONDS, SHARES_A_MINUTE
from cogs.league.result_picture import PICTURES_A_MINUTE
from cogs.transport.parts import PICTURE
from data.store.league.seasons import close_season
from engine.results import Participant
from engine.table.outcome import places
from tests.support.evening import Evening
from tests.support.history import COMPUTER, ERASED, person
from tests.support.solo import game_of, play_out
from tests.support.standings import attached, played


def described(shown):
    (gallery,) = [part for part in shown.parts if part["type"] == PICTURE]
    return gallery["items"][0]["description"]


async def picture_of(friend, match_id, levels="..", channel=None):
    return await friend.press_stale(
        await friend.command("dimnjak rules", channel=channel), f"picture:{match_id}:{levels}:en"
    )


async def test_a_real_game_uploads_nothing_until_its_picture_is_asked_for_and_shared(club):
    ana, boris = await club.seat(2)
    await club.play_until("result", [ana, boris])
    result, table = club.board(), club.table()
    assert not [shown for shown in club.public() + ana.dms if shown.attachments]
    await club.restart()
    own = await boris.press(result, "Picture")
    assert own.ephemeral
    points = table.match.points
    rows = zip((ana, boris), places(table.seats, points), points, table.phase.earned.ratings, strict=True)
    for friend, place, own_points, rating in rows:
        assert f"{place}. {friend.name}, {own_points}, {rating.after}?" in described(own)
    shared = await boris.press(own, "Share")
    assert (shared.ephemeral, shared.text, shared.labels) == (False, "-# Shared by Boris", [])
    assert (await attached(own)).startswith(b"\x89PNG")
    assert await attached(shared) == await attached(own)


@pytest.mark.parametrize(("where", "remark"), [("dm", "Forward this"), ("server", "Shared by Ana")])
async def test_a_solo_game_names_the_computer_and_its_level_and_can_be_shared(club, where, remark):
    ana = club.friend()
    game = await (
        ana.dm_command("dimnjak new") if where == "dm" else ana.press_stale(await ana.command("dimnjak rules"), "solo")
    )
    computer = game_of(club, ana).seats[1].name
    await play_out(ana, game)
    own = await ana.press(game, "Picture")
    assert re.search(rf"\d\. {computer}, \d+, easy bot(;|$)", described(own))
    shared = await ana.press(own, "Share")
    assert (shared.ephemeral, shared.channel_id, remark in shared.text) == (False, game.channel_id, True)
    assert described(shared) == described(own)


async def test_ties_forfeits_and_erased_players(club):
    ana = club.friend()
    await played(club, "m", [person(1), ERASED, ana, COMPUTER], places=(4, 1, 1, 3), forfeited={0})
    words = described(await picture_of(ana, "m", "...h"))
    places = [place.split(", ") for place in words.partition(": ")[2].split("; ")]
    assert words.startswith("A tie")
    assert [[name, *notes] for name, _, *notes in places] == [
        ["1. Former player"],
        ["1. Ana"],
        ["3. Robot", "hard bot"],
        ["4. Igrač-1-Љ", "forfeit"],
    ]


async def test_a_result_opens_only_in_its_channel_or_for_its_players(club):
    ana, boris, elsewhere = club.friend(), club.friend(), club.guild.create_text_channel("drugi")
    await played(club, "m", [ana, person(1)], places=(1, 2))
    assert "no such result" in (await picture_of(boris, "m", channel=elsewhere)).text
    assert "no such result" in (await picture_of(boris, "unknown")).text
    assert "Ana wins!" in described(await picture_of(boris, "m"))
    assert "Ana wins!" in described(await picture_of(ana, "m", channel=elsewhere))


async def test_a_channel_is_shown_a_result_once_whoever_shares_it(club):
    ana, boris = club.friend(), club.friend()
    await played(club, "m", [ana, boris])
    hers, his = await picture_of(ana, "m"), await picture_of(boris, "m")
    await ana.press(hers, "Share")
    refusal = await boris.press(his, "Share")
    assert (refusal.ephemeral, "was shared here" in refusal.text) == (True, True)
    await club.wait(REPEAT_SECONDS)
    await boris.press(his, "Share")
    assert [shown.text for shown in club.public()] == ["-# Shared by Ana", "-# Shared by Boris"]


async def test_one_person_can_neither_flood_a_channel_nor_keep_the_bot_drawing(club):
    ana = club.friend("@everyone")
    rules, answers = await ana.command("dimnjak rules"), []
    for number in range(PICTURES_A_MINUTE + 1):
        await played(club, f"m{number}", [ana, person(1)])
        answers.append(await ana.press_stale(rules, f"picture:m{number}:..:en:share"))
    assert len(club.public()) == SHARES_A_MINUTE
    assert "@everyone" not in answers[0].text
    assert f"share {SHARES_A_MINUTE} times" in answers[SHARES_A_MINUTE].text
    assert f"only {PICTURES_A_MINUTE} times" in answers[-1].text


async def test_a_share_that_discord_refused_can_be_tried_again(club):
    ana = club.friend()
    await played(club, "m", [ana, person(1)])
    own = await picture_of(ana, "m")
    club.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=2)
    await ana.member.click(own, custom_id=own.id_of("Share"))
    assert not club.public()
    assert not (await ana.press(own, "Share")).ephemeral


async def test_only_a_private_leaderboard_can_be_shared(club):
    ana, boris = club.friend(), club.friend()
    await played(club, "m", [ana, boris], places=(1, 2))
    public = await ana.command("leaderboard")
    await ana.choose(public, "wins", "standings:by:rating:season")
    his = await boris.choose(public, "all", "standings:period:wins:season")
    await boris.choose(his, "rating", "standings:by:wins:all")
    shared = await boris.press(his, "Share")
    assert described(shared) == "Rating · All time: Ana, 1522?; Boris, 1478?"
    assert not shared.ephemeral
    assert "Share" not in public.labels + shared.labels


async def test_provisional_players_stand_apart_without_a_rank(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    await played(club, "first", [ceca, person(1)], places=(1, 2))
    assert "Not ranked yet" in (await ceca.command("dimnjak stats")).text
    for number in range(5):
        await played(club, f"m{number}", [ana, boris], places=(1, 2))
    shown = await ceca.command("leaderboard")
    settled, apart = shown.text.split("**Not ranked yet**\n")
    assert "2\\. Boris · **14" in settled
    assert apart.startswith("• **Ceca** (you) · **1522?**")
    assert "; Ceca, 1522?, +22; " in described(shown)
    assert "Not ranked yet" in (await ceca.command("dimnjak stats")).text
    assert "Rank 2 of 4 · Season 1" in described(await boris.command("dimnjak stats"))
    assert "2\\. **Ceca** (you)" in (await ceca.command("leaderboard", by="wins")).text


async def test_stats_fall_back_on_the_rank_of_all_time_and_link_the_avatar(club):
    ana = club.friend()
    for number in range(5):
        await played(club, f"m{number}", [ana, Participant(7, "B")], places=(2, 1))
    await close_season(club.database, club.guild.id, 1, club.now)
    shown = await ana.command("dimnjak stats")
    assert "Rank 2 of 2 · All time" in shown.text
    (section,) = [part for part in shown.parts if "accessory" in part]
    assert "/avatars/" in section["accessory"]["media"]["url"]


@pytest.mark.parametrize("may_attach", [True, False])
async def test_a_tournament_ends_with_a_picture_that_follows_an_erasure(club, may_attach):
    evening = Evening(club)
    await evening.start_final(4)
    if not may_attach:
        club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=403, code=50013)
    await evening.play_round()
    await club.wait(5)
    ending = evening.message()
    champion = evening.champions()[0]
    if not may_attach:
        assert ending.attachments == []
        return
    assert f"1. {champion.name}, " in described(ending)
    before = await attached(ending)
    await champion.press_stale(await champion.command("dimnjak forget"), "forget:erase")
    assert champion.name not in described(ending)
    assert await attached(ending) != before

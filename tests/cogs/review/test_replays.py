import discord
import pytest
from simcord.components import walk_components

from cogs.common.markup import CardFaces
from cogs.review.stepper import stepper_screen
from data.language.voice import Voice
from data.store.games.archive import find_deal
from engine.cards import DECK
from engine.record import read_record, replay
from engine.results import Participant
from tests.support.history import finished_deal, person
from tests.support.review import archived, opened_file, stepper
from tests.support.standings import attached, played


async def test_review_steps_through_the_deal_just_played(club):
    ana, boris = await club.seat(2)
    assert "No deal has been finished" in (await ana.command("dimnjak replay")).text
    running = f"{club.table().match_id}-1"
    assert "no such finished deal" in (await ana.command("dimnjak replay", game=running)).text
    await club.play_until("result", [ana, boris])

    viewer = club.friend()
    shown = await stepper(viewer, await viewer.press(club.board(), "Review"))
    record = read_record(await attached(shown))
    deals = list(replay(record))
    assert (shown.ephemeral, record.players, deals[-1]) == (True, ("Ana", "Boris"), club.table().deal)
    for deal in deals[:4]:
        assert all(club.bot.delivery._faces(cards) in shown.text for cards in (*deal.hands, deal.centre))
        await viewer.press(shown, "Next")
    await viewer.press(shown, "End")
    assert f"Move {len(deals) - 1} of {len(deals) - 1}" in shown.text
    assert shown.labels == ["Start", "Back", "Back to the report"]
    assert read_record(await attached(shown)) == record


async def test_missed_chances_and_the_other_deals_are_a_tap_away(club):
    ana = club.friend()
    await played(club, "m", [ana, person(1)], seeds=(0, 1))
    shown = await ana.command("dimnjak replay")
    assert "Deal 2" in shown.text
    await ana.choose(shown, "1", "review:m:2:deal")
    await stepper(ana, shown)
    assert read_record(await attached(shown)).deck == finished_deal(2, 0).deck
    assert "Missed chances: " in shown.text
    await ana.press(shown, "Next missed chance")
    assert "misses the swap of" in shown.text


async def test_a_deal_is_found_by_autocomplete_its_file_name_or_a_players_name(club):
    ana = club.friend()
    await played(club, "old-1", [ana, Participant(5, "Đorđe")])
    await played(club, "new-1", [ana, person(1)])
    offered = await ana.member.autocomplete(club.channel, "dimnjak replay", "game", "")
    assert [choice["value"] for choice in offered] == ["new-1-1", "old-1-1"]
    for typed in ("old-1-1", "dimnjak-old-1-1.json", "ĐORĐE", offered[1]["name"]):
        assert await opened_file(ana, typed) == "dimnjak-old-1-1.json"
    assert "no such finished deal" in (await ana.command("dimnjak replay", game="@everyone")).text


async def test_only_those_who_can_see_the_channel_get_its_deals(club):
    ana, boris = club.friend(), club.friend()
    overwrites = {
        club.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        ana.member: discord.PermissionOverwrite(view_channel=True),
    }
    await played(club, "m", [ana, person(1)], channel=club.guild.create_text_channel("tajna", overwrites=overwrites))
    assert "accuracy" in (await ana.command("dimnjak replay", game="m-1")).text
    assert "no such finished deal" in (await boris.command("dimnjak replay", game="m-1")).text
    assert await boris.member.autocomplete(club.channel, "dimnjak replay", "game", "") == []
    assert "no such finished deal" in (await boris.dm_command("dimnjak replay", game="m-1")).text


async def test_the_dm_finds_a_persons_own_games_from_servers_and_nobody_elses(club):
    ana, boris = club.friend(), club.friend()
    await archived(club, "solo", [ana, Participant(None, "Iskra", True)], finished_deal(2, 0), private=True)
    assert "**Ana** · accuracy" in (await ana.dm_command("dimnjak replay")).text
    assert "**Ana** · accuracy" in (await ana.dm_command("dimnjak replay", game="iskra")).text
    assert "No deal has been finished" in (await boris.dm_command("dimnjak replay")).text


@pytest.mark.parametrize(
    ("kind", "opens"), [(discord.ChannelType.public_thread, True), (discord.ChannelType.private_thread, False)]
)
async def test_a_private_threads_deals_do_not_open_outside_it(club, kind, opens):
    ana = club.friend()
    thread = await club.env.bot.get_channel(club.channel.id).create_thread(name="tema", type=kind)
    await played(club, "m", [person(2), person(1)], channel=thread)
    assert ("Choose a player" in (await ana.command("dimnjak replay", game="m-1")).text) == opens


@pytest.mark.parametrize("seed", range(6))
async def test_every_step_of_a_full_table_with_long_names_fits_a_message(club, seed):
    await played(club, "m", [Participant(number + 1, "*" * 32) for number in range(11)], seeds=(seed,))
    found, faces = await find_deal(club.database, "m", 1), CardFaces(dict.fromkeys(DECK, 10**19))
    for position in range(len(found.record.actions) + 1):
        parts = list(walk_components(stepper_screen(Voice("sr"), faces, found, position).parts))
        assert sum(len(part.get("content", "")) + len(part.get("label", "")) for part in parts) <= 4000


async def test_a_typed_name_opens_that_players_deal_and_nobody_elses(club):
    ana = club.friend()
    await played(club, "hers", [ana, Participant(5, "Ljubinka Zaboravljena")])
    await played(club, "other", [Participant(6, "Jovana"), Participant(7, "Anastasija"), Participant(8, "marko-99")])
    for typed, deal in {"Ana": "hers", "ljubinka zaboravljena": "hers", "marko-99": "other", "Anas": "other"}.items():
        assert await opened_file(ana, typed) == f"dimnjak-{deal}-1.json"
    assert "no such finished deal" in (await ana.command("dimnjak replay", game="1")).text

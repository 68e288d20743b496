"""What keeps the fullest screens readable on a phone."""

import discord
import pytest

from cogs.account.me import SetSwitch
from cogs.transport.parts import Style
from data.language.voice import Voice
from tests.support import strategy
from tests.support.decks import ELEVEN, THREE_WITH_A_RUN
from tests.support.evening import Evening
from tests.support.scenes import JACKS, pings


def lit(shown):
    return [strategy.card_of(button) for button in shown.buttons if button["style"] == Style.PRIMARY]


async def test_a_table_of_eleven_names_only_those_who_matter(club):
    ana, *_, kosta = friends = await club.seat(11, deck=ELEVEN, odzacar="limited")
    assert "Kosta" not in ana.panel().text
    await kosta.move("odzacar")
    assert "Ana, Boris, Ceca and 8 more" in club.board().text
    await ana.move("sulundar")
    await club.play_until("result", friends)
    assert "<:card_" not in club.board().text.partition("🥇")[2]


async def test_an_odzacar_reminds_its_holder_of_a_combination(club):
    ana, _, ceca = await club.seat(3, deck=THREE_WITH_A_RUN, odzacar="limited")
    await ana.move("odzacar")
    assert "Press **Sulundar**" in ceca.panel().text
    assert "Press **Sulundar**" not in ana.panel().text


async def test_a_wide_name_is_cut_shorter_in_the_race(club):
    names = {"W" * 32: "W" * 6 + "…", "田" * 10: "田" * 4 + "…", "Miroslavka": "Miroslavka"}
    friends = await club.seat(3, friends=[club.friend(name) for name in names])
    await club.play_until("race", friends)
    for shown in names.values():
        assert f"**{shown}** " in club.board().text


async def test_picks_are_lit_on_their_owners_panel_alone(club):
    ana, boris = friends = await club.seat(2)
    await club.play_until("race", friends)
    card = club.pool()[0]
    await ana.press(ana.panel(), card)
    assert (lit(ana.panel()), lit(boris.panel()), lit(club.board())) == ([card], [], [])


async def test_a_large_tournament_links_a_few_tables_and_counts_the_rest(club):
    evening = Evening(club)
    await evening.start(32, names="Igrač {}".format)
    assert evening.message().text.count("<#") == 6
    assert "and 2 more" in evening.message().text


@pytest.mark.parametrize(("language", "in_words"), [("en", False), ("sr", False), ("sr-Cyrl", True)])
async def test_the_fullest_screens_stay_within_discords_limits(club, language, in_words):
    """simcord refuses a message with too many components or too long a label, and the fixture counts the text."""
    await club.servers.change(club.guild.id, language=language)
    role = club.guild.create_role("Red", permissions=discord.Permissions(manage_messages=True))
    boss, *friends = [club.friend(f"{number:02}{'*_' * 15}", roles=[role]) for number in range(12)]
    host, say = friends[0], Voice(language)
    await host.press_stale(await host.command("dimnjak me"), SetSwitch("cards_as_words", int(in_words)).id)
    await host.command("dimnjak new", deals="2", ace="low")
    for friend in friends[1:]:
        await friend.command("dimnjak join")
    await club.start(host, deck=ELEVEN, by="commands")
    for friend in friends[2:]:
        await friend.command("dimnjak hand")
        await boss.command("dimnjak remove", player=friend.member)
    await boss.command("dimnjak join")
    await host.command("dimnjak stop")
    assert club.board().text.count("🛡️") == host.panel().text.count("🛡️") == 9
    await club.restart(downtime=3600)
    await club.wait(1)
    assert "⏸️" in club.board().text
    for friend in friends[:2]:
        await friend.command("dimnjak hand")
    await host.command("sulundar")
    await club.play_until("race", friends[:2])
    await host.pick(club.pool()[:4])
    await club.wait(31)
    assert say("result.deal_over") in club.board().text
    await friends[1].press(await friends[1].command("dimnjak leave"), say("button.resign"))
    assert say("closed.put_out") in club.board().text


@pytest.mark.parametrize("language", ["en", "sr"])
async def test_a_rated_result_of_eleven_and_its_rematch_stay_within_discords_limits(club, language):
    await club.servers.change(club.guild.id, language=language)
    friends = [club.friend(f"{number:02}{'*_' * 15}") for number in range(11)]
    await club.seat(11, deck=ELEVEN, by="commands", friends=friends, turn_time="1h")
    await friends[0].command("sulundar")
    for friend in friends:
        await friend.press(club.board(), Voice(language)("button.alone"))
    await friends[0].grab_alone(JACKS)
    await club.wait(31)
    assert (club.table().stage, club.count("rating_changes")) == ("result", 11)
    assert all(f"**{number:02}" in club.board().text for number in range(11))
    await friends[0].command("dimnjak join")
    assert club.board().text.count("\u00a00") == 10  # in the tally
    assert len(pings(club)[-1]) == 10

"""What keeps the fullest screens readable on a phone."""

from cogs.transport.parts import Style
from tests.support import strategy
from tests.support.decks import ELEVEN, THREE_WITH_A_RUN
from tests.support.evening import Evening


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
    assert "> and 2 more" in evening.message().text

import pytest

from cogs.common.clicks import Learn
from cogs.league.clicks import ChooseMeasure, ChoosePeriod, TurnPage
from cogs.table.clicks import CardTap, GrabPicks, MakeMove, PoolTap, Press, Rematch
from cogs.transport.clicks import decode
from tests.support.decks import THREE


@pytest.mark.parametrize(
    ("click", "custom_id"),
    [
        (CardTap("ab", "3s", "10H"), "t:ab:card:3s:10H"),
        (PoolTap("ab", "1.2", 0, "JS"), "t:ab:pool:1.2:0:JS"),
        (GrabPicks("ab", "1.2", "panel"), "t:ab:pool:1.2:panel"),
        (MakeMove("ab", "swap", "3", ("KC", "4C")), "t:ab:swap:3:KC-4C"),
        (MakeMove("ab", "dalje", "3"), "t:ab:dalje:3"),
        (Press("ab", "hand"), "t:ab:hand"),
        (Rematch("ab"), "t:ab:rematch"),
        (Learn("en", 3, (), ("2H",), "card", ("KC",)), "learn:en:3::2H:card:KC"),
        (TurnPage("wins", 2, 1), "standings:page:wins:2:1"),
        (ChooseMeasure("wins", "all"), "standings:by:wins:all"),
        (ChoosePeriod("wins", "all", 3), "standings:period:wins:all:3"),
    ],
)
def test_a_click_is_decoded_as_it_was_declared(click, custom_id):
    assert click.id == custom_id
    assert decode(type(click), custom_id.split(":")) == click


async def test_an_id_of_another_program_is_left_alone(club):
    ana = club.friend()
    await ana.command("dimnjak new")
    with pytest.raises(AssertionError, match="acknowledged"):
        await ana.press_stale(club.board(), "poll:vote:1")


@pytest.mark.parametrize("rest", ["swap:1:KC:4C", "remont:1:4C:8D", "give:0:KC", "no_such_verb", "claim", "card"])
async def test_an_id_that_is_no_longer_in_use_gets_the_current_screen(club, rest):
    ana, *_ = await club.seat(3, deck=THREE)
    await ana.press(ana.panel(), "Refresh")  # Any first press is noted, even one that is refused.
    before = club.table()
    answer = await ana.press_stale(ana.panel(), f"t:{before.id}:{rest}")
    assert (answer.id, "out of date" in answer.text, "Your turn" in answer.text) == (ana.panel().id, True, True)
    assert "out of date" in (await ana.press_stale(club.board(), f"t:{before.id}:{rest}")).text
    assert club.table() is before

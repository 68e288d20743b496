"""The browser preview's set-up and pacing. Its pages need a dependency group that the tests go without."""

import asyncio

from engine.options import CLOCK_OFF
from tests.preview import LivePreview, furnish


class Pages:
    """Stands in for simcord's preview."""

    refreshes = 0

    async def refresh(self):
        self.refreshes += 1

    async def _action(self, click):
        return await click()


async def test_a_table_has_no_clock_and_its_hands_are_in_the_channel(club):
    friends = await furnish(club)
    assert "Play now" in club.public()[0].labels
    await club.seat(2, friends=friends[:2])
    assert club.table().options.turn_seconds == CLOCK_OFF
    assert (await friends[1].press(club.board(), "My cards")).ephemeral
    assert not friends[1].dms


async def test_time_passes_between_clicks_and_only_a_change_refreshes(club):
    ana, *_ = await furnish(club)
    pages, began_at = Pages(), club.now
    live = LivePreview(club, pages)
    await live.pass_time(1)
    assert (club.now - began_at, pages.refreshes) == (1, 0)
    await asyncio.gather(live.pass_time(1), pages._action(lambda: ana.command("dimnjak new")))
    assert pages.refreshes == 1
    await live.pass_time(1)
    assert pages.refreshes == 1
    await live.pass_time(club.table().clock.deadline - club.now + 1)  # The lobby lapses.
    assert pages.refreshes == 2

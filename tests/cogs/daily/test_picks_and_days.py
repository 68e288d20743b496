"""Quick taps, and an attempt that is taken up again elsewhere."""

from tests.support import daily

HOUR = 3600


async def test_two_quick_taps_in_the_puzzle_pick_two_cards(club):
    await daily.begin(club)
    ana = club.friend()
    sheet = await ana.command("dimnjak daily")
    for custom_id in [sheet.id_of(card) for card in daily.cards_on(sheet.buttons)[:2]]:
        await ana.press_stale(sheet, custom_id)
    assert sum(b["style"] == 1 for b in sheet.buttons if daily.cards_on([b])) == 2


async def test_an_attempt_opened_from_past_days_is_listed_there(club):
    monday = await daily.begin(club, hour=23)
    ana = club.friend()
    await ana.dm_command("dimnjak daily")
    await club.wait(2 * HOUR)
    days = await ana.press(await daily.solve(ana), "Past days")
    sheet = await daily.solve(ana, await ana.choose(days, str(monday)))
    results = await ana.press(sheet, "Results")
    assert "Ana" in results.text, results.text


async def test_one_tap_on_a_sheet_without_picks_is_no_grab(club):
    await daily.begin(club)
    ana = club.friend()
    first, second = await ana.dm_command("dimnjak daily"), await ana.command("dimnjak daily")
    *three, last = daily.wrong(first.buttons)
    await daily.take(ana, first, three)
    assert not any(b["style"] == 1 for b in second.buttons if daily.cards_on([b]))
    await ana.press(second, last)
    assert sum(b["style"] == 1 for b in second.buttons if daily.cards_on([b])) == 1, second.text

"""Someone who plays by DM stays there for Grabac."""

from tests.support import strategy


async def test_one_race_between_a_panel_and_the_channel(club):
    ana, boris = friends = await club.seat(2, deals="2")
    assert "see your DMs" in club.board().text
    await club.play_until("call", friends)
    assert "see your DMs" not in club.board().text
    panel = ana.dms[-1]
    await ana.press(panel, "Ready")
    assert "Ready" not in panel.labels and "Go to Grabac" not in [button["label"] for button in panel.buttons]
    await boris.press(club.board(), "Ready")
    assert not strategy.pool_of(panel.buttons)  # face down
    await club.wait(4)
    pool = club.pool()
    assert strategy.pool_of(panel.buttons) == pool

    cards = strategy.next_grab(pool)
    await ana.press(panel, cards[0])
    assert f"✋ <:card_{cards[0]}:" in club.board().text
    for card in cards[1:]:
        await ana.press(panel, card)
    await ana.press(panel, "Grab")
    assert set(club.pool()).isdisjoint(cards)
    await club.play_until("break", friends)
    assert not strategy.pool_of(panel.buttons)
    for friend in friends:
        assert "Next deal" in friend.dms[-1].text and "Grabac" not in str(friend.dms[-1].buttons)


async def test_a_late_ready_opens_the_race(club):
    ana, boris = friends = await club.seat(2)
    await club.play_until("call", friends)
    panel = ana.dms[-1]
    ready = panel.id_of("Ready")
    await boris.press(club.board(), "Ready")
    await club.wait(35)
    await ana.press_stale(panel, ready)
    assert strategy.pool_of(panel.buttons) == club.pool() != []


async def test_a_pool_too_large_for_the_panel_leads_to_the_channel(club):
    friends = await club.seat(7)
    await club.play_until("call", friends)
    panel = friends[0].dms[-1]
    assert "Go to Grabac" in panel.labels
    await friends[0].press(panel, "Ready")
    assert 0 not in club.table().awaited

import asyncio
from contextlib import contextmanager

import pytest

from cogs.transport.budget import Budget, Urgency
from cogs.transport.clock import SteadyClock
from cogs.transport.load import Load
from engine.live.background import Background
from engine.live.clock import SteppedClock
from tests.support.decks import ALL_RANKS, THREE
from tests.support.scenes import TWOS


@contextmanager
def at_the_limit(club):
    """No request goes under the global limit meanwhile. Yields a function that lists those sent since."""
    budget, sent = club.bot.transport.budget, len(club.env.http_requests)
    budget._refill()
    budget.per_second, budget.burst, budget._credit = 0.001, 1, 0
    yield lambda: [request.path for request in club.env.http_requests[sent:] if request.path.startswith("/channels")]
    budget.per_second = budget.burst = budget._credit = 1000
    budget._serve()


async def test_the_most_urgent_request_goes_first():
    budget, served = Budget(SteadyClock(), per_second=1000, burst=1), []
    budget._credit = -20
    tickets = [budget.reserve(urgency).come for urgency in (Urgency.BACKGROUND, Urgency.NORMAL, Urgency.MUST_ACT)]
    for number, ticket in enumerate(tickets):
        ticket.add_done_callback(lambda _, number=number: served.append(number))
    await asyncio.gather(*tickets)
    assert served == [2, 1, 0]


async def test_a_new_process_has_no_burst_to_add_to_that_of_one_that_was_just_killed():
    clock = SteppedClock()
    budget = Budget(clock)
    tickets = [budget.reserve(Urgency.MUST_ACT).come for _ in range(50)]
    while clock.now() < 0.5:
        await clock.step(Background())
    assert sum(ticket.done() for ticket in tickets) <= 25


async def test_at_the_limit_answers_go_first_then_whoever_must_act_and_outdated_edits_are_dropped(club):
    ana, boris, ceca = await club.seat(3, deck=THREE, turn_time="1h")
    await club.wait(20 * 60)  # every token has run out
    with at_the_limit(club) as limited:
        for friend in ana, boris:
            await friend.press_stale(friend.panel(), f"t:{club.table().id}:dalje:{club.table().clock.wait}")
        assert "says Dalje" in boris.panel().text
    await club.wait(0)
    assert str(ceca.panel().id) in limited()[0]
    assert sum(str(club.board().id) in path for path in limited()) == 1
    assert "Boris says Dalje" in club.board().text


async def test_at_the_limit_a_dm_that_is_not_its_owners_newest_panel_goes_last(club):
    ana, boris, ceca = await club.seat(3, deck=THREE, by="commands")
    await boris.command("dimnjak hand")
    with at_the_limit(club) as limited:
        await ana.command("dalje")
        assert "Your turn" in club.messages(club.channel.id, boris)[-1].text
        assert "Your turn" not in boris.dms[-1].text
        await boris.command("dalje")
    await club.wait(0)
    assert str(ceca.dms[-1].id) in limited()[0]
    assert "Your turn" not in ana.dms[-1].text


async def test_after_an_outage_clocks_run_at_once_and_those_who_play_are_served_first(club):
    channels = [club.guild.create_text_channel(f"sto-{number}") for number in range(3)]
    tables = [await club.seat(2, channel=channel, turn_time="1h") for channel in channels]
    await club.restart(20 * 60)
    with at_the_limit(club) as limited:
        await club.wait(0.2)
        assert not any(live.is_resting for live in club.bot.tables.by_id.values())
        turn = club.table(channels[0]).deal.turn
        await tables[0][turn].move("dalje", channel=channels[0])
    await club.wait(0)
    assert str(tables[0][1 - turn].dms[-1].id) in limited()[0]


async def test_a_strained_bot_updates_only_the_board_and_whoever_must_act(club):
    ana, boris, ceca = friends = await club.seat(3, deck=THREE)
    for friend in friends:
        await friend.press(friend.panel(), "Refresh")
    club.bot.transport.load.is_strained = True
    await ana.move("dalje")
    assert ["Ana says Dalje" in shown.text for shown in (club.board(), boris.panel(), ceca.panel())] == [1, 1, 0]
    club.bot.transport.load.is_strained = False
    await boris.move("dalje")
    assert "Boris says Dalje" in ana.panel().text


async def test_a_strained_bot_shows_grabs_on_the_panels_that_are_raced_on(club):
    ana, boris, ceca = friends = await club.seat(3, deck=ALL_RANKS)
    while club.table().stage == "play":
        await ana.move("sulundar")
    await ceca.press(ceca.panel(), "Refresh")
    await club.play_until("race", friends, by="commands")
    club.bot.transport.load.is_strained = True
    before = [friend.dms[-1].text for friend in (ana, ceca)]
    await boris.grab(TWOS, by="commands")
    assert ana.dms[-1].text == before[0]  # Her press only brought Grabac on.
    assert ceca.dms[-1].text != before[1]


async def test_a_full_bot_refuses_new_games_and_plays_on(club):
    friends, other = await club.seat(2), club.guild.create_text_channel("drugi")
    club.bot.transport.load.is_full = True
    ceca = club.friend()
    for answer in (
        await ceca.command("dimnjak new"),
        await ceca.command("dimnjak new", channel=other),
        await ceca.dm_command("dimnjak new"),
    ):
        assert answer.ephemeral and "too busy" in answer.text
    await club.play_until("result", friends)
    assert "too busy" in (await friends[0].press(club.board(), "Rematch")).text
    assert (club.count("live_tables"), club.table().stage) == (1, "result")


@pytest.mark.parametrize(
    ("tick", "cpu", "tables", "expected"),
    [
        (0.1, 0.08, 1000, (False, False)),
        (0.1, 0.093, 1000, (True, False)),
        (0.1, 0.098, 1000, (True, True)),
        (0.2, 0.05, 1000, (True, True)),  # the host grants only part of a core
        (0.2, 0.2, 20, (False, False)),
    ],
)
def test_load(tick, cpu, tables, expected):
    load = Load()
    for _ in range(300):
        load.note(tick, cpu, tables)
    assert (load.is_strained, load.is_full) == expected


def test_strain_ends_only_when_the_core_has_room_for_what_was_skipped():
    load, strained = Load(), []
    for cpu in 0.095, 0.07, 0.06:
        for _ in range(300):
            load.note(0.1, cpu, 1000)
        strained.append(load.is_strained)
    assert strained == [True, True, False]


def test_one_long_pause_is_no_overload():
    load = Load()
    load.note(1.0, 1.0, 1000)
    assert not load.is_full

"""A game night that runs itself: who is told what, and what its message shows."""

import pytest

from cogs.tournament.pings import NONCE_SECONDS
from engine.options import DAY
from engine.tournament.state import FINAL_TABLE
from tests.support.evening import Evening
from tests.support.gathering import bar
from tests.support.standings import manager
from tests.support.weeks import four_weeks


@pytest.fixture
def evening(club):
    return Evening(club)


def pinged(club, words):
    """Everyone whom a post with these words has notified, as often as it has."""
    posts = [request.json for request in club.env.http_requests if request.method == "POST"]
    pings = [body for body in posts if type(body) is dict and words in body.get("content", "")]
    return sorted(int(user_id) for body in pings for user_id in body["allowed_mentions"]["users"])


def ids(*friends):
    return sorted(friend.id for friend in friends)


async def test_the_channels_list_is_told_of_each_sign_up_whatever_its_cooldown(club, evening):
    boss, ana, barred = evening.organiser, club.friend(), club.friend()
    await evening.sign_up(0)
    for friend in boss, ana, barred:
        assert "each tournament" in (await friend.press(evening.message(), "Notify me")).text
    await bar(manager(club), barred)
    await boss.press(await evening.press(boss, "organise"), "Cancel the tournament")
    await boss.command("dimnjak new")
    await evening.sign_up(0, starts="in 2 days")
    assert pinged(club, "open for sign-up") == ids(ana)
    answer = await ana.press(evening.pings()[-1], "Join")
    assert (answer.ephemeral, "10 min before" in answer.text) == (True, True)
    assert "1 player" in evening.message().text


async def test_check_in_pings_once_shows_who_is_here_and_is_tidied_away(club, evening):
    await evening.sign_up(3, starts="in 1 hour")
    ana, boris, ceca = evening.friends
    await club.wait(50 * 60 + 1)
    assert club.public()[-2].id == evening.message().id
    assert "You are in" in (await ana.press(evening.ping(), "I'm here")).text
    await club.restart(downtime=NONCE_SECONDS / 2)
    await club.wait(1)
    await boris.press(evening.message(), "I'm here")
    assert all(words in evening.message().text for words in ("Here: 2 of 3", f"Not here yet: {ceca.name}"))
    await club.wait(10 * 60)
    assert (pinged(club, "tournament is about to start"), evening.pings()) == (ids(ana, boris, ceca), [])
    assert pinged(club, "your table is here") == ids(ana, boris)
    assert "Press **Join**" in (await ceca.press(evening.message(), "My table")).text


@pytest.mark.parametrize(("downtime", "is_tried_again"), [(5, True), (NONCE_SECONDS, False)])
async def test_a_ping_in_doubt_after_a_crash_is_repeated_only_while_its_nonce_holds(
    club, evening, downtime, is_tried_again
):
    await evening.sign_up(2, starts="in 20 min")
    save, notes = "UPDATE live_tournaments SET messages = ?", "SELECT CAST(messages AS TEXT) FROM live_tournaments"
    await club.wait(10 * 60 + 1)
    ((stored,),) = await club.database.read(notes)
    unnoted = stored.replace('"post_until":0', f'"post_until":{club.now + NONCE_SECONDS - 1}').split(',"place":')
    await club.database.write(save, ((',"place":'.join(unnoted[:-1]) + "}]}").encode(),))
    await club.restart(downtime=downtime)
    await club.wait(1)
    posts = [request.json for request in club.env.http_requests if request.method == "POST"]
    nonces = [body["nonce"] for body in posts if "about to start" in body.get("content", "")]
    assert nonces == nonces[:1] * (1 + is_tried_again)


async def test_an_organiser_moves_the_start_and_the_entrants_are_told(club, evening):
    await evening.sign_up(2, starts="in 1 hour", weekly=True)
    boss, (ana, boris), first = evening.organiser, evening.friends, evening.state.starts_at
    await evening.press(boss, "join")
    menu = await evening.press(boss, "organise")
    later = menu.id_of("15 min later")
    for _ in range(2):
        await boss.press_stale(menu, later)
    assert (evening.state.starts_at, pinged(club, "has been moved")) == (round(first) + 900, ids(ana, boris))
    assert "Gazda has moved the start" in evening.message().text
    assert "Manage Events" in (await ana.press_stale(evening.message(), later)).text
    assert "Manage Events" in (await ana.command("dimnjak tournament", starts="in 1 day")).text
    await boss.press(await boss.command("dimnjak tournament", starts="in 1 day"), "Move it")
    assert f"<t:{round(club.now + DAY)}:F>" in evening.ping().text
    assert "off the list" in (await ana.press(evening.ping(), "Leave")).text
    await club.wait(DAY + 1)
    assert "fewer than two were here" in evening.message().text
    await club.wait(121)
    assert evening.state.starts_at == first + 7 * DAY


@pytest.mark.parametrize("downtime", [8 * 3600, 4 * DAY])
async def test_a_start_that_the_bot_has_missed_lapses_and_the_series_goes_on(club, evening, downtime):
    await evening.sign_up(4, starts="in 11 min", weekly=True)
    first = evening.state.starts_at
    await club.restart(downtime=downtime)
    await club.wait(1)
    assert "I was offline" in evening.message().text
    await club.wait(121)
    assert (evening.state.starts_at, "Join" in evening.message().labels) == (first + 7 * DAY, True)
    assert (pinged(club, "<@"), club.count("live_tables")) == ([], 0)


async def test_a_move_sent_in_the_main_channel_is_made_and_the_message_shows_the_score(club, evening):
    await evening.start(2)
    thread = evening.thread(1)
    table = club.table(thread)
    mover = next(friend for friend in evening.friends if table.seat_of(friend.id) in table.awaited)
    assert (await mover.command("dalje")).ephemeral
    assert club.table(thread).deal.turns_ended == 1
    while not any(club.table(thread).match.points):
        await club.step(evening.friends, channel=thread)
    await club.wait(5)
    table = club.table(thread)
    for seat, points in zip(table.seats, table.match.points, strict=True):
        assert f"{seat.name}\u00a0**{points}**" in evening.message().text
    refusal = (await club.friend().press(club.board(thread), "My cards")).text
    assert ("you can watch" in refusal, "Join" in refusal) == (True, False)


async def test_a_final_is_called_the_final_can_be_watched_and_if_tied_is_a_shared_title(club, evening):
    await evening.start_final(3)
    (ana, boris, no_show), thread = evening.friends, evening.thread(FINAL_TABLE)
    watch = evening.message().buttons[0]
    assert (thread.name, watch["label"], watch["url"].endswith(f"/{thread.id}")) == (
        "The final",
        "Watch the final",
        True,
    )
    for friend in ana, boris:
        await friend.command("dimnjak hand")
    await evening.end_round()
    await club.wait(1)
    history = await ana.command("dimnjak tournaments")
    for shown, words in (club.board(thread), "A tie"), (evening.message(), "A shared title"), (history, "🏆"):
        (line,) = [line for line in shown.text.splitlines() if words in line]
        assert (ana.name in line, boris.name in line, no_show.name in line) == (True, True, False)
    admin = manager(club)
    await admin.press(await admin.command("dimnjak-admin void", match=f"{evening.state.games[0].table_id}-1"), "Void")
    assert club.count("tournament_places") == 0
    await admin.press(await admin.command("dimnjak-admin restore"), "Restore")
    assert await club.database.read("SELECT place FROM tournament_places") == [(1,), (1,)]


async def test_four_weeks_run_themselves(club):
    nights, notifications = await four_weeks(club, rounds=1, deals="1")
    assert [(night["start"][4:], night["ending"], night["players"]) for night in nights] == [
        ("20 Mar 20:00 +0100", "finished", 8),
        ("27 Mar 20:00 +0100", "missed", 0),
        ("03 Apr 20:00 +0200", "finished", 2),
        ("10 Apr 20:00 +0200", "finished", 4),
    ]
    assert notifications["Bystander"] == notifications["Gazda"] == {}
    assert (notifications["Listener"], notifications["Forgetful"]) == ({"sign-up": 5}, {"check-in": 2})
    assert (notifications["Ana"]["sign-up"], notifications["Ana"]["check-in"]) == (5, 4)
    assert club.count("tournaments") == 3

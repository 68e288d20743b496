"""`/dimnjak remove`, and a moderator in a lobby."""

from tests.support.decks import THREE_WITH_A_RUN
from tests.support.gathering import lobby_of, moderator


async def remove(by, whom):
    return (await by.command("dimnjak remove", player=whom.member)).text


async def test_the_host_removes_from_a_lobby_for_good(club):
    ana, boris, ceca = await lobby_of(club, 3)
    assert "The host can" in await remove(boris, ceca)
    assert "To leave" in await remove(ana, ana)
    assert "Ceca is out" in await remove(ana, ceca)
    assert "not playing here" in await remove(ana, ceca)
    await club.restart()
    assert "were removed" in (await ceca.press(club.board(), "Join")).text
    await club.start(ana)
    assert "takes Manage Messages" in await remove(ana, boris)
    await boris.resign()
    assert "were removed" in (await ceca.press(club.board(), "Rematch")).text


async def test_a_moderator_removes_the_host_and_starts_or_closes_any_lobby(club):
    ana, boris, _ = await lobby_of(club, 3)
    boss = moderator(club)
    await remove(boss, ana)
    assert club.table().host == boris.id
    await boss.command("dimnjak start")
    assert (club.table().stage, len(club.public())) == ("play", 1)
    await boss.command("dimnjak stop")
    await ana.command("dimnjak new")
    await boss.press(club.board(), "Join")
    await boss.command("dimnjak stop")
    assert club.table() is None


async def test_removal_by_an_onlooking_moderator_is_a_resignation(club):
    _, boris = await club.seat(2)
    await remove(moderator(club), boris)
    assert (club.table().outcome.forfeited, club.count("matches")) == ({1}, 1)


async def test_a_removed_player_does_not_come_back_to_an_unrated_match(club):
    ana, boris = await lobby_of(club, 2)
    await ana.choose(club.board(), "normal")
    await club.start(ana)
    await remove(moderator(club), boris)
    assert "were removed" in (await boris.command("dimnjak join")).text
    await boris.press_stale(boris.panel(), f"t:{club.table().id}:back")
    assert club.table().seats[1].has_resigned


async def test_a_moderator_wins_no_duel_by_removing_the_rival(club):
    boss, rival = await club.seat(2, friends=[moderator(club), club.friend()])
    await remove(boss, rival)
    assert (club.table(), club.count("matches")) == (None, 0)


async def test_the_others_are_still_rated_when_a_playing_moderator_removes_someone(club):
    boss, troll, ceca, dejan = await club.seat(4, friends=[moderator(club), *(club.friend() for _ in range(3))])
    await remove(boss, troll)
    await club.play_until("result", [boss, ceca, dejan])
    assert {change.seat for change in club.table().ratings} == {2, 3}


async def test_a_moderator_who_is_behind_keeps_the_loss(club):
    friends = [moderator(club), club.friend(), club.friend()]
    boss, _, leader = await club.seat(3, deck=THREE_WITH_A_RUN, friends=friends)
    await leader.command("sulundar")
    assert "spare you a loss" in await remove(boss, leader)
    await boss.resign()
    await remove(boss, leader)
    assert await club.database.read("SELECT forfeited FROM match_seats ORDER BY seat") == [(1,), (0,)]


async def test_a_leader_who_has_resigned_does_not_tie_a_moderators_hands(club):
    friends = [moderator(club), club.friend(), club.friend()]
    boss, troll, leader = await club.seat(3, deck=THREE_WITH_A_RUN, friends=friends)
    await leader.command("sulundar")
    await leader.resign()
    assert "is out" in await remove(boss, troll)


async def test_a_moderator_who_is_about_to_forfeit_cannot_remove_the_rival(club):
    boss, rival = await club.seat(2, friends=[moderator(club), club.friend()], turn_time="15s")
    while not club.table().seats[0].absent:
        await (
            rival.command("dalje")
            if club.table().deal.turn == 1 and club.table().deal.phase == "turn"
            else club.wait(8)
        )
    assert club.table().deal.scores == (0, 0)
    assert "spare you a loss" in await remove(boss, rival)

"""Discord's refusals, made below discord.py. None may leave someone waiting in silence."""

import asyncio
from math import inf

import pytest

from engine.table.seat import PutOut, Resigned
from tests.support.crowd import trials
from tests.support.crowd.matches import actions, on_turn, started
from tests.support.screens import is_paused, verbs
from tests.support.wire import Permission, Rule, until


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        yield trial
        assert not trial.report()["faults"]


async def test_any_lasting_refusal_of_a_dm_falls_back_to_the_private_panel(trial):
    party = trial.party(4)
    refusals = (40003, "open", 400), (50278, "send", 403), (20026, "send", 403), (12345, "send", 400)
    for person, (code, at, status) in zip(party.people, refusals, strict=True):
        person.refuse_dms(code, at=at, status=status)
    while not (party.board() and "hand" in verbs(party.board())):
        await party.step()
    names = ", ".join(person.name for person in party.people)
    await until(lambda: f"{names}: I cannot DM you" in party.board().text)
    mover = on_turn(trial, party)
    await mover.click((await mover.click(party.board(), "My cards")).message, "Dalje")
    await trial.wire.settle()
    assert len(actions(trial, party)) == 1
    assert [trial.wire.counts.by_error_code[code] for code, *_ in refusals] == [1] * 4


async def test_a_first_dm_that_arrived_although_it_failed_ends_on_the_result(trial):
    party = trial.party(2)
    unlucky, rival = party.people
    trial.wire.weather.fail("POST", f"/channels/{unlucky.dm.id}/messages", times=inf, after_effect=True)
    while not (party.board() and "hand" in verbs(party.board())):
        await party.step()
    await until(lambda: unlucky.dm.messages)
    await rival.click((await rival.command(party.channel, "dimnjak leave")).message, "Resign")
    trial.wire.weather.clear()
    await until(lambda: "rematch" in verbs(party.panel(unlucky)))
    assert len(unlucky.dm.messages) == 1


async def test_edits_that_a_token_may_not_make_for_a_while_go_as_the_bot(trial):
    party, _ = await started(trial)
    await trial.wire.settle()
    trial.wire.assumed.webhook_limit, trial.wire.limits.rules["webhook"] = True, Rule(1, 600)
    for _ in range(2):
        mover = on_turn(trial, party)
        await until(lambda mover=mover: "Your turn" in party.panel(mover).text)
        await mover.click(party.panel(mover), "Dalje")
        await until(lambda mover=mover: f"{mover.name} says Dalje" in party.board().text)
    assert trial.wire.counts.rate_limited["shared"] == 1


async def test_a_limit_that_the_headers_announce_is_not_waited_out_either(trial):
    party, _ = await started(trial)
    trial.wire.limits.rules["token"] = Rule(1, 600)
    await trial.wire.pass_time(3)
    for _ in range(2):
        mover = on_turn(trial, party)
        await until(lambda mover=mover: "Your turn" in party.panel(mover).text)
        await mover.click(party.panel(mover), "Dalje")
        await until(lambda mover=mover: f"{mover.name} says Dalje" in party.board().text)
    assert not trial.wire.counts.rate_limited


async def test_a_message_too_old_to_edit_is_posted_again(trial):
    party, mover = await started(trial, turn_time="24h")
    trial.wire.limits.rules["old edit"] = Rule(0, 600)
    await trial.wire.pass_time(2 * 3600)
    old = party.board()
    await mover.click(party.panel(mover), "Dalje")
    second = on_turn(trial, party)
    await until(lambda: "says Dalje" in party.board().text and "Your turn" in party.panel(second).text)
    await trial.wire.settle()
    assert (old.latest, len(second.dm.messages)) == (None, 1)
    assert 0 < trial.wire.counts.by_error_code[30046] <= 4


async def test_a_ban_is_waited_out_by_every_transport_and_costs_nobody_a_turn(trial):
    wire = trial.wire
    party, mover = await started(trial, odzacar="limited")
    await wire.settle()
    wire.weather.block(3600)
    trial.provoked = ("Attempting a reconnect",)
    assert (await mover.click(party.panel(mover), "Dalje")).missed
    assert "banned this IP address" in trial.bot.output
    second, refused = on_turn(trial, party), wire.counts.rate_limited["cloudflare"]
    assert 0 < refused <= 4  # those that left together
    mover.click(party.panel(mover), "Odžačar")
    await wire.drop_gateway()
    await wire.pass_time(3000, step=500)
    assert (wire.counts.rate_limited["cloudflare"], wire.gateway.blocked_handshakes) == (refused, 0)
    await wire.pass_time(620, step=310)
    for _ in range(40):
        if is_paused(party.board()):
            break
        await wire.pass_time(10)
    for person in party.people:
        await person.click(party.board(), "I'm back")
    await until(lambda: "Your turn" in party.panel(second).text and "says Dalje" in party.board().text)
    assert len(actions(trial, party)) == 1


async def test_a_file_that_discord_refuses_gets_a_plain_message(trial):
    party, _ = await started(trial, 2)
    await trial.play(party)
    trial.wire.weather.refuses_uploads = True
    ana = party.people[0]
    board = (await ana.command(party.channel, "leaderboard")).message
    assert ana.name in board.text  # without its picture
    review = (await ana.command(party.channel, "dimnjak replay")).message
    await until(lambda: "did not take the picture" in review.latest.text, 60)
    review = (await ana.click(review.latest, "Step by step")).message
    assert ("did not take the file" in review.text, len(review.buttons) > 3) == (True, True)
    for message, label in (board, "CSV"), ((await ana.command(party.channel, "dimnjak forget")).message, "Download"):
        thinking = (await ana.click(message, label)).message
        await until(lambda thinking=thinking: "did not take the file" in thinking.latest.text)


@pytest.mark.parametrize(
    ("how", "status"),
    [
        ("ban that is announced", PutOut("banned", None)),
        ("ban", Resigned("leaving_server")),
        ("kick", Resigned("leaving_server")),
        ("time-out", PutOut("timed_out", None)),
    ],
)
async def test_someone_who_is_out_of_the_server_loses_their_seat(trial, how, status):
    wire = trial.wire
    if how == "ban that is announced":
        trial.guild = wire.add_guild(bot_permissions=trial.guild.bot_permissions | Permission.BAN_MEMBERS)
    party, _ = await started(trial, turn_time="1h")
    person = party.people[0]
    {"kick": wire.kick, "time-out": lambda *who: wire.time_out(*who, 3600)}.get(how, wire.ban)(trial.guild, person)
    if how != "ban that is announced":
        await wire.pass_time(125)
        await person.click(party.panel(person), "Refresh")
    await until(lambda: trial.audit.table(party).seats[0].status == status)
    assert trial.audit.table(party).people_playing == (1, 2)
    await until(lambda: ("🛡️" if isinstance(status, PutOut) else "no longer in this server") in party.board().text)
    if how == "kick":
        wire.join(trial.guild, person)
        assert "You have resigned" in (await person.click(party.board(), "Join")).message.text
        assert trial.audit.table(party).seats[0].status == status


async def test_a_ping_whose_post_seemed_to_fail_is_tidied_away_though_its_event_was_lost(trial):
    wire = trial.wire
    party, mover = await started(trial, turn_time="1h", odzacar="limited")
    await wire.settle()
    session, send = wire.gateway.sessions[0], wire.gateway.sessions[0].send
    session.send = lambda event, *rest: None if event == "MESSAGE_CREATE" else send(event, *rest)
    wire.weather.fail("POST", "/webhooks/", 503, after_effect=True)
    await mover.click(party.panel(mover), "Odžačar")
    await wire.settle()
    await asyncio.gather(*(person.command(party.channel, "dimnjak stop") for person in party.people))
    await until(lambda: not any(message.content for message in party.channel.messages))
    assert wire.counts.by_status[503] == 1


@pytest.mark.parametrize("by_dm", [False, True])
async def test_a_result_that_is_held_up_still_arrives_after_a_rematch_is_opened(trial, by_dm):
    party, _ = await started(trial, 2)
    winner, loser = party.people
    panel = party.panel(winner) if by_dm else (await winner.click(party.board(), "My cards")).message
    await trial.wire.settle()
    board = party.board()
    outage = trial.wire.weather.fail("PATCH", "", 500, times=1000)
    await party.resign(loser)
    assert "start" in verbs((await loser.command(party.channel, "dimnjak join")).message)
    outage.times = 0
    await until(lambda: all("rematch" in verbs(message.latest) for message in (board, panel)))


async def test_a_result_that_cannot_be_edited_in_does_not_hold_up_the_rematchs_panel(trial):
    party, _ = await started(trial, 2, turn_time="24h")
    winner, loser = party.people
    await trial.wire.settle()
    old = party.panel(winner)
    trial.wire.weather.fail("PATCH", f"messages/{old.id}", 500, times=1000)
    await party.resign(loser)
    await loser.command(party.channel, "dimnjak join")
    await winner.command(party.channel, "dimnjak join")
    await loser.command(party.channel, "dimnjak start")
    await until(lambda: len(winner.dm.messages) > 1)


async def test_an_old_board_that_may_not_be_edited_does_not_freeze_the_rematchs(trial):
    party, _ = await started(trial, 2, turn_time="24h")
    winner, loser = party.people
    await trial.wire.settle()
    trial.wire.limits.rules["old edit"] = Rule(0, 600)
    await trial.wire.pass_time(2 * 3600)
    outage = trial.wire.weather.fail("PATCH", "", 500, times=1000)
    await party.resign(loser)
    await loser.command(party.channel, "dimnjak join")
    outage.times = 0
    await winner.command(party.channel, "dimnjak join")
    await loser.command(party.channel, "dimnjak start")
    await until(lambda: "hand" in verbs(party.board()))


async def test_a_rate_limit_does_not_drop_the_ping_about_a_missed_turn_for_good(trial):
    wire = trial.wire
    party, mover = await started(trial, 2, turn_time="1h")
    await wire.settle()
    wire.weather.fail("POST", f"/channels/{party.channel.id}/messages", 429, retry_after=60, times=2)
    await wire.pass_time(3601)
    await wire.pass_time(180, step=61)
    await until(lambda: any("your time ran out" in m.content and m.pings == {mover.id} for m in party.channel.messages))
    assert wire.counts.by_status[429] == 2


async def test_a_moderator_does_not_win_by_timing_the_rival_out_for_a_minute(trial):
    party, _ = await started(trial, 2, turn_time="24h")
    moderator, rival = party.people
    moderator.permissions |= Permission.MANAGE_GUILD
    for person in party.people:
        await person.click(party.board(), "My cards")
    trial.wire.time_out(trial.guild, rival, 60)
    await rival.click(party.panel(rival), "Refresh")
    await until(lambda: "ended with no winner" in party.board().text)
    assert trial.audit.query("SELECT 1 FROM matches") == []

"""Bringing the welcome back, and setting a server up by taps alone."""

from datetime import datetime
from zoneinfo import ZoneInfo

import discord

from cogs.common.zones import ZONES
from cogs.transport.parts import MAX_CHOICES
from tests.support.standings import manager, pick


async def test_a_mention_brings_the_welcome_back_three_times_an_hour(club):
    ana, mention = club.friend(), f"<@{club.env.bot.user.id}> kako se igra?"
    await ana.member.send(club.channel, f"<@{club.friend().id}> zdravo")
    assert not club.public()
    for _ in range(5):
        await ana.member.send(club.channel, mention)
    assert ["Home" in shown.labels for shown in club.public()] == [True] * 3
    await club.wait(3600)
    await ana.member.send(club.channel, mention)
    assert len(club.public()) == 4


async def test_a_mention_where_the_bot_may_not_write_sends_no_request(club):
    club.demote_bot()
    muted = {club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    ana = club.friend()
    channel = club.guild.create_text_channel(
        "tiho", overwrites=muted | {ana.member: discord.PermissionOverwrite(send_messages=True)}
    )
    await ana.member.send(channel, f"<@{club.env.bot.user.id}>")
    assert not club.requests("POST", "/channels/*/messages")


async def test_an_admin_who_switches_the_welcomes_language_is_offered_it_for_the_server(club):
    hello = await club.move_to_new_server()
    ana, boss = club.friend(), manager(club)
    hers, his = await ana.press(hello, "Srpski"), await boss.press(hello, "Srpski")
    assert "Jezik servera ostaje isti" in hers.text and "Srpski za ceo server" not in hers.labels
    assert "Manage Server" in (await ana.press_stale(hers, his.id_of("Srpski za ceo server"))).text
    assert club.servers.language(club.guild.id) == "en"
    await boss.press(his, "Srpski za ceo server")
    assert club.servers.language(club.guild.id) == "sr" and "Podesi server" in his.text
    assert "Jezik servera" not in (await ana.press(hello, "Srpski")).text


async def test_the_set_up_needs_no_typing_and_the_night_starts_when_it_said(club):
    hello = await club.move_to_new_server()
    ana, boss = club.friend(), manager(club)
    assert "Set up the server" not in (await ana.press(hello, "Home")).labels
    page = await boss.press(await boss.press(hello, "Home"), "Set up the server")
    await pick(boss, await boss.press(page, "Change the time zone"), "Europe/Belgrade")
    await boss.press(page, "Plan a weekly night")
    await boss.choose(page, "2", "setup:day:20")
    await boss.choose(page, "0", "setup:hour:2")
    signup = await boss.press(page, "Post the sign-up")

    (night,) = [live.tournament for live in club.bot.tournaments.by_venue.values()]
    start = datetime.fromtimestamp(night.starts_at, ZoneInfo("Europe/Belgrade"))
    assert (f"{start:%A %H:%M}", night.weekly, signup.ephemeral) == ("Wednesday 00:00", True, False)
    assert 0 < night.starts_at - club.now <= 7 * 86400
    when = f"<t:{round(night.starts_at)}:F>"
    assert when in page.text
    await ana.press(signup, "Join")
    assert f"Game night: {when} · <#{club.channel.id}> · you are in" in (await ana.press(hello, "Home")).text

    await boss.press(page, "Cancel")
    assert "Plan a weekly night" not in page.labels
    await pick(boss, page, "sr")
    assert club.servers.language(club.guild.id) == "sr" and "Početna" in page.labels

    await club.wait(night.starts_at - club.now - 300)
    assert "tamo pritisni" in (await ana.press(hello, "Home")).text


async def test_the_set_up_says_beforehand_where_no_night_can_be_held(club):
    boss = manager(club)
    page = await boss.press(await boss.command("dimnjak home", channel=club.thread()), "Set up the server")
    await boss.press(page, "Plan a weekly night")
    assert "This needs threads" in page.text and "Post the sign-up" not in page.labels


def test_every_zone_on_offer_exists_and_fits_its_menu():
    for zones in ZONES.values():
        assert len({ZoneInfo(zone) for zone in zones}) == len(zones) <= MAX_CHOICES


async def test_the_set_up_knows_of_a_weekly_night_behind_a_sooner_one_and_between_two_weeks(club):
    boss, once = manager(club), club.guild.create_text_channel("jednom")
    await boss.command("dimnjak tournament", starts="in 2 hours", weekly=True)
    await boss.command("dimnjak tournament", channel=once, starts="in 1 hour")
    for seconds in 0, 2 * 3600 + 1:
        await club.wait(seconds)
        page = await boss.press(await boss.command("dimnjak home"), "Set up the server")
        assert f"in <#{club.channel.id}>" in page.text and "Plan a weekly night" not in page.labels


async def test_the_set_up_says_beforehand_that_the_channel_has_a_tournament(club):
    boss = manager(club)
    await boss.command("dimnjak tournament")
    page = await boss.press(await boss.command("dimnjak home"), "Set up the server")
    await boss.press(page, "Plan a weekly night")
    assert "already has a tournament" in page.text and "Post the sign-up" not in page.labels

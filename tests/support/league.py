from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import discord
from simcord.backend.models import Overwrite

from engine.rating import MATCHES_TO_RANK
from tests.support.standings import pick, played

SOON = 15  # seconds, after which everything in the background has had its turn
DAY = 86400


async def league_page(admin, channel=None):
    page = await admin.command("dimnjak-settings", channel=channel)
    await admin.press_stale(page, "league")
    return page


async def post_live(admin, *choices, channel=None):
    """Returns the answer: the leaderboard, or a refusal."""
    page = await league_page(admin, channel)
    await admin.press(page, "Post one here…")
    for choice in choices:
        await pick(admin, page, choice)
    return await admin.press(page, "Post it")


async def beats(club, winner, loser):
    await played(club, f"m{club.count('matches')}", [winner, loser], places=(1, 2))


async def wins_season(club, winner, loser):
    """They play just enough to qualify, which takes two newcomers to 1560 and 1440."""
    for _ in range(MATCHES_TO_RANK):
        await beats(club, winner, loser)


async def close_by_hand(club, admin, channel=None):
    await admin.press_stale(
        await admin.command("dimnjak-settings", channel=channel), f"settings:close:{club.count('closed_seasons') + 1}"
    )
    await club.wait(SOON)


async def erase(club, friend):
    await friend.press_stale(await friend.command("dimnjak forget"), "forget:erase")
    await club.wait(SOON)


def announcements(club, channel=None):
    return [shown for shown in club.public(channel) if " is over" in shown.text]


def until_next_month(club, zone="UTC"):
    first = datetime.fromtimestamp(club.now, ZoneInfo(zone)).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return (first + timedelta(days=32)).replace(day=1).timestamp() - club.now


def overwrite(club, channel, target, *, allow=(), deny=()):
    bits = [discord.Permissions(**dict.fromkeys(flags, True)).value for flags in (allow, deny)]
    club.env.backend.set_overwrite(channel.id, Overwrite(target.id, 0, *bits))


def member_checks(club):
    return club.requests("GET", "/guilds/*/members/*")

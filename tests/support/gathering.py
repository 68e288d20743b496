from datetime import timedelta

import discord
from simcord.builders import ChannelHandle

from engine.table.waits import IDLE_SECONDS


def moderator(club, **more):
    role = club.guild.create_role("Red", permissions=discord.Permissions(manage_messages=True, **more))
    return club.friend(roles=[role])


def threads(club):
    channels = club.env.backend.channels.values()
    return [ChannelHandle(club.env, club.guild, channel) for channel in channels if channel.is_thread]


def pings(club, channel=None):
    return [shown for shown in club.public(channel) if "<@" in shown.text]


def times_pinged(club, friend):
    posts = [r.json for r in club.env.http_requests if r.method == "POST" and type(r.json) is dict]
    return sum(str(friend.id) in map(str, post.get("allowed_mentions", {}).get("users", ())) for post in posts)


def deny(club, *flags):
    """To everyone, the bot included."""
    club.demote_bot()
    everyone = club.env.backend.get_guild(club.guild.id).roles[club.guild.id]
    denied = discord.Permissions(**dict.fromkeys(flags, True)).value
    club.env.backend.edit_role(club.guild.id, club.guild.id, {"permissions": everyone.permissions & ~denied})


async def lobby_of(club, count, **options):
    friends = [club.friend() for _ in range(count)]
    await friends[0].command("dimnjak new", **options)
    for friend in friends[1:]:
        await friend.press(club.board(), "Join")
    return friends


async def challenge(friend, rival):
    return await friend.club.answered(await friend.member.context_menu(friend.club.channel, "Challenge", rival.member))


async def finished_duel(club, *, closed=False):
    ana, boris = await club.seat(2, turn_time="90s")
    await ana.command("dimnjak hand")  # A match counts only among those who have pressed something.
    await boris.resign()
    if closed:
        await club.wait(IDLE_SECONDS + 1)
        assert club.table() is None
    return ana, boris


async def bar(admin, friend):
    await admin.press(await admin.command("dimnjak-admin bar", player=friend.member), "Bar")


def time_out(club, friend):
    until = (club.env.now() + timedelta(days=1)).isoformat()
    club.env.backend.edit_member(club.guild.id, friend.id, {"timed_out_until": until})


def is_archived(club, thread):
    return club.env.backend.get_channel(thread.id).thread_metadata.archived

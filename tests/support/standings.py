import discord

from engine.results import Participant
from tests.support.history import play


def seat(friend):
    return Participant(friend.id, friend.name)


async def played(club, match_id, players, *, channel=None, guild=None, **details):
    """Store a finished match, as a table would."""
    seats = [player if isinstance(player, Participant) else seat(player) for player in players]
    place = {"guild": (guild or club.guild).id, "channel": (channel or club.channel).id, "at": club.now}
    await play(club.database, match_id, seats, **place | details)


def manager(club):
    role = club.guild.create_role("Gazda", permissions=discord.Permissions(manage_guild=True))
    return club.friend("Gazda", roles=[role])


async def pick(friend, shown, value):
    """Choose from whichever of the message's menus has this value."""
    (menu,) = [part for part in shown.parts if any(option["value"] == value for option in part.get("options", ()))]
    return await friend.choose(shown, value, menu["custom_id"])


async def attached(shown):
    (attachment,) = shown.attachments
    return await attachment.read()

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
    return await friend.choose(shown, value)


async def attached(shown):
    (attachment,) = shown.attachments
    return await attachment.read()

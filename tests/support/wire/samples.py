"""Paths and bodies for the wire's own tests."""

from pathlib import Path

import orjson

from tests.support.wire.gateway import Intent
from tests.support.wire.session import Session

TINY_BOT = Path(__file__).with_name("tiny_bot.py")
HELLO = {"content": "hello"}
EMOJI = {"name": "ace", "image": "data:image/png;base64,AAAA"}


def messages(channel):
    return f"/channels/{channel.id}/messages"


def path_of(message):
    return f"{messages(message.channel)}/{message.id}"


def callback(interaction):
    return f"/interactions/{interaction.id}/{interaction.token}/callback"


def webhook(wire, interaction, message=None):
    return f"/webhooks/{wire.bot.id}/{interaction.token}" + (f"/messages/{message}" if message else "")


def row(*custom_ids, label="Tap"):
    return {
        "type": 1,
        "components": [{"type": 2, "style": 1, "label": label, "custom_id": id} for id in custom_ids],
    }


def text(length):
    return {"type": 10, "content": "x" * length}


def v2(*components):
    return {"flags": 1 << 15, "components": components}


def board(wire, channel=None):
    return wire.post(channel or wire.add_channel(), HELLO | {"components": [row("a")]}, {})


def events(wire, more_intents=0):
    """Log a listener in as shard 0, and return the list that gathers its events as (name, data)."""
    heard = []
    session = wire.gateway.sessions[0] = Session(
        1, Intent.GUILDS | Intent.GUILD_MESSAGES | Intent.GUILD_REACTIONS | more_intents
    )
    session.send = lambda event, data, on_sent=None: heard.append((event, orjson.loads(orjson.dumps(data))))
    return heard


def names(heard):
    return [name for name, _ in heard]


def commands(wire):
    return f"/applications/{wire.bot.id}/commands"


def emojis(wire):
    return f"/applications/{wire.bot.id}/emojis"


async def register(wire, api, **fields):
    """Register /play, by default for both kinds of install."""
    command = {"name": "play", "description": "Play", "integration_types": [0, 1]} | fields
    return await api("PUT", commands(wire), [command])

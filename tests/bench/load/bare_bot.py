"""A discord.py bot that does nothing but send, for each click, the ready-made requests in `script.json`."""

import asyncio
import os
from pathlib import Path

import discord
import orjson
import uvloop
from discord.http import Route
from discord.webhook.async_ import async_context

SCRIPT = orjson.loads(Path("script.json").read_bytes())


class BareBot(discord.Client):
    async def on_interaction(self, interaction):
        answer, *edits = SCRIPT[int(interaction.data["custom_id"])]
        await asyncio.gather(
            self._send(interaction, "POST", f"/interactions/{interaction.id}/{interaction.token}/callback", answer),
            *(self._send(interaction, "PATCH", path, body) for path, body in edits),
        )

    def _send(self, interaction, method, path, body):
        route = Route(method, path, webhook_token=path)
        return async_context.get().request(route, interaction._session, payload=body)


intents = discord.Intents(guilds=True, guild_messages=True, guild_reactions=True)
uvloop.run(BareBot(intents=intents, max_messages=None).start(os.environ["DISCORD_TOKEN"]))

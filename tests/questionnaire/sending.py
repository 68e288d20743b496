"""The trials' requests. They carry what the game's would, and no refusal is retried or worked around."""

from dataclasses import dataclass
from typing import Any

import aiohttp
import discord
from discord import Interaction

from cogs.transport.internals import Json, mark_answered, proxy_of, request_as_bot, request_by_token
from cogs.transport.parts import Screen
from cogs.transport.rest import message, message_with_files, request_content


@dataclass
class Sender:
    client: discord.Client
    session: aiohttp.ClientSession
    channel_id: int

    async def post(self, screen: Screen, nonce: str) -> int:
        sent = await self._as_bot("POST", "", message(screen) | {"nonce": nonce, "enforce_nonce": True})
        return int(sent["id"])

    async def edit(self, message_id: int, screen: Screen) -> None:
        await self._as_bot("PATCH", "/{message_id}", message_with_files(screen), message_id=message_id)

    async def edit_by_token(self, press: Interaction, screen: Screen) -> None:
        path, body = "/webhooks/{}/{}/messages/@original", message_with_files(screen)
        await self._by_token("PATCH", path, press.application_id, press, body, screen)

    async def update(self, press: Interaction, screen: Screen) -> None:
        kind = discord.InteractionResponseType.message_update
        body = {"type": kind.value, "data": message_with_files(screen)}
        await self._by_token("POST", "/interactions/{}/{}/callback", press.id, press, body, screen)
        mark_answered(press, kind)

    async def follow_up(self, press: Interaction, screen: Screen) -> int:
        sent = await self._by_token("POST", "/webhooks/{}/{}", press.application_id, press, message(screen), screen)
        return int(sent["id"])

    async def _as_bot(self, method: str, path: str, body: Json, **values: int) -> Any:
        values["channel_id"] = self.channel_id
        return await request_as_bot(self.client, method, "/channels/{channel_id}/messages" + path, values, json=body)

    async def _by_token(
        self, method: str, path: str, owner: int, press: Interaction, body: Json, screen: Screen
    ) -> Any:
        content = request_content(body, screen) | proxy_of(self.client)
        return await request_by_token(self.session, method, path, owner, press.token, **content)

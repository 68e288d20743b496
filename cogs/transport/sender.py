"""Making the requests of one synced message."""

from hashlib import blake2s
from typing import Any

from msgspec import Struct

from cogs.transport.budget import Turn, Urgency
from cogs.transport.channel import Place, Token
from cogs.transport.errors import FAILURES, ErrorCode, code_of, is_passing
from cogs.transport.parts import Screen
from cogs.transport.recovery import is_screens_fault
from cogs.transport.rest import SILENT, Rest, message
from cogs.transport.steps import Delete, Edit, LastEdit, Post, React


class Sender(Struct):
    rest: Rest
    may_have_posted: bool  # a post whose reply never came may have arrived all the same
    lost_message_id: int = 0  # of the copy before, which makes the next post's nonce a new one

    async def post(
        self, step: Post, channel_id: int, urgency: Urgency | Turn, *, identity: str, replacing: Place | None
    ) -> tuple[Place, bool]:
        """Returns the message's place, and whether it surely shows this screen.

        Posts with the same `identity` that replace the same message share a nonce. So a second attempt returns the
        message of a first one that did arrive, with the screen of that time.
        """
        screen, token = step.wanted.screen, step.token
        body = message(screen, SILENT if replacing else 0)
        if replacing:
            self.lost_message_id = replacing.message_id
        is_first_attempt = not self.may_have_posted
        self.may_have_posted = True
        if token:
            token.count_follow_up()
            sent = await self.rest.by_token("POST", token.value, channel_id, "", body, screen)
        else:
            nonce = blake2s(f"{identity} {self.lost_message_id}".encode(), digest_size=12).hexdigest()
            body |= {"nonce": nonce, "enforce_nonce": True}
            sent = await self.rest.post(channel_id, body, screen, urgency=urgency)
        self.may_have_posted = False
        return Place(channel_id, int(sent["id"]), token), is_first_attempt or token is not None

    async def edit(self, step: Edit, urgency: Urgency | Turn) -> int:
        """Returns the message's id."""
        sent = await self._change("PATCH", step.place, step.token, step.wanted.screen, urgency)
        return int(sent["id"])

    async def react(self, step: React, urgency: Urgency | Turn) -> None:
        added = step.place.reactions
        await self.rest.react(step.place, step.emoji, urgency=urgency)
        if step.place.reactions == added:  # or else they were all removed meanwhile
            step.place.reactions += 1

    async def tidy(self, step: LastEdit | Delete, urgency: Urgency | Turn) -> bool:
        """Whether it has succeeded or never will. A token that is refused is given up, so that the bot tries next."""
        try:
            if isinstance(step, LastEdit):
                await self._change("PATCH", step.place, step.token, step.screen, urgency)
            else:
                await self._change("DELETE", step.place, step.token, None, urgency)
        except FAILURES as error:
            if code_of(error) in (ErrorCode.TOO_OLD_TO_EDIT, ErrorCode.UNKNOWN_MESSAGE) or is_screens_fault(error):
                return True
            if is_passing(error):
                raise
            if step.token:
                step.token.give_up()
                return False
        return True

    async def _change(
        self, method: str, place: Place, token: Token | None, screen: Screen | None, urgency: Urgency | Turn
    ) -> Any:
        body = message(screen) if screen else None
        if token:
            return await self.rest.change_by_token(method, place, token, body, screen)
        return await self.rest.change(method, place, body, screen, urgency=urgency)

"""One message that is kept showing its newest screen."""

import asyncio
import logging
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from hashlib import blake2s
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from cogs import answers
from cogs.answers import Interaction
from cogs.delivery.budget import Budget, Urgency
from cogs.delivery.rest import (
    FAILURES,
    SILENT,
    TOKEN_SECONDS,
    UNKNOWN_MESSAGE,
    Place,
    Rest,
    Token,
    code_of,
    describe,
    is_passing,
    message,
)
from cogs.runtime import Background, now
from cogs.screens.parts import Screen

log = logging.getLogger(__name__)

TOO_OLD_TO_EDIT = 30046
THREAD_ARCHIVED = 50083
MALFORMED = 50035
MAX_PAUSE = 30
MAX_PAUSE_WHEN_REFUSED = 600  # Discord bans a host that keeps repeating what it refuses
MAX_FAILURES_WHEN_CLOSED = 8
_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = _MESSAGES + "/{message_id}"


class Wish(Struct, frozen=True):
    """What a message should show."""

    screen: Screen
    wait: int  # of the table, to know when a step has been seen
    urgency: Urgency = Urgency.NORMAL
    essence: Hashable = None  # if set, an edit under the global limit is worth it only when this changes
    may_post: bool = True
    may_move: bool = False  # posting anew with a borrowed token beats editing under the global limit
    reactions: tuple[str, ...] = ()


class Owner(Protocol):
    """The table that a slot belongs to."""

    name: str
    restored: bool  # an earlier process may have posted messages that it never got to note
    rest: Rest
    budget: Budget
    background: Background

    @property
    def closed(self) -> bool: ...
    def wish(self, slot: "Slot") -> Wish | None: ...
    def token_to_post(self, slot: "Slot") -> Token | None: ...
    def token_died(self, token: Token) -> None: ...
    async def channel_for(self, slot: "Slot") -> int: ...
    def discard(self, place: Place) -> None: ...
    def has_discarded(self, message_id: int) -> bool: ...
    def moved(self, slot: "Slot") -> None: ...
    def delivered(self, slot: "Slot") -> None: ...
    def refused(self, slot: "Slot", code: int, *, reacting: bool) -> bool: ...


class Slot:
    """Sends by the cheapest way open: an interaction's answer, else a live token, else the bot's own request.

    At most one background request is under way, and each carries the screen of that moment, so outdated
    edits are never sent.
    """

    def __init__(self, owner: Owner, key: str, *, temporary: bool) -> None:
        self.key = key
        self.place: Place | None = None
        self.wait_shown = -1
        self.moving = False  # to be posted again at the bottom of the channel
        self._owner = owner
        self._temporary = temporary  # deleted once nothing is wished of it
        self._shown: int | None = None  # the screen's digest, or None when in doubt
        self._essence: Hashable = None
        self._last_id = 0  # of the message before, which makes each post's nonce a new one
        self._maybe_posted = owner.restored
        self._dirty = self._running = self._overlapped = self._reacting = self._paid = False
        self._answers = self._writes = 0
        self._using: Token | None = None
        self._queued: tuple[asyncio.Future[bool], Urgency] | None = None

    @property
    def token(self) -> Token | None:
        token = self.place and self.place.token
        return token if token and token.until > now() else None

    @property
    def idle(self) -> bool:
        return not (self._running or self._answers)

    def touch(self) -> None:
        """The screen may have changed."""
        self._dirty = True
        if self._queued and not self._queued[0].done():
            wish = self._owner.wish(self)
            if self.token or (wish and wish.urgency < self._queued[1]):
                self._queued[0].set_result(False)
        elif self.idle:
            self._running = True
            self._owner.background.spawn(self._run(), self._owner.name)

    def lose(self) -> None:
        """The message is gone, or is to be left as it stands."""
        if self.place:
            self._last_id = self.place.message_id
        self.place = self._shown = None
        self.wait_shown = -1
        self._owner.moved(self)

    async def answer(self, interaction: Interaction, wish: Wish, *, new: bool, ephemeral: bool) -> None:
        """Show the screen as the interaction's own answer: a new message, or an update of the clicked one."""
        clicked = interaction.message
        token = Token(interaction.token, now() + TOKEN_SECONDS)
        self._answers += 1
        self._dirty = False
        try:
            with self._writing():
                original = not interaction.response.is_done()
                if not original:
                    message_id = await answers.tell_anyway(interaction, wish.screen)
                elif new or clicked is None:
                    message_id = await answers.tell(interaction, wish.screen, public=not ephemeral)
                else:
                    message_id = clicked.id if await answers.update(interaction, wish.screen) else None
                if message_id is not None:
                    place = Place(interaction.channel_id or 0, message_id, token, original, ephemeral)
                    if self._settle_at(place, clicked=not new) and message_id:
                        self._note_shown(wish)
        finally:
            self._answers -= 1
            if self._dirty or self._shown is None:
                self.touch()
            else:
                self._owner.delivered(self)

    async def _run(self) -> None:
        failures = 0
        try:
            while self._dirty and not self._answers:
                place = self.place
                try:
                    await self._step()
                    failures = 0
                except FAILURES as error:
                    failures += 1
                    if self._owner.closed and failures > MAX_FAILURES_WHEN_CLOSED:
                        break
                    passing = is_passing(error) and code_of(error) != TOO_OLD_TO_EDIT
                    if passing or not self._find_another_way(error, place):
                        self._dirty = self._maybe_posted = True
                        pause = (0.1 if passing else 1) * 2 ** min(failures, 10)
                        await asyncio.sleep(min(pause, MAX_PAUSE if passing else MAX_PAUSE_WHEN_REFUSED))
        finally:
            self._running = self._paid = False
        self._owner.delivered(self)

    async def _step(self) -> None:
        """Make the one request, if any, that brings the message closer to what is wished of it."""
        self._dirty = self._reacting = False
        self._using = None
        wish, place, token = self._owner.wish(self), self.place, self.token
        if place and not token and (place.ephemeral or not place.message_id):
            self.lose()
        elif wish is None:
            if place and self._temporary and await self._afford(token, Urgency.CHORE):
                await self._change("DELETE", place, token)
                self.lose()
        elif wish.may_post and (place is None or self.moving):
            await self._post(wish)
        elif place and self._is_outdated(wish, token):
            cheaper_anew = wish.may_move and not token and self._owner.token_to_post(self)
            await (self._post(wish) if cheaper_anew else self._edit(wish, place, token))
        elif place and place.reactions < len(wish.reactions):
            await self._react(place, wish.reactions[place.reactions])
        elif place:
            self.wait_shown = wish.wait

    def _is_outdated(self, wish: Wish, token: Token | None) -> bool:
        if self._shown is not None and not token and wish.essence is not None:
            return wish.essence != self._essence
        return _digest(wish.screen) != self._shown

    async def _afford(self, token: Token | None, urgency: Urgency) -> bool:
        """Whether the request may go now. After a wait it may not, since the screen may be newer."""
        self._using = token
        if token or self._paid:
            self._paid = False
            return True
        ticket = self._owner.budget.request(urgency)
        if ticket.done():
            return True
        self._queued = ticket, urgency
        self._paid = await ticket
        self._queued, self._dirty = None, True
        return False

    async def _post(self, wish: Wish) -> None:
        channel_id = await self._owner.channel_for(self)
        token = self._owner.token_to_post(self)
        if not await self._afford(token, wish.urgency):
            return
        before = self.place.message_id if self.place else self._last_id
        body = message(wish.screen, SILENT if before else 0)
        with self._writing():
            if token:
                sent = await self._owner.rest.by_token("POST", token.value, "", body)
            else:
                # With the same nonce, a second attempt returns the first one's message instead of a twin.
                nonce = blake2s(f"{self._owner.name} {self.key} {before}".encode(), digest_size=12)
                body |= {"nonce": nonce.hexdigest(), "enforce_nonce": True}
                sent = await self._owner.rest.by_bot("POST", _MESSAGES, body, channel_id=channel_id)
            if self._settle_at(Place(channel_id, int(sent["id"]), token)) and (token or not self._maybe_posted):
                self._note_shown(wish)
        self._maybe_posted = False
        self._dirty = True

    async def _edit(self, wish: Wish, place: Place, token: Token | None) -> None:
        if not await self._afford(token, wish.urgency):
            return
        with self._writing():
            sent = await self._change("PATCH", place, token, message(wish.screen))
            if self.place is place:
                self._note_shown(wish)
                if not place.message_id:
                    place.message_id = int(sent["id"])
                    self._owner.moved(self)
        self._dirty |= self._shown is None or bool(wish.reactions)

    async def _react(self, place: Place, emoji: str) -> None:
        if await self._afford(None, Urgency.NORMAL):
            self._reacting = True
            path = _MESSAGE + "/reactions/{emoji}/@me"
            await self._owner.rest.by_bot(
                "PUT", path, channel_id=place.channel_id, message_id=place.message_id, emoji=emoji
            )
            place.reactions += 1
            self._dirty = True

    async def _change(self, method: str, place: Place, token: Token | None, body: dict[str, Any] | None = None) -> Any:
        rest = self._owner.rest
        if token:
            name = "@original" if place.original else place.message_id
            return await rest.by_token(method, token.value, f"/messages/{name}", body)
        return await rest.by_bot(method, _MESSAGE, body, channel_id=place.channel_id, message_id=place.message_id)

    def _find_another_way(self, error: Exception, place: Place | None) -> bool:
        """False if there is none but to try again later."""
        code = code_of(error)
        self._dirty = True
        if code == UNKNOWN_MESSAGE and place:
            if self.place is place:
                self.lose()
        elif code in (TOO_OLD_TO_EDIT, THREAD_ARCHIVED) and not self.moving:
            self.moving = True  # posting also reopens an archived thread
        elif self._using and code != MALFORMED:
            self._owner.token_died(self._using)
        else:
            log.warning("%s: Discord refused a message: %s", self._owner.name, describe(error))
            self._dirty = False
            return self._owner.refused(self, code, reacting=self._reacting)
        return True

    def _settle_at(self, place: Place, *, clicked: bool = False) -> bool:
        """Of two messages the newer stays, but of two private ones the one in use. Whether that is `place`."""
        old = self.place
        if clicked and self._owner.has_discarded(place.message_id):
            return False
        if clicked and old and old.message_id == place.message_id:
            old.token, old.original = place.token, True
            return True
        if old and not place.ephemeral and 0 < place.message_id < old.message_id:
            self._owner.discard(place)
            return False
        self.place, self.moving = place, False
        if old and old.message_id != (place.message_id or None) and (old.message_id or not clicked):
            self._owner.discard(old)  # one whose id got lost may be the very message that was clicked
        self._owner.moved(self)
        return True

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Discord may apply overlapping writes in either order, so after those the screen is sent once more."""
        self._overlapped = self._writes > 0
        self._writes += 1
        self._shown = None
        try:
            yield
        finally:
            self._writes -= 1

    def _note_shown(self, wish: Wish) -> None:
        if not self._overlapped:
            self._shown, self._essence = _digest(wish.screen), wish.essence
        if not wish.reactions:
            self.wait_shown = wish.wait


def _digest(screen: Screen) -> int:
    return hash(msgspec.json.encode(screen.parts))

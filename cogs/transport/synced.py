"""One message that is kept showing its newest screen.

It is sent by the cheapest way open: an interaction's answer, else a live token, else the bot's own request. At most
one background request is under way, and it carries the screen of that moment, so outdated edits are never sent.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from hashlib import blake2s
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from discord import Interaction
from msgspec import Struct

from cogs.transport.budget import Turn, Urgency
from cogs.transport.channel import Channel, Place, Token
from cogs.transport.errors import FAILURES, ErrorCode, Limited, code_of, describe, is_passing
from cogs.transport.installs import token_of
from cogs.transport.parts import Screen
from cogs.transport.rest import LONG_LIMIT, SILENT, message
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted

log = logging.getLogger(__name__)

K = TypeVar("K")
MAX_PAUSE, MAX_PAUSE_WHEN_REFUSED = 30, 600  # Discord bans a host that keeps repeating what it refuses
LAST_TRIES = 8


class Owner(Protocol[K]):
    name: str

    def wanted(self, synced: "SyncedMessage[K]") -> Wanted | None:
        """None deletes a temporary message, and leaves any other as it stands."""

    def moved(self, synced: "SyncedMessage[K]") -> None:
        """Its place has changed."""

    def settled(self, synced: "SyncedMessage[K]") -> None:
        """It has nothing more to send."""

    def gives_up(self, synced: "SyncedMessage[K]", code: int | None, *, reacting: bool) -> bool:
        """Whether to stop trying, after Discord's refusal with this code, or with None after many failures."""


class _Request(Struct):
    send: Callable[[Urgency | Turn], Awaitable[None]]
    token: Token | None
    urgency: Urgency
    reacting: bool = False
    is_tidying: bool = False  # of an earlier message
    last: bool = False  # if it succeeds


class SyncedMessage(Generic[K]):
    def __init__(
        self, key: K, owner: Owner[K], channel: Channel, transport: Transport, *, temporary: bool, restored: bool
    ) -> None:
        """If it is `restored`, an earlier process may have posted it and never got to note that."""
        self.key, self._owner, self.channel, self._transport = key, owner, channel, transport
        self._temporary = temporary
        self.place: Place | None = None
        self.leftovers: list[Place] = []  # earlier copies, to be deleted
        self._owed: tuple[Place, Screen] | None = None  # to be shown there, unless something newer is
        self.version_shown = -1
        self.moving = False  # to be posted again at the bottom of the channel
        self._shown: tuple[int, Hashable] | None = None  # the screen's digest and gist, or None when in doubt
        self._last_post = (0, restored)  # the id before, which makes each nonce a new one, and whether it may be used
        self._dirty = False
        self._queued: Urgency | None = None  # among the redraws
        self._working = False
        self._ticket: Turn | None = None
        self._failures = 0  # in a row
        self._writes = 0  # under way
        self._only_write: object = None  # one that no other has overlapped

    @property
    def idle(self) -> bool:
        return not (self._working or self._ticket or self._writes) and self._queued is None

    @property
    def has_token(self) -> bool:
        return bool(self.place and self._alive(self.place.token))

    def touch(self, urgency: Urgency = Urgency.NORMAL) -> None:
        """What is wanted may have changed. `urgency` is how soon to find out, when the core is short."""
        self._dirty = True
        if self._ticket and not self._ticket.come.done():
            request = self._next_request()
            if request is None or request.token or request.urgency < self._ticket.urgency:
                self._ticket.come.cancel()
        elif self.idle or (self._queued is not None and urgency < self._queued):
            self._queued = urgency
            self._transport.redraws.add(self._redraw, urgency)

    def lose(self) -> None:
        """The message is gone, or is to be left as it stands."""
        if self.place:
            self._last_post = self.place.message_id, self._last_post[1]
        self.place, self._shown, self.version_shown = None, None, -1
        self._owner.moved(self)

    def insist_on(self, wanted: Wanted) -> None:
        """Its present message is to get this screen, even if it is lost or nothing is wanted before then."""
        if self.place and self.version_shown != wanted.version:
            self._owed = self.place, wanted.screen
            self.touch()

    def discard(self, place: Place) -> None:
        self.channel.discard(place.message_id)
        self.leftovers.append(place)
        self.touch()

    async def answer(self, interaction: Interaction, wanted: Wanted, *, new: bool, ephemeral: bool = False) -> bool:
        """Show it as a new message of the interaction's, or in the clicked one. Whether that got through."""
        answers, clicked = self._transport.answers, None if new else interaction.message
        token = token_of(interaction, self._transport.clock.now())
        place = Place(
            interaction.channel_id or 0, 0, token, bool(clicked) or not interaction.response.is_done(), ephemeral
        )

        async def send() -> bool:
            if clicked:
                message_id = clicked.id if await answers.update(interaction, wanted.screen) else None
            else:
                message_id = await answers.tell(interaction, wanted.screen, public=not ephemeral)
            place.message_id = -1 if message_id is None else message_id
            return message_id is not None and self._settle_at(place, clicked=bool(clicked)) and message_id > 0

        self._dirty = False
        try:
            await self._write(wanted, send)
        finally:
            if self._dirty or self._shown is None or self.leftovers or self._ticket or self._owed:
                self.touch()
            else:
                self._owner.settled(self)
        return place.message_id >= 0

    def _redraw(self) -> bool:
        if self._queued is not None:  # or else it has had an earlier turn
            self._queued = None
            self._go_on()
        return self._working

    def _go_on(self, ticket: Turn | None = None) -> None:
        try:
            self._begin_request(ticket)
        except Exception:  # a fault in one screen must hold up no other
            log.exception("Unexpected error in %s", self._owner.name)

    def _begin_request(self, ticket: Turn | None) -> None:
        """Only a request under way has a task, since tens of thousands of messages can be waiting after an outage."""
        self._ticket = None
        if self._writes:  # an answer, which looks again when it is done
            self._dirty |= ticket is not None
            return
        request, self._dirty = self._next_request() if self._dirty or ticket else None, False
        if request is None:
            self._failures = 0
            self._owner.settled(self)
        elif request.token or (ticket and not ticket.come.cancelled()):
            self._working = True
            self._transport.background.spawn(self._send(request, ticket or request.urgency), self._owner.name)
        else:
            self._ticket = turn = self._transport.budget.reserve(request.urgency)
            turn.come.add_done_callback(lambda _: self._go_on(turn))

    async def _send(self, request: _Request, urgency: Urgency | Turn) -> None:
        place = self.place
        try:
            if self._writes:
                self._dirty = True
            else:
                await request.send(urgency)
                self._failures = 0
                self._dirty |= not (request.last and self._shown)
        except FAILURES as error:
            self._failures += 1
            self._dirty = await self._recover(error, request, place, self._failures)
        finally:
            self._working = False
        self._go_on()

    def _next_request(self) -> _Request | None:
        """The one request that would bring the message closer to what is wanted."""
        wanted, place = self._owner.wanted(self), self.place
        token = self._alive(place.token) if place else None
        unwanted = wanted is None and self._temporary
        if place and (unwanted or (not token and (place.ephemeral or not place.message_id))):
            if unwanted:  # one that is only out of reach may yet be clicked, and is then kept up to date again
                self.channel.discard(place.message_id)
                self.leftovers.append(place)
            self.lose()
            return self._next_request()
        if wanted and (request := self._towards(wanted, place)):
            return request
        if self._owed and self._can_reach(old := self._owed[0]) and not (wanted and old is place):
            token = self._token_for(old)
            return _Request(partial(self._show_owed, *self._owed, token), token, Urgency.BACKGROUND, is_tidying=True)
        self._owed = None
        self.leftovers = list(filter(self._can_reach, self.leftovers))
        if not self.leftovers:
            return None
        token = self._token_for(self.leftovers[0])
        return _Request(partial(self._delete, self.leftovers[0], token), token, Urgency.BACKGROUND, is_tidying=True)

    def _towards(self, wanted: Wanted, place: Place | None) -> _Request | None:
        """None if it is all there, and also if no way is open until someone lends a token."""
        by_bot, lent = self.channel.reachable, self._alive(self.channel.token)
        if lent and (lent.follow_ups == 0 or (by_bot and (wanted.once or self._tokens_are_limited(self.channel.id)))):
            lent = None
        post = _Request(partial(self._post, wanted, lent), lent, wanted.urgency) if lent or by_bot else None
        if post and wanted.may_post and (place is None or self.moving):
            return post
        if place is None:
            return None
        token = self._token_for(place)
        only_key_facts = wanted.key_facts is not None and (wanted.only_key_facts or not token)
        if not self._shown or (
            wanted.key_facts != self._shown[1] if only_key_facts else _digest(wanted) != self._shown[0]
        ):
            if wanted.may_move and lent and not token:
                return post
            last = not (wanted.reactions or self.leftovers or self._owed)
            edit = _Request(partial(self._edit, wanted, place, token), token, wanted.urgency, last=last)
            return edit if token or by_bot else None
        if place.reactions < len(wanted.reactions):
            return _Request(partial(self._react, wanted, place), None, Urgency.NORMAL, reacting=True)
        self.version_shown = wanted.version
        return None

    async def _post(self, wanted: Wanted, token: Token | None, urgency: Urgency | Turn) -> None:
        channel_id, rest = await self.channel.open(), self._transport.rest
        before, maybe_posted = self.place.message_id if self.place else self._last_post[0], self._last_post[1]
        body = message(wanted.screen, SILENT * bool(self.place))

        async def send() -> bool:
            self._last_post = before, True
            if token:
                token.follow_ups = token.follow_ups and token.follow_ups - 1
                sent = await rest.by_token("POST", token.value, channel_id, "", body, wanted.screen)
            else:
                # With the same nonce, a second attempt returns the first one's message instead of a twin.
                about = f"{self._owner.name} {self.key} {before} {self._temporary and wanted.key_facts}"
                nonce = blake2s(about.encode(), digest_size=12).hexdigest()
                sent = await rest.post(
                    channel_id, body | {"nonce": nonce, "enforce_nonce": True}, wanted.screen, urgency=urgency
                )
            self._last_post = before, False
            place = Place(channel_id, int(sent["id"]), token)
            return self._settle_at(place) and bool(token or not maybe_posted)

        await self._write(wanted, send)

    async def _edit(self, wanted: Wanted, place: Place, token: Token | None, urgency: Urgency | Turn) -> None:
        async def send() -> bool:
            sent = await self._change("PATCH", place, token, wanted.screen, urgency)
            if self.place is place and not place.message_id:
                place.message_id = int(sent["id"])
                self.channel.know(place)
                self._owner.moved(self)
            return self.place is place

        await self._write(wanted, send)

    async def _react(self, wanted: Wanted, place: Place, urgency: Urgency | Turn) -> None:
        added = place.reactions
        await self._transport.rest.react(place, wanted.reactions[added], urgency=urgency)
        place.reactions += place.reactions == added  # unless they were all removed meanwhile

    async def _delete(self, place: Place, token: Token | None, urgency: Urgency | Turn) -> None:
        if await _is_done_with(self._change("DELETE", place, token, None, urgency), token):
            self.leftovers = [old for old in self.leftovers if old is not place]

    async def _show_owed(self, place: Place, screen: Screen, token: Token | None, urgency: Urgency | Turn) -> None:
        if await _is_done_with(self._change("PATCH", place, token, screen, urgency), token):
            self._owed, self._shown = None, None if place is self.place else self._shown

    async def _change(
        self, method: str, place: Place, token: Token | None, screen: Screen | None, urgency: Urgency | Turn
    ) -> Any:
        body = message(screen) if screen else None
        if token:
            return await self._transport.rest.change_by_token(method, place, token, body, screen)
        return await self._transport.rest.change(method, place, body, screen, urgency=urgency)

    async def _write(self, wanted: Wanted, send: Callable[[], Awaitable[bool]]) -> None:
        """Discord may apply overlapping writes in either order, so after those the screen is sent once more."""
        self._shown, self._only_write = None, None if self._writes else send
        digest = 0 if wanted.only_key_facts else _digest(wanted)
        self._writes += 1
        try:
            if await send():
                self._shown = (digest, wanted.key_facts) if self._only_write is send else None
                self.version_shown = self.version_shown if wanted.reactions else wanted.version
        finally:
            self._writes -= 1
            self._only_write = None  # or it would keep the screen, and the interaction, in memory

    async def _recover(self, error: Exception, request: _Request, place: Place | None, failures: int) -> bool:
        """Find another way, or wait before trying again. False gives up, until the next touch."""
        code, passing = code_of(error), is_passing(error)
        self.channel.doubtful |= passing and self._last_post[1] and not isinstance(error, Limited)
        lent = self._alive(self.channel.token)
        if code == ErrorCode.UNKNOWN_MESSAGE and place:
            if self.place is place:
                self.lose()
        elif code in (ErrorCode.TOO_OLD_TO_EDIT, ErrorCode.THREAD_ARCHIVED) and not self.moving:
            self.moving = True  # posting also reopens an archived thread
        elif isinstance(error, Limited) and request.token and code != ErrorCode.TOO_OLD_TO_EDIT:
            pass  # the next request goes another way, or waits
        elif isinstance(error, Limited) and lent and self._shown is None and place and not self.moving:
            self.moving = True
        elif request.token and code == ErrorCode.TOO_MANY_FOLLOW_UPS:
            request.token.follow_ups = 0
        elif request.token and not passing and code != ErrorCode.INVALID_FORM_BODY:
            request.token.until = 0
        else:
            if not passing:
                log.warning("%s: Discord refused a message: %s", self._owner.name, describe(error))
            no_new_dm = isinstance(error, Limited) and error.seconds > MAX_PAUSE and self.channel.is_dm and not place
            lasting = not passing or no_new_dm
            if (lasting and self._owner.gives_up(self, code, reacting=request.reacting)) or (
                failures > LAST_TRIES and self._owner.gives_up(self, None, reacting=request.reacting)
            ):
                return False
            pause = min(
                (0.1 if passing else 1) * 2 ** min(failures, 10), MAX_PAUSE if passing else MAX_PAUSE_WHEN_REFUSED
            )
            await self._pause(error.seconds if isinstance(error, Limited) else pause, request)
        return True

    async def _pause(self, seconds: float, failed: _Request) -> None:
        """A token that turns up ends the pause of the bot's own request, and a new screen that of tidying."""
        loop = asyncio.get_running_loop()
        until = loop.time() + seconds
        while (left := until - loop.time()) > 0:
            await asyncio.sleep(min(left, 1))
            request = self._next_request() if self._dirty else None
            if request and ((request.token and not failed.token) or (failed.is_tidying and not request.is_tidying)):
                return

    def _settle_at(self, place: Place, *, clicked: bool = False) -> bool:
        """Of two messages the newer stays, but of two private ones the one in use. Whether that is `place`."""
        old = self.place
        if clicked and place.message_id in self.channel.discarded:
            return False
        self.channel.know(place)
        if clicked and old and old.message_id == place.message_id:
            old.token, old.original = place.token, True
            return True
        if old and not place.ephemeral and 0 < place.message_id < old.message_id:
            self.discard(place)
            return False
        self.place, self.moving = place, False
        if old and old.message_id != (place.message_id or None) and (old.message_id or not clicked):
            self.discard(old)  # one whose id got lost may be the very message that was clicked
        self._owner.moved(self)
        return True

    def _token_for(self, place: Place) -> Token | None:
        return (
            None
            if self._open_to_bot(place) and self._tokens_are_limited(place.channel_id)
            else self._alive(place.token)
        )

    def _tokens_are_limited(self, channel_id: int) -> bool:
        return self._transport.rest.tokens_limited_for(channel_id) > LONG_LIMIT

    def _can_reach(self, place: Place) -> bool:
        return bool(self._alive(place.token)) or self._open_to_bot(place)

    def _open_to_bot(self, place: Place) -> bool:
        return self.channel.reachable and bool(place.message_id) and not place.ephemeral

    def _alive(self, token: Token | None) -> Token | None:
        return token if token and token.until > self._transport.clock.now() else None


async def _is_done_with(request: Awaitable[object], token: Token | None) -> bool:
    """Whether it has succeeded or never will. A token that is refused is given up, for another way."""
    try:
        await request
    except FAILURES as error:
        if code_of(error) == ErrorCode.TOO_OLD_TO_EDIT:
            return True
        if is_passing(error):
            raise
        if token and code_of(error) != ErrorCode.UNKNOWN_MESSAGE:
            token.until = 0
            return False
    return True


def _digest(wanted: Wanted) -> int:
    return hash(msgspec.json.encode(wanted.screen.parts))

"""One message that is kept showing its newest screen.

Its owner calls `touch` when what it should show may have changed. The message then waits for its turn, asks the owner
what is wanted, and makes the one request that brings it closer. It repeats that until nothing is left to do. So at
most one background request is under way, and an outdated screen is never sent.

Its activity goes round like this:

    Idle → Queued → (WaitingForTurn →) Sending → Idle, or the next request

`ways.py` chooses between a token and the bot's own request, and `recovery.py` what to do when either fails.
"""

import asyncio
import logging
from typing import Generic, Protocol, TypeAlias, TypeVar

from discord import Interaction
from msgspec import Struct

from cogs.transport.budget import Turn, Urgency
from cogs.transport.channel import Channel, Place
from cogs.transport.content import Content
from cogs.transport.errors import FAILURES, code_of, describe, may_have_arrived
from cogs.transport.installs import token_of
from cogs.transport.parts import Screen
from cogs.transport.recovery import Remedy, pause_after, remedy_for
from cogs.transport.sender import Sender
from cogs.transport.steps import Delete, Edit, LastEdit, Post, React, Step, is_tidying
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from cogs.transport.ways import Ways

log = logging.getLogger(__name__)

K = TypeVar("K")
MANY_FAILURES = 8  # in a row
LOOK_UP_EVERY = 1  # seconds, during a pause


class Owner(Protocol[K]):
    name: str

    def wanted(self, synced: "SyncedMessage[K]") -> Wanted | None:
        """What the message should show now. None deletes a temporary message, and leaves any other as it stands."""

    def moved(self, synced: "SyncedMessage[K]") -> None:
        """The message's place has changed."""

    def settled(self, synced: "SyncedMessage[K]") -> None:
        """The message has nothing more to send."""

    def gives_up(self, synced: "SyncedMessage[K]", code: int | None, *, reacting: bool) -> bool:
        """Whether to stop trying until the next touch. `code` is that of a refusal, or None after many failures."""


class Idle(Struct, gc=False):
    pass


class Queued(Struct, gc=False):
    """It waits among the redraws for its turn on the CPU."""

    urgency: Urgency


class WaitingForTurn(Struct):
    """It waits in the budget. It holds no task, since tens of thousands can be waiting after an outage."""

    turn: Turn


class Sending(Struct, gc=False):
    """A task makes a request, or pauses after one has failed."""


Activity: TypeAlias = Idle | Queued | WaitingForTurn | Sending


class SyncedMessage(Generic[K]):
    def __init__(
        self, key: K, owner: Owner[K], channel: Channel, transport: Transport, *, temporary: bool, restored: bool
    ) -> None:
        """If it is `restored`, an earlier process may have posted it and never got to note that."""
        self.key = key
        self.place: Place | None = None
        self.leftovers: list[Place] = []  # earlier copies, to be deleted
        self.moving = False  # to be posted again at the bottom of the channel
        self.version_shown = -1
        self._owner = owner
        self._temporary = temporary
        self._ways = Ways(channel, transport)
        self._sender = Sender(transport.rest, may_have_posted=restored)
        self._content = Content()
        self._insisted: tuple[Place, Screen] | None = None
        self._activity: Activity = Idle()
        self._needs_look = False  # the owner is to be asked again what is wanted
        self._failures = 0  # in a row

    @property
    def channel(self) -> Channel:
        return self._ways.channel

    @property
    def idle(self) -> bool:
        return isinstance(self._activity, Idle) and not self._content.is_being_written

    @property
    def has_token(self) -> bool:
        return self.place is not None and self._ways.has_token(self.place)

    @property
    def _transport(self) -> Transport:
        return self._ways.transport

    def touch(self, urgency: Urgency = Urgency.NORMAL) -> None:
        """What is wanted may have changed. `urgency` says how soon to find out, when the CPU is busy."""
        self._needs_look = True
        match self._activity:
            case Idle() if self.idle:
                self._queue(urgency)
            case Queued(queued_as) if urgency < queued_as:
                self._queue(urgency)
            case WaitingForTurn(turn) if not turn.come.done():
                step = self._next_step()
                if step is None or step.token or step.urgency < turn.urgency:
                    turn.come.cancel()  # which has it look again

    def lose(self) -> None:
        """The message is gone, or is to be left as it stands."""
        if self.place:
            self._sender.lost_message_id = self.place.message_id
        self.place = None
        self.version_shown = -1
        self._content.forget()
        self._owner.moved(self)

    def insist_on(self, wanted: Wanted) -> None:
        """The present message is to get this screen, even if it is lost or nothing is wanted before then."""
        if self.place and self.version_shown != wanted.version:
            self._insisted = self.place, wanted.screen
            self.touch()

    def discard(self, place: Place) -> None:
        """Has that message deleted."""
        self._add_leftover(place)
        self.touch()

    async def answer(self, interaction: Interaction, wanted: Wanted, *, new: bool, ephemeral: bool = False) -> bool:
        """Shows the screen in a new message of the interaction's, or in the clicked one. Whether it arrived."""
        answers = self._transport.answers
        clicked = None if new else interaction.message
        token = token_of(interaction, self._transport.clock.now())
        is_original = clicked is not None or not interaction.response.is_done()
        shown = None
        self._needs_look = False
        self._content.begin_write()
        try:
            if clicked:
                outcome = await answers.edit(interaction, wanted.screen)
            else:
                outcome = await answers.post(interaction, wanted.screen, public=not ephemeral)
            message_id = clicked.id if clicked else outcome.message_id
            place = Place(interaction.channel_id or 0, message_id, token, is_original, ephemeral)
            if outcome.is_blocked:
                self._content.note_blocked(wanted)
                if clicked:
                    self._settle_at(place, clicked=True)  # the click was acknowledged, so its token works
            elif outcome.arrived and self._settle_at(place, clicked=clicked is not None) and message_id:
                shown = wanted
            elif outcome.is_in_doubt and is_original and not clicked:
                self._add_leftover(place)  # if it is there, it is better deleted than left to go stale
            return outcome.arrived
        finally:
            self._end_write(shown)
            if self._has_more_to_do() or isinstance(self._activity, WaitingForTurn):
                self.touch()
            else:
                self._owner.settled(self)

    # From one activity to the next.

    def _queue(self, urgency: Urgency) -> None:
        self._activity = Queued(urgency)
        self._transport.redraws.add(self._redraw, urgency)

    def _redraw(self) -> bool:
        if not isinstance(self._activity, Queued):  # it was queued twice, and has had its turn
            return False
        self._go_on()
        return isinstance(self._activity, Sending)

    def _go_on(self, turn: Turn | None = None) -> None:
        """Ends the present activity, and begins the next step if there is one."""
        self._activity = Idle()
        self._needs_look |= turn is not None
        if self._content.is_being_written:  # by an answer, which looks again when it is done
            return
        try:
            step = self._next_step() if self._needs_look else None
            self._needs_look = False
            self._begin(step, turn)
        except Exception:  # a fault in one screen must hold up no other
            log.exception("Unexpected error in %s", self._owner.name)

    def _begin(self, step: Step | None, turn: Turn | None) -> None:
        if step is None:
            self._failures = 0
            self._owner.settled(self)
        elif step.token or (turn and not turn.come.cancelled()):
            self._activity = Sending()
            self._transport.background.spawn(self._send(step, turn or step.urgency), self._owner.name)
        else:
            new_turn = self._transport.budget.reserve(step.urgency)
            self._activity = WaitingForTurn(new_turn)
            new_turn.come.add_done_callback(lambda _: self._go_on(new_turn))

    async def _send(self, step: Step, urgency: Urgency | Turn) -> None:
        try:
            if self._content.is_being_written:  # an answer has begun since the step was chosen
                self._needs_look = True
            else:
                await self._carry_out(step, urgency)
                self._failures = 0
                is_last = isinstance(step, Edit) and not step.wanted.reactions and not self._has_more_to_do()
                self._needs_look = not is_last
        except FAILURES as error:
            self._failures += 1
            await self._recover(error, step)
        finally:
            self._activity = Idle()
        self._go_on()

    def _has_more_to_do(self) -> bool:
        return self._needs_look or not self._content.is_known or bool(self.leftovers) or self._insisted is not None

    # Choosing the next step.

    def _next_step(self) -> Step | None:
        """None if all is as wanted, and also if no way is open until someone lends a token."""
        wanted = self._owner.wanted(self)
        if self.place and wanted is None and self._temporary:
            self._add_leftover(self.place)
            self.lose()
            return self._next_step()
        if self.place and self._ways.has_lapsed(self.place):
            self.lose()  # it may yet be clicked, and is then kept up to date again
            return self._next_step()
        if wanted and (step := self._step_towards(wanted)):
            return step
        return self._tidying_step(is_kept_up=wanted is not None)

    def _step_towards(self, wanted: Wanted) -> Step | None:
        place = self.place
        if self._content.was_blocked(wanted):
            self.version_shown = wanted.version  # or the owner would wait for a screen that will never be there
            return None
        if wanted.may_post and (place is None or self.moving) and (post := self._ways.post(wanted)):
            return post
        if place is None:
            return None
        if not self._content.matches(wanted, is_edit_free=self._ways.token_for(place) is not None):
            return self._ways.update(place, wanted)
        if place.reactions < len(wanted.reactions):
            return React(place, wanted.reactions[place.reactions], token=None, urgency=Urgency.NORMAL)
        self.version_shown = wanted.version
        return None

    def _tidying_step(self, *, is_kept_up: bool) -> Step | None:
        if self._insisted:
            place, screen = self._insisted
            shows_something_newer = is_kept_up and place is self.place
            if self._ways.can_reach(place) and not shows_something_newer:
                return LastEdit(place, screen, token=self._ways.token_for(place), urgency=Urgency.BACKGROUND)
            self._insisted = None
        self.leftovers = [place for place in self.leftovers if self._ways.can_reach(place)]
        if not self.leftovers:
            return None
        return Delete(self.leftovers[0], token=self._ways.token_for(self.leftovers[0]), urgency=Urgency.BACKGROUND)

    # Carrying it out.

    async def _carry_out(self, step: Step, urgency: Urgency | Turn) -> None:
        match step:
            case Post():
                await self._post(step, urgency)
            case Edit():
                await self._edit(step, urgency)
            case React():
                await self._sender.react(step, urgency)
            case LastEdit(place):
                if await self._sender.tidy(step, urgency):
                    self._insisted = None
                    if place is self.place:
                        self._content.forget()
            case Delete(place):
                if await self._sender.tidy(step, urgency):
                    self.leftovers = [other for other in self.leftovers if other is not place]

    async def _post(self, step: Post, urgency: Urgency | Turn) -> None:
        channel_id = await self.channel.open()
        # A temporary message with other key facts is another message, and must not pass for a repeat.
        occasion = step.wanted.key_facts if self._temporary else None
        identity = f"{self._owner.name} {self.key} {occasion}"
        shown = None
        self._content.begin_write()
        try:
            place, is_sure = await self._sender.post(step, channel_id, urgency, identity=identity, replacing=self.place)
            if self._settle_at(place) and is_sure:
                shown = step.wanted
        finally:
            self._end_write(shown)

    async def _edit(self, step: Edit, urgency: Urgency | Turn) -> None:
        shown = None
        self._content.begin_write()
        try:
            message_id = await self._sender.edit(step, urgency)
            if step.place is self.place:
                shown = step.wanted
                if not step.place.message_id:
                    step.place.message_id = message_id
                    self.channel.know(step.place)
                    self._owner.moved(self)
        finally:
            self._end_write(shown)

    def _end_write(self, shown: Wanted | None) -> None:
        self._content.end_write(shown)
        if shown and not shown.reactions:
            self.version_shown = shown.version

    def _settle_at(self, place: Place, *, clicked: bool = False) -> bool:
        """A screen has arrived in this place. Returns whether that is now the message that is kept up to date.

        Of two public messages the newer stays, and of two private ones the one that was used last.
        """
        old = self.place
        if clicked and place.message_id in self.channel.discarded:
            return False
        self.channel.know(place)
        is_same = old is not None and place.message_id != 0 and old.message_id == place.message_id
        if old and is_same and clicked:
            old.token = place.token
            old.original = True
            return True
        if old and not place.ephemeral and place.message_id and place.message_id < old.message_id:
            self.discard(place)
            return False
        self.place = place
        self.moving = False
        may_be_the_clicked_one = clicked and old is not None and not old.message_id
        if old and not is_same and not may_be_the_clicked_one:
            self.discard(old)
        self._owner.moved(self)
        return True

    def _add_leftover(self, place: Place) -> None:
        self.channel.discard(place.message_id)
        self.leftovers.append(place)

    # After a failure.

    async def _recover(self, error: Exception, step: Step) -> None:
        if self._sender.may_have_posted and may_have_arrived(error):
            self.channel.doubtful = True
        can_borrow = self._ways.lent_token() is not None
        remedy = remedy_for(error, step, is_moving=self.moving, can_borrow_token=can_borrow, is_dm=self.channel.is_dm)
        match remedy, step:
            case Remedy.FORGET_MESSAGE, Edit(place) | React(place) if place is self.place:
                self.lose()
            case Remedy.POST_ANEW, _:
                self.moving = True
            case Remedy.STOP_POSTING_BY_TOKEN, _ if step.token:
                step.token.follow_ups = 0
            case Remedy.GIVE_UP_TOKEN, _ if step.token:
                step.token.give_up()
            case Remedy.SKIP_SCREEN, Post() | Edit():
                log.warning("%s: the server's AutoMod blocked a message", self._owner.name)
                self._content.note_blocked(step.wanted)
            case Remedy.ASK_OWNER | Remedy.WAIT, _:
                if self._owner_gives_up(error, step, is_refusal=remedy is Remedy.ASK_OWNER):
                    return  # if it has been touched meanwhile, it looks again
                await self._pause(pause_after(error, self._failures), step)
        self._needs_look = True

    def _owner_gives_up(self, error: Exception, step: Step, *, is_refusal: bool) -> bool:
        reacting = isinstance(step, React)
        if is_refusal:
            log.warning("%s: Discord refused a message: %s", self._owner.name, describe(error))
            if self._owner.gives_up(self, code_of(error), reacting=reacting):
                return True
        return self._failures > MANY_FAILURES and self._owner.gives_up(self, None, reacting=reacting)

    async def _pause(self, seconds: float, failed: Step) -> None:
        """A token that turns up ends the pause of the bot's own request, and a new screen ends that of tidying."""
        loop = asyncio.get_running_loop()
        until = loop.time() + seconds
        while (left := until - loop.time()) > 0:
            await asyncio.sleep(min(left, LOOK_UP_EVERY))
            if self._needs_look and (step := self._next_step()):
                has_new_way = step.token is not None and failed.token is None
                if has_new_way or (is_tidying(failed) and not is_tidying(step)):
                    return

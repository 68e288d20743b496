"""What all messages that notify people have in common."""

from collections.abc import Iterable
from typing import ClassVar, Self

from msgspec.structs import replace

from cogs.table.messages.context import Context, Synced
from cogs.table.messages.kind import Kind
from cogs.table.screens.scene import Scene
from cogs.transport.budget import Urgency
from cogs.transport.parts import Part, Screen, link, row, screen, text
from cogs.transport.wanted import Wanted


class Ping(Kind, frozen=True):
    """Its fields name its occasion. It is sent once for that, and a failure lasts for that occasion only.

    It goes to the channel. While nothing can be posted there, each of its people gets a copy by DM.
    """

    is_temporary = True
    may_go_by_dm: ClassVar[bool] = True
    never_twice: ClassVar[bool] = False  # It is worth the bot's own request, whose nonce rules out a twin.
    dm_of: int | None

    @classmethod
    def occasions(cls, context: Context) -> Iterable[Self]:
        """The pings of this kind that the table calls for now, with no `dm_of`."""
        raise NotImplementedError

    def people(self, context: Context) -> tuple[int, ...]:
        raise NotImplementedError

    def content(self, context: Context, scene: Scene, mentions: str) -> tuple[str, list[Part | None]]:
        """Its words and its buttons."""
        raise NotImplementedError

    def is_wanted(self, context: Context) -> bool:
        return bool(self.people(context))

    @property
    def reader(self) -> int | None:
        return self.dm_of

    @property
    def is_in_dm(self) -> bool:
        return self.dm_of is not None

    @classmethod
    def due(cls, context: Context) -> list[Self]:
        due = []
        for ping in cls.occasions(context):
            due.append(ping)
            if cls.may_go_by_dm and ping not in context.done and not _can_post(context):
                reachable = [each for each in ping.people(context) if each not in context.readers.closed_dms]
                due += [replace(ping, dm_of=user_id) for user_id in reachable]
        return due

    def wanted(self, context: Context) -> Wanted | None:
        if self not in context.due or not self.is_wanted(context):
            return None
        return Wanted(
            self._screen(context),  # It is drawn now, since its people may have come by the time that it is sent.
            context.table.clock.wait,
            Urgency.BACKGROUND if context.is_unwatched else Urgency.NORMAL,
            key_facts=context.table.may_race_alone and context.table.stage,  # That decides whether Ready is on offer.
            may_post=self not in context.done,
            once=self.never_twice,
        )

    def on_settled(self, context: Context, synced: Synced) -> None:
        if synced.place and self not in context.done:
            context.done.add(self)
            if self.is_temporary:
                synced.touch()  # It may have done its job by being posted.
            else:
                synced.lose()  # It stays as it is.

    def on_refused(self, context: Context, synced: Synced, code: int, *, reacting: bool) -> bool:
        context.done.add(self)
        synced.lose()
        return True

    def _screen(self, context: Context) -> Screen:
        scene = context.scene(self.dm_of)
        people = (self.dm_of,) if self.dm_of else self.people(context)
        words, buttons = self.content(context, scene, " ".join(f"<@{user_id}>" for user_id in people))
        to_table = link(scene.say("button.table"), context.board_url) if self.dm_of else None
        return Screen(screen(text(words), row(*buttons, to_table)).parts, pings=people)


def wanting_pings(context: Context, seats: Iterable[int]) -> tuple[int, ...]:
    """The people in these seats who are still playing, unless they have turned pings off."""
    players = [context.table.seats[seat] for seat in seats]
    return tuple([p.user_id for p in players if p.user_id and p.is_playing and context.readers.people[p.user_id].pings])


def _can_post(context: Context) -> bool:
    token = context.channel.token
    return context.channel.reachable or bool(token and token.until > context.now and token.follow_ups != 0)

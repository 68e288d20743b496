"""The kinds of ping, each with when it is due, whom it is for and what it says."""

from typing import Self, TypeAlias

from cogs.table.clicks import Notify
from cogs.table.messages.board import BOARD
from cogs.table.messages.context import Context
from cogs.table.messages.kind import message_kind
from cogs.table.messages.ping import Ping, wanting_pings
from cogs.table.screens.board import call_buttons
from cogs.table.screens.result import race_summary, review_button
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Part, Style, button, timestamp
from engine.table.absence import MISSES_UNTIL_AWAY
from engine.table.seat import Away, Present
from engine.table.waits import ping_at

Content: TypeAlias = tuple[str, list[Part | None]]


@message_kind
class Invitation(Ping, frozen=True):
    """Asks people to a lobby. It goes when all of them have sat down."""

    may_go_by_dm = False
    never_twice = True
    match_number: int

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        is_due = context.invited and context.table.stage == "lobby"
        return [cls(None, context.table.match_number)] if is_due else []

    def people(self, context: Context) -> tuple[int, ...]:
        return context.invited.people if context.invited else ()

    def is_wanted(self, context: Context) -> bool:
        """It goes below the lobby, and stays if that has to be posted again."""
        return bool(self.people(context)) and (context.is_posted(BOARD) or context.is_posted(self))

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        assert context.invited
        occasion = context.invited.occasion
        opt_out = button(scene.say("button.notify_off"), Notify("off").id) if occasion == "notify" else None
        words = scene.say(f"invitation.{occasion}", mentions=mentions, host=scene.host_name)
        return words, [scene.button("join", Style.PRIMARY, "ping"), opt_out]


@message_kind
class TableDealt(Ping, frozen=True):
    """Calls people to a table that a tournament or a split has dealt for them."""

    may_go_by_dm = False
    never_twice = True

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        table = context.table
        is_due = (table.fixture or table.split_from) and table.is_running and context.is_posted(BOARD)
        return [cls(None)] if is_due or cls(None) in context.done else []

    def people(self, context: Context) -> tuple[int, ...]:
        return tuple(seat.user_id for seat in context.table.seats if seat.user_id and seat.is_playing)

    def is_wanted(self, context: Context) -> bool:
        # The ping is what adds them to the thread, so it is sent even if their DMs were quicker.
        someone_is_missing = any(seat.is_present and not seat.took_part for seat in context.table.seats)
        return context.table.is_running and (someone_is_missing or self not in context.done)

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        return scene.say("ping.dealt", mentions=mentions), [scene.button("hand", Style.PRIMARY)]


@message_kind
class Missed(Ping, frozen=True):
    """Tells someone that they have missed a turn, and what comes next. It comes even with pings off."""

    seat: int
    wait: int

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        table, pings = context.table, []
        for number, seat in enumerate(table.seats if table.is_running and not table.clock.is_paused else ()):
            if isinstance(seat.status, Away):
                pings.append(cls(None, number, seat.status.since_wait))
            elif isinstance(seat.status, Present) and seat.status.misses:
                pings.append(cls(None, number, wait=seat.status.misses[-1]))
        return pings

    def people(self, context: Context) -> tuple[int, ...]:
        user_id = context.table.seats[self.seat].user_id
        return (user_id,) if user_id else ()

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        status = context.table.seats[self.seat].status
        if isinstance(status, Away):
            return scene.say("ping.away", mentions=mentions, when=timestamp(status.resigns_at)), [scene.back_button()]
        assert isinstance(status, Present)
        words = scene.say("ping.missed", mentions=mentions, n=MISSES_UNTIL_AWAY - len(status.misses))
        return words, [scene.button("hand")]


@message_kind
class YourMove(Ping, frozen=True):
    """Tells the people who are waited for. It goes when the wait is over."""

    wait: int

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        ping, due_at = cls(None, context.table.clock.wait), ping_at(context.table)
        # An outage puts off the ping's time, which must not make a second one of a ping that has gone out.
        return [ping] if due_at is not None and (due_at <= context.now or ping in context.done) else []

    def people(self, context: Context) -> tuple[int, ...]:
        return wanting_pings(context, context.table.awaited)

    def is_wanted(self, context: Context) -> bool:
        people = self.people(context)
        return self.dm_of in people if self.dm_of else bool(people)

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        table, say = scene.table, scene.say
        assert table.deal
        if table.may_race_alone:
            return say("ping.alone", mentions=mentions) + scene.clock(), [*call_buttons(scene, "ping")]
        if table.stage == "call" and self.dm_of:
            return say("ping.by_dm", mentions=mentions), []
        if table.stage == "call":
            return say("ping.grabac", mentions=mentions), [*call_buttons(scene, "ping")]
        return say(f"ping.{table.deal.phase}", mentions=mentions), [scene.button("hand")]


@message_kind
class ComeBack(Ping, frozen=True):
    """Tells the people whom a paused match is waiting for. It comes even with pings off."""

    wait: int

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        clock = context.table.clock
        return [cls(None, clock.wait)] if clock.is_paused else []

    def people(self, context: Context) -> tuple[int, ...]:
        return tuple(seat.user_id for seat in context.table.seats if seat.user_id and seat.is_away)

    def is_wanted(self, context: Context) -> bool:
        return self.dm_of is None or self.dm_of in self.people(context)

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        return scene.say("ping.paused", mentions=mentions, when=scene.lapses()), [scene.back_button()]


@message_kind
class RaceNews(Ping, frozen=True):
    """Tells everyone how a Grabac went that they raced alone. It stays in the channel."""

    is_temporary = False
    never_twice = True
    match_number: int
    deal_number: int

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        table = context.table
        race = table.match and table.match.raced_alone
        return [cls(None, table.match_number, race.deal_number)] if race else []

    def people(self, context: Context) -> tuple[int, ...]:
        return wanting_pings(context, range(len(context.table.seats)))

    def is_wanted(self, context: Context) -> bool:
        return True  # It is news even if nobody wants a ping.

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        return f"{mentions} {race_summary(scene)}".lstrip(), [review_button(scene, self.deal_number)]


@message_kind
class SeatIsFree(Ping, frozen=True):
    """Keeps the promise to those who pressed Join during the match. It stays in the channel."""

    is_temporary = False
    never_twice = True
    match_number: int

    @classmethod
    def occasions(cls, context: Context) -> list[Self]:
        table = context.table
        return [cls(None, table.match_number)] if table.waiting and not table.is_running else []

    def people(self, context: Context) -> tuple[int, ...]:
        return tuple(person.id for person in context.table.waiting)

    def content(self, context: Context, scene: Scene, mentions: str) -> Content:
        key = "ping.table_closed" if scene.table.stage == "closed" else "ping.match_over"
        return scene.say(key, mentions=mentions), []

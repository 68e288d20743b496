"""`/dimnjak daily` and the puzzle's buttons."""

from dataclasses import dataclass, field
from functools import partial
from zoneinfo import ZoneInfo

from discord import Interaction, app_commands

from cogs.common.days import day_at, moment_of
from cogs.common.markup import CardFaces
from cogs.common.places import server_of
from cogs.common.sharing import Sharing
from cogs.common.store_cog import StoreCog
from cogs.daily.clicks import OpenDaily, OpenDay, OtherDays, PuzzleTap, ShareAttempt
from cogs.daily.picks import LatestPicks
from cogs.daily.screens import AttemptScreens, other_days, shared_result
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.installs import in_own_dm
from cogs.transport.parts import MAX_CHOICES, Screen, note
from data.store.league.roster import Identity
from data.store.puzzle import attempts
from data.store.puzzle.puzzles import Puzzles
from engine.cards import HAND_SIZE, Cards
from engine.puzzle.attempt import Attempt, give_up, grab, undo
from engine.puzzle.days import Day, last_closed
from engine.refusal import Refused

PRACTICE_DAYS = 21  # how many past dates can be practised


@dataclass(eq=False)
class DailyPuzzle(StoreCog):
    puzzles: Puzzles
    faces: CardFaces
    sharing: Sharing
    _picks: LatestPicks = field(default_factory=LatestPicks, init=False)

    @app_commands.command(description=described("command.daily"), extras=UNDER_DIMNJAK)
    async def daily(self, interaction: Interaction) -> None:
        await self._open_today(interaction)

    async def on_click(self, interaction: Interaction, click: OpenDaily) -> None:
        match click:
            case PuzzleTap():
                await self.answers.update(interaction, await self._after_tap(interaction, click))
            case ShareAttempt(day):
                await self._share(interaction, day)
            case OtherDays():
                shown = other_days(self.voice(interaction), *await self._other_days(interaction))
                await self.answers.tell(interaction, shown)
            case OpenDay(day):
                await self._open_other(interaction, day)
            case _:
                await self._open_today(interaction)

    async def _open_today(self, interaction: Interaction) -> None:
        day = self._today(interaction)
        await self._provide(interaction, day)
        attempt = await attempts.open_daily(self.database, *_caller(interaction), day, self.clock.now())
        await self._show_anew(interaction, attempt)
        if attempt.practice:  # their real attempt at this date has been erased
            await self.answers.tell(interaction, note(self.voice(interaction)("daily.spent")))

    async def _open_other(self, interaction: Interaction, day: Day) -> None:
        days, _ = await self._other_days(interaction)
        if day not in days:
            raise Refused("stale")
        await self._provide(interaction, day)
        opening = attempts.open_daily if day > last_closed(self.clock.now()) else attempts.open_practice
        await self._show_anew(interaction, await opening(self.database, *_caller(interaction), day, self.clock.now()))

    async def _other_days(self, interaction: Interaction) -> tuple[list[Day], dict[Day, Attempt]]:
        """Returns the dates on offer, the newest first, and the person's attempts at them.

        Those are the recent dates for practice, and any that the person has begun and that is not over everywhere.
        """
        now = self.clock.now()
        closed = range(last_closed(now), last_closed(now) - PRACTICE_DAYS, -1)
        own = await attempts.attempts_since(self.database, interaction.user.id, closed[-1], now)
        return sorted({*own, *closed} - {self._today(interaction)}, reverse=True)[:MAX_CHOICES], own

    async def _provide(self, interaction: Interaction, day: Day) -> None:
        if not await self.puzzles.has(day):
            await self.answers.defer(interaction)  # the search for a pool has no upper bound
            await self.puzzles.provide(day)

    async def _show_anew(self, interaction: Interaction, attempt: Attempt) -> None:
        await self.answers.deliver(interaction, await self._screen(interaction, attempt))

    async def _after_tap(self, interaction: Interaction, tap: PuzzleTap) -> Screen:
        """A tap that is doubled, or made on an outdated screen, only brings that screen up to date."""
        user_id, now = interaction.user.id, self.clock.now()
        attempt = await attempts.find_attempt(self.database, user_id, tap.day, now, practice=bool(tap.practice))
        if attempt.ending or attempt.stamp != tap.stamp:
            return await self._screen(interaction, attempt)
        message_id = interaction.message.id if interaction.message else 0
        picks = self._picks.after(message_id, attempt, tap)
        if not set(picks) <= set(attempt.pool):  # the screen is from an earlier practice of the same day
            return await self._screen(interaction, attempt)
        self._picks.remember(message_id, attempt, picks if len(picks) < HAND_SIZE else ())
        if len(picks) == HAND_SIZE:
            change = partial(grab, cards=picks, now=now)
        elif tap.verb == "undo":
            change = partial(undo, now=now)
        elif tap.verb == "give_up":
            change = partial(give_up, now=now)
        else:
            return self._screens(interaction, attempt, picks).playing(asking=tap.verb == "ask")
        attempt = await attempts.change_attempt(self.database, user_id, attempt, change)
        return await self._screen(interaction, attempt, grabbed=len(picks) == HAND_SIZE)

    def _screens(self, interaction: Interaction, attempt: Attempt, picks: Cards = ()) -> AttemptScreens:
        say = self.voice(interaction)
        return AttemptScreens(say, self.faces.for_reader(say), attempt, picks)

    async def _screen(self, interaction: Interaction, attempt: Attempt, *, grabbed: bool = False) -> Screen:
        screens = self._screens(interaction, attempt)
        if not attempt.ending:
            return screens.playing(grabbed=grabbed)
        today, user_id = self._today(interaction), interaction.user.id
        begun = await attempts.attempts_since(self.database, user_id, today, self.clock.now())
        is_today_done = attempt.day == today or (today in begun and begun[today].ending)
        next_at = moment_of(today + 1, self._zone(interaction)) if is_today_done else None
        streak = await attempts.streak(self.database, user_id, today)
        return screens.result(streak, next_at, has_list=not in_own_dm(interaction))

    async def _share(self, interaction: Interaction, day: Day) -> None:
        say, user_id = self.public_voice(interaction), interaction.user.id
        attempt = await attempts.find_attempt(self.database, user_id, day, self.clock.now(), practice=False)
        if not attempt.ending:
            raise Refused("stale")

        async def draw() -> Screen:
            return shared_result(say, attempt, await attempts.streak_on(self.database, user_id, day))

        await self.sharing.share(interaction, say, f"daily {day} {user_id}", draw)

    def _zone(self, interaction: Interaction) -> ZoneInfo:
        return self.servers.settings(server_of(interaction)).zone

    def _today(self, interaction: Interaction) -> Day:
        return day_at(self.clock.now(), self._zone(interaction))


def _caller(interaction: Interaction) -> tuple[int, int, Identity]:
    """Returns the server, the user's id and their names."""
    user = interaction.user
    return server_of(interaction), user.id, Identity(user.display_name, user.name)

"""`/dimnjak daily` and the puzzle's buttons."""

from dataclasses import dataclass, field
from functools import partial
from zoneinfo import ZoneInfo

from discord import Interaction, app_commands

from cogs.common.daily_link import OpenDaily, day_at, moment_of
from cogs.common.markup import CardFaces
from cogs.common.places import server_of
from cogs.common.sharing import Sharing
from cogs.common.store_cog import StoreCog
from cogs.daily.clicks import OpenDay, OtherDays, PuzzleTap, ShareAttempt
from cogs.daily.screens import Sheet, other_days, shared_result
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

PRACTICE_DAYS = 21
MOST_PICKING = 1000  # sheets whose picks are remembered


@dataclass(eq=False)
class DailyPuzzle(StoreCog):
    puzzles: Puzzles
    faces: CardFaces
    sharing: Sharing
    _picks: dict[int, tuple[Attempt, Cards]] = field(default_factory=dict, init=False)  # by message, the latest last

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
        if attempt.practice:
            await self.answers.tell(interaction, note(self.voice(interaction)("daily.spent")))

    async def _open_other(self, interaction: Interaction, day: Day) -> None:
        days, _ = await self._other_days(interaction)
        if day not in days:
            raise Refused("stale")
        await self._provide(interaction, day)
        opening = attempts.open_daily if day > last_closed(self.clock.now()) else attempts.open_practice
        await self._show_anew(interaction, await opening(self.database, *_caller(interaction), day, self.clock.now()))

    async def _other_days(self, interaction: Interaction) -> tuple[list[Day], dict[Day, Attempt]]:
        """Newest first: the dates that they have begun and that are not over everywhere, then those for practice."""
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
        attempt = await attempts.find_attempt(self.database, user_id, tap.day, bool(tap.practice), now)
        if attempt.ending or attempt.stamp != tap.stamp:
            return await self._screen(interaction, attempt)
        sheet = interaction.message.id if interaction.message else 0
        picks = self._picks_after(sheet, attempt, tap)
        if not set(picks) <= set(attempt.pool):  # from an earlier practice of the same day
            return await self._screen(interaction, attempt)
        self._note_picks(sheet, attempt, picks if len(picks) < HAND_SIZE else ())
        if len(picks) == HAND_SIZE:
            change, verb = partial(grab, cards=picks, now=now), "grab"
        elif tap.verb in ("undo", "give_up"):
            change, verb = partial(undo if tap.verb == "undo" else give_up, now=now), tap.verb
        else:
            return await self._screen(interaction, attempt, picks, tap.verb)
        attempt = await attempts.change_attempt(self.database, user_id, attempt, change)
        return await self._screen(interaction, attempt, verb=verb)

    def _picks_after(self, sheet: int, attempt: Attempt, tap: PuzzleTap) -> Cards:
        """A quick tap is made on a screen that does not show the last pick yet."""
        picked_in, latest = self._picks.get(sheet, (None, ()))
        picks = latest if picked_in == attempt and tap.verb == "card" else tap.picks
        others = tuple(card for card in picks if card != tap.card)
        return (*others, tap.card) if tap.verb == "card" and tap.card not in tap.picks else others

    def _note_picks(self, sheet: int, attempt: Attempt, picks: Cards) -> None:
        self._picks.pop(sheet, None)
        self._picks[sheet] = attempt, picks
        if len(self._picks) > MOST_PICKING:
            del self._picks[next(iter(self._picks))]

    async def _screen(self, interaction: Interaction, attempt: Attempt, picks: Cards = (), verb: str = "") -> Screen:
        say = self.voice(interaction)
        sheet = Sheet(say, self.faces.for_reader(say), attempt, picks)
        if not attempt.ending:
            return sheet.playing(verb)
        today, user_id = self._today(interaction), interaction.user.id
        begun = await attempts.attempts_since(self.database, user_id, today, self.clock.now())
        is_done = attempt.day == today or (today in begun and begun[today].ending)
        next_at = moment_of(today + 1, self._zone(interaction)) if is_done else 0
        streak = await attempts.streak(self.database, user_id, today)
        return sheet.result(streak, next_at, has_list=not in_own_dm(interaction))

    async def _share(self, interaction: Interaction, day: Day) -> None:
        say, user_id = self.public_voice(interaction), interaction.user.id
        attempt = await attempts.find_attempt(self.database, user_id, day, False, self.clock.now())
        if not attempt.ending:
            raise Refused("stale")

        async def draw() -> Screen:
            return shared_result(say, attempt, await attempts.streak(self.database, user_id, self._today(interaction)))

        await self.sharing.share(interaction, say, f"daily {day} {user_id}", draw)

    def _zone(self, interaction: Interaction) -> ZoneInfo:
        return self.servers.settings(server_of(interaction)).zone

    def _today(self, interaction: Interaction) -> Day:
        return day_at(self.clock.now(), self._zone(interaction))


def _caller(interaction: Interaction) -> tuple[int, int, Identity]:
    user = interaction.user
    return server_of(interaction), user.id, Identity(user.display_name, user.name)

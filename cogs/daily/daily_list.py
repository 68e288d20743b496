"""Who solved a date's puzzle in a server. Nothing here shows a card."""

from dataclasses import dataclass

from discord import Interaction

from cogs.common.days import day_at
from cogs.common.names import Names
from cogs.common.paging import is_own_message, page_buttons
from cogs.common.places import server_of
from cogs.common.roster import Roster
from cogs.common.store_cog import StoreCog
from cogs.daily.clicks import ShowDailyList
from cogs.daily.screens import play_button
from cogs.transport.installs import is_on_ephemeral
from cogs.transport.parts import Accent, Screen, box, button, divider, row, screen, text
from data.language.puzzles import day_in_words, score_in_words
from data.language.voice import Voice
from data.store.league.leaderboard import NAMESAKE_ROWS
from data.store.puzzle.puzzle_lists import DayList, Solver, day_list
from engine.puzzle.days import Day

MORNING_ROWS = 5


@dataclass(eq=False)
class DailyLists(StoreCog):
    roster: Roster

    async def on_click(self, interaction: Interaction, click: ShowDailyList) -> None:
        in_place = not click.as_new_message and is_own_message(interaction)
        public = in_place and not is_on_ephemeral(interaction)
        answer = self.answers.update if in_place else self.answers.tell
        await answer(interaction, await self.screen(interaction, click.day, click.page, public=public))

    async def screen(
        self, interaction: Interaction, day: Day | None = None, number: int = 0, *, public: bool
    ) -> Screen:
        """Draws a page of that day's list, or of today's, for the whole channel or for the caller alone."""
        await self.roster.refresh(interaction)
        guild_id = server_of(interaction)
        today = day_at(self.clock.now(), self.servers.settings(guild_id).zone)
        results = await day_list(self.database, guild_id, day or today, number)
        self.roster.check_shown(guild_id, [row for row in results.rows if row.user_id != interaction.user.id])
        say = self.public_voice(interaction) if public else self.voice(interaction)
        return list_screen(say, results, today, interaction.user.id)


def list_screen(say: Voice, results: DayList, today: Day, user_id: int) -> Screen:
    day = results.day
    own_elsewhere = [solver for solver in results.solvers if solver.user_id == user_id and solver not in results.rows]
    labels = say("standings.previous"), say("standings.next")
    return screen(
        box(
            text(f"### {say('daily.title')}", f"-# {day_in_words(say, day)}"),
            text(*_lines(say, results, results.rows, user_id)) if results.rows else text(say("daily.nobody")),
            *([divider(), text(*_lines(say, results, own_elsewhere, user_id))] if own_elsewhere else []),
            text(f"-# {_tally(say, results)} {say('daily.order')}"),
            accent=Accent.GOLD,
        ),
        row(*page_buttons(labels, results.number, results.pages, lambda to: ShowDailyList(day, to).id)),
        row(
            button(say("daily.day_before"), ShowDailyList(day - 1).id),
            button(say("daily.day_after"), ShowDailyList(day + 1).id, enabled=day < today),
        ),
        row(play_button(say)),
    )


def morning_screen(say: Voice, yesterday: DayList) -> Screen:
    lines = _lines(say, yesterday, yesterday.solvers[:MORNING_ROWS])
    results = text(f"**{say('morning.yesterday')}**", *lines, f"-# {_tally(say, yesterday)}")
    return screen(
        box(
            text(f"### {say('daily.title')}", f"-# {day_in_words(say, yesterday.day + 1)}", say("daily.goal")),
            *([divider(), results] if yesterday.entrants else []),
            accent=Accent.GOLD,
        ),
        row(play_button(say), button(say("daily.list"), morning_id(yesterday))),
    )


def morning_id(yesterday: DayList) -> str:
    """Returns the id of the post's List button, by which a morning's post is recognised in its channel."""
    return ShowDailyList(yesterday.day + 1, as_new_message=1).id


def _lines(say: Voice, results: DayList, shown: list[Solver], user_id: int = 0) -> list[str]:
    names = Names(say, [*results.solvers[:NAMESAKE_ROWS], *shown])

    def name_of(solver: Solver) -> str:
        name = names.marked_up(solver)
        return say("standings.you", name=name) if solver.user_id == user_id else name

    return [f"{each.rank}\\. {name_of(each)} · {score_in_words(say, each.grabs, each.seconds)}" for each in shown]


def _tally(say: Voice, results: DayList) -> str:
    return say("daily.tally", solved=len(results.solvers), of=results.entrants)

"""The `play` command: one deal against the computer, at a running table in the terminal."""

import asyncio
import secrets
from collections.abc import Awaitable
from contextlib import closing
from random import Random

from console import screens
from console.commands import move_in, request_in
from console.streams import typed_lines
from console.styling import new_console, prose, standings
from console.terminal import Terminal
from data.language.hints import Wording
from data.language.narration import explain
from data.language.voice import Voice
from engine.actions import Dalje, Sulundar
from engine.cards import Cards
from engine.computer import advise
from engine.live.clock import SteppedClock
from engine.live.services import Services
from engine.live.table import LiveTable
from engine.options import CLOCK_OFF, Language, Options
from engine.refusal import Refused
from engine.rules import Level
from engine.table.events import Moved, SaidReady, Shown
from engine.table.lobby import open_table
from engine.table.match import deal_first
from engine.table.seat import Person, Seat, computer_seat
from engine.table.state import Table
from engine.table.waits import RACE_SECONDS
from engine.view import View, view_of

YOU, YOUR_ID = 0, 1
PAUSE_SECONDS = 1.0  # before a computer's move, so that it can be followed
SHOUT_SECONDS = 6.0  # instead, when the person has just been dealt a combination out of turn
_SEEDS = 10**9


def play(players: int, level: Level, seed: int | None, language: Language) -> int:
    say, lines = Voice(language), typed_lines()
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    terminal = Terminal(new_console(), lines, live=lines.isatty())
    try:
        Game(terminal, say, dealt_table(players, level, seed)).run()
        farewell = "terminal.again"
    except (EOFError, KeyboardInterrupt):
        farewell = "terminal.left"
    terminal.close_prompt()
    terminal.show(prose(say(farewell, players=players, level=level, seed=seed)))
    return 0


def dealt_table(players: int, level: Level, seed: int) -> Table:
    seats = Seat(Person(YOUR_ID, "")), *(computer_seat(number, level) for number in range(players - 1))
    lobby = open_table("", seats, "", Options(turn_seconds=CLOCK_OFF), now=0, rng=Random(seed))
    return deal_first(lobby, now=0, rng=Random(seed))


async def _keep_nothing(before: Table, after: Table) -> Table:
    return after


class Game:
    """The table's time passes only when this lets it. Leaving, by `quit` or the end of the input, raises `EOFError`."""

    def __init__(self, terminal: Terminal, say: Voice, table: Table) -> None:
        self._terminal = terminal
        self._say = say
        self._clock = SteppedClock()
        self._names = [say("terminal.you"), *(say(f"computer.{seat.name}") for seat in table.seats[1:])]
        assert table.match
        self.live = LiveTable(table, Services(self._clock, Random(table.match.lot)), _keep_nothing, self._show_news)
        self._loop = asyncio.new_event_loop()
        self._offered: Cards = ()  # the last combination for which the computers waited
        self._watching = False  # The person has stopped looking for grabs.

    def run(self) -> None:
        live = self.live
        with closing(self._loop):
            self._terminal.show(*screens.welcome(self._say, self._names, live.table.seats[-1].level))
            live.show(live.table)
            while live.table.stage != "result":
                if live.table.stage == "play":
                    self._next_move()
                elif live.table.stage == "call":
                    self._call_grabac()
                else:
                    self._next_grab()
        self._terminal.close_prompt()
        self._terminal.show(screens.BLANK, *map(prose, standings(self._say, self._names, self._view.scores, over=True)))

    @property
    def _view(self) -> View:
        assert self.live.table.deal
        return view_of(self.live.table.deal, YOU)

    def _next_move(self) -> None:
        view = self._view
        # Nobody shouts before the person's first move, while they are still reading.
        if YOU in view.awaited and not (view.events and self.live.computers.is_planning):
            self._show_board()
            self._hear(until=None)
        elif view.phase == "odzacar" or not self._interrupted():
            self._step()

    def _interrupted(self) -> bool:
        """Whether the person moves in the pause before a computer does. A pipe is read only on its turn."""
        if not self._terminal.live:
            return False
        view, seconds, deal = self._view, PAUSE_SECONDS, self.live.table.deal
        if Sulundar in view.legal and view.hand != self._offered and deal and deal.actions[-1:] != (Dalje(YOU),):
            self._offered, seconds = view.hand, SHOUT_SECONDS
            self._show_board()
        return self._hear(until=self._terminal.now() + seconds)

    def _call_grabac(self) -> None:
        self._terminal.show(prose(self._say("terminal.grabac", seconds=RACE_SECONDS)))
        if self._terminal.live:
            self._terminal.show(prose(self._say("terminal.ready")))
            if request_in(self._terminal.read() or "") == "quit":
                raise EOFError
        self._finish(self.live.send(SaidReady(YOUR_ID)))
        self._step()  # past the countdown
        self._finish(self.live.send(Shown(self.live.table.clock.wait)))

    def _next_grab(self) -> None:
        if self._watching:
            moved = self._interrupted()
        else:
            self._show_board()
            moved = self._hear(until=self._terminal.now() + self._clock.until_next)
        if not moved:
            self._step()

    def _hear(self, until: float | None) -> bool:
        """Answer what is typed until the person has moved, or the time has come."""
        while (line := self._terminal.read(until)) is not None:
            match request_in(line):
                case "quit":
                    raise EOFError
                case "help":
                    self._terminal.show(*screens.help_page(self._say, RACE_SECONDS))
                    self._show_board()
                case "look":
                    self._show_board()
                case "hint":
                    hint = advise(self._view)
                    words = Wording(self._say, self._names).hint(hint) if hint else self._say("terminal.no_hint")
                    self._terminal.show(prose(words))
                case None if self._obey(line):
                    return True
        return False

    def _obey(self, line: str) -> bool:
        try:
            verb, cards = move_in(line, self._view, self._say.language)
            if self._view.phase == "grabac" and verb == "dalje":
                self._watching = True
            else:
                self._finish(self.live.send(Moved(YOUR_ID, verb, cards)))
        except Refused as refusal:
            self._terminal.show(prose(explain(self._say, refusal)))
            return False
        return True

    def _step(self) -> None:
        self._finish(self._clock.step(self.live.services.background))

    def _finish(self, work: Awaitable[None]) -> None:
        self._loop.run_until_complete(work)

    def _show_news(self, _: LiveTable, before: Table) -> None:
        assert before.deal
        if lines := screens.news(self._say, self._view, len(view_of(before.deal, YOU).events), self._names):
            self._terminal.show(*lines)

    def _show_board(self) -> None:
        self._terminal.show(*screens.board(self._say, self._view, self.live.view().layout, self._names))

"""The `play` command: one deal against the computer, in the terminal."""

import secrets
from functools import reduce
from random import Random

from console import screens
from console.commands import moves_in, request_in
from console.ink import new_console, prose, standings
from console.streams import typed_lines, write_utf8
from console.terminal import Terminal
from data.language.hints import word_hint
from data.language.narration import explain
from data.language.voice import Voice
from engine.actions import Action, Dalje, Give, Move, Stop, Sulundar
from engine.cards import Cards, shuffled
from engine.computer import advise, decide, plan_grab
from engine.deal import Deal, new_deal
from engine.options import Language
from engine.play import apply
from engine.refusal import Refused
from engine.rules import Level, Rules
from engine.table.clock import RACE_SECONDS
from engine.table.seating import COMPUTER_NAMES
from engine.view import View, view_of

YOU = 0
PAUSE_SECONDS = 1.0  # before a computer's move, so that it can be followed
SHOUT_SECONDS = 6.0  # instead, when the person has just been dealt a combination out of turn
_SEEDS = 10**9


def play(players: int, level: Level, seed: int | None, language: Language) -> int:
    write_utf8()
    say = Voice(language)
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    rng = Random(seed)
    deal = new_deal(shuffled(rng), players, rng.randrange(players), Rules())
    lines = typed_lines()
    terminal = Terminal(new_console(), lines, live=lines.isatty())
    try:
        Game(terminal, say, deal, level, seed).run()
        farewell = "terminal.again"
    except (EOFError, KeyboardInterrupt):
        farewell = "terminal.left"
    terminal.close_prompt()
    terminal.show(prose(say(farewell, players=players, level=level, seed=seed)))
    return 0


class Game:
    """The person has seat 0. Leaving, by `quit` or by the end of the input, raises `EOFError`."""

    def __init__(self, terminal: Terminal, say: Voice, deal: Deal, level: Level, seed: int) -> None:
        self.deal = deal
        self._terminal = terminal
        self._say = say
        self._level: Level = level
        self._seed = seed
        self._names = [say("terminal.you"), *(say(f"computer.{name}") for name in COMPUTER_NAMES)][: deal.seats]
        self._offered: Cards = ()  # the last combination for which the computers waited
        self._watching = False  # the person has stopped looking for grabs

    def run(self) -> None:
        self._terminal.show(*screens.welcome(self._say, self._names, self._level))
        while self.deal.phase not in ("grabac", "over"):
            self._next_move()
        if self.deal.phase == "grabac":
            self._call_grabac()
        while self.deal.phase == "grabac":
            self._next_grab()
        self._terminal.close_prompt()
        result = standings(self._say, self._names, self.deal.scores, over=True)
        self._terminal.show(screens.BLANK, *map(prose, result))

    @property
    def _view(self) -> View:
        return view_of(self.deal, YOU)

    def _next_move(self) -> None:
        move = self._computer_move()
        if move is None:
            self._show_board()
            self._hear(until=None)
        elif isinstance(move, Give) or not self._interrupted():
            self._make(move)

    def _computer_move(self) -> Move | None:
        """Calls out of turn come first, or they would never be heard."""
        seats = sorted(self._computers(), key=lambda seat: seat in self.deal.awaited)
        if not self.deal.actions:  # nobody shouts before the first move, while the person is still reading
            seats = [seat for seat in seats if seat in self.deal.awaited]
        moves = (decide(view_of(self.deal, seat), self._level, self._seed) for seat in seats)
        return next((move for move in moves if move is not None), None)

    def _computers(self) -> range:
        return range(YOU + 1, self.deal.seats)

    def _interrupted(self) -> bool:
        """Whether the person moves in the pause before a computer does. A pipe is read only on its turn."""
        if not self._terminal.live:
            return False
        view, seconds = self._view, PAUSE_SECONDS
        if Sulundar in view.legal and view.hand != self._offered and not self._just_kept():
            self._offered, seconds = view.hand, SHOUT_SECONDS
            self._show_board()
        return self._hear(until=self._terminal.now() + seconds)

    def _just_kept(self) -> bool:
        return self.deal.actions[-1:] == (Dalje(YOU),)

    def _call_grabac(self) -> None:
        self._tell("terminal.grabac", seconds=RACE_SECONDS)
        if self._terminal.live:
            self._tell("terminal.ready")
            if request_in(self._terminal.read() or "") == "quit":
                raise EOFError

    def _next_grab(self) -> None:
        plans = (plan_grab(view_of(self.deal, seat), self._level, self._seed) for seat in self._computers())
        due: list[tuple[float, Action]] = [(RACE_SECONDS, Stop()), *filter(None, plans)]
        seconds, action = min(due, key=lambda plan: plan[0])
        if self._watching or YOU in self.deal.out:
            moved = self._interrupted()
        else:
            self._show_board()
            moved = self._hear(until=self._terminal.now() + seconds)
        if not moved:
            self._make(action)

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
                    self._show_hint()
                case None if self._obey(line):
                    return True
        return False

    def _obey(self, line: str) -> bool:
        try:
            moves = moves_in(line, YOU, self._view, self._say.language)
            if self.deal.phase == "grabac" and moves == (Dalje(YOU),):
                self._watching = True
            else:
                self._make(*moves)
        except Refused as refusal:
            self._terminal.show(prose(explain(self._say, refusal)))
            return False
        return True

    def _make(self, *actions: Action) -> None:
        """All of the actions, or none if one is refused."""
        told = len(self._view.events)
        self.deal = reduce(apply, actions, self.deal)
        if lines := screens.news(self._say, self._view, told, self._names):
            self._terminal.show(*lines)

    def _show_board(self) -> None:
        self._terminal.show(*screens.board(self._say, self._view, self._names, self._seed))

    def _show_hint(self) -> None:
        advice = advise(self._view, self._seed)
        self._terminal.show(prose(word_hint(self._say, advice) if advice else self._say("terminal.no_hint")))

    def _tell(self, key: str, **values: int) -> None:
        self._terminal.show(prose(self._say(key, **values)))

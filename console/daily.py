"""The `daily` command: a puzzle in the terminal."""

from datetime import date

from rich.text import Text

from console.commands import as_command, request_in
from console.screens import BLANK, examples, pool_rows
from console.streams import typed_lines
from console.styling import new_console, prose
from console.terminal import Terminal
from data.language.narration import explain
from data.language.puzzles import day_in_words, ending_in_words, progress_in_words, solution_in_words
from data.language.typed_cards import read_cards, typed_words
from data.language.voice import Voice
from engine.cards import HAND_SIZE, labels
from engine.options import Language
from engine.puzzle.attempt import Attempt, give_up, grab, undo
from engine.puzzle.making import make_puzzle
from engine.refusal import Refused

# A bot seeds its puzzles with a secret. This seed differs, so that a host cannot rehearse the ranked puzzle here.
SEED = b"terminal"


def daily(when: date | None, language: Language) -> int:
    say = Voice(language)
    lines = typed_lines()
    terminal = Terminal(new_console(), lines, live=lines.isatty())
    day = (when or date.today()).toordinal()  # noqa: DTZ011 - the date where the person sits
    terminal.show(prose(f"{say('daily.title')} · {day_in_words(say, day)}"), prose(say("terminal.daily.own")), BLANK)
    try:
        _play(terminal, say, Attempt(day, make_puzzle(SEED, day), terminal.now(), practice=True))
    except (EOFError, KeyboardInterrupt):
        terminal.close_prompt()
        terminal.show(prose(say("terminal.daily.left", date=date.fromordinal(day))))
    return 0


def _play(terminal: Terminal, say: Voice, attempt: Attempt) -> None:
    terminal.show(*_help(say))
    while not attempt.ending:
        terminal.show(*_board(say, attempt))
        line = terminal.read() or ""
        match request_in(line):
            case "quit":
                raise EOFError  # Quitting is handled like the end of the input.
            case "help" | "hint":
                terminal.show(*_help(say))
            case None:
                attempt = _after_line(terminal, say, attempt, line)
    solution = solution_in_words(say, attempt.layout, labels)
    terminal.show(BLANK, prose(ending_in_words(say, attempt)), *map(prose, solution))


def _after_line(terminal: Terminal, say: Voice, attempt: Attempt, line: str) -> Attempt:
    """The attempt after a typed grab, undo or request for the solution."""
    word = as_command(line)
    now = terminal.now()
    try:
        if word in typed_words("typed.undo"):
            return undo(attempt, now)
        if word in typed_words("typed.solution"):
            return give_up(attempt, now)
        attempt = grab(attempt, read_cards(line, say.language), now)
    except Refused as refusal:
        terminal.show(prose(explain(say, refusal)))
        return attempt
    if attempt.grabs[-1].fate == "wrong":
        terminal.show(prose(say("daily.wrong")))
    return attempt


def _help(say: Voice) -> list[Text]:
    return [prose(say("daily.goal")), BLANK, *examples(say, points=False), BLANK, prose(say("terminal.daily.commands"))]


def _board(say: Voice, attempt: Attempt) -> list[Text]:
    question = say("terminal.daily.stuck" if attempt.is_stuck else "terminal.daily.ask")
    cards = pool_rows(attempt.pool, attempt.layout, HAND_SIZE)
    return [BLANK, *cards, prose(f"{progress_in_words(say, attempt)}. {question}")]

import os
import re
import signal
import subprocess
import sys
from io import StringIO
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace
from rich.console import Console
from rich.text import Text

from console import play
from console.terminal import Terminal
from data.language.hints import Wording
from data.language.voice import Voice
from engine import events
from engine.actions import Give, Grab, Odzacar, Stop, Sulundar
from engine.cards import DECK, label, labels, shuffled
from engine.computer import advise, decide, plan_grab
from engine.deal import new_deal
from engine.rules import Rules
from engine.table.phases import Call, Turns
from engine.table.waits import begin_wait
from engine.view import view_of

PROGRAM = [sys.executable, "-c", "import bot; bot.main()", "play", "--level", "easy", "--seed", "3"]
ROOT = Path(__file__).parents[2]


class Sitting:
    """A game at a terminal whose clock jumps. `typist` gives a line, or None to let the wait run out."""

    def __init__(self, deal, typist, language="en", live=True):
        self.live, self.typist, self.clock, self.shown = live, typist, 0.0, []
        table = play.dealt_table(deal.seats, "normal", 1)
        match = replace(table.match, deal=deal, lot=1)
        self.game = play.Game(self, Voice(language), begin_wait(table, Call(match) if deal.pool else Turns(match), 0))

    @property
    def deal(self):
        return self.game.live.table.deal

    def now(self):
        return self.clock

    def show(self, *lines):
        self.shown += [(self.deal, line.plain) for line in lines]

    def read(self, until=None):
        line = self.typist(view_of(self.deal, play.YOU))
        if line is None and until is not None:
            self.clock = until
            return None
        return line or ""

    def close_prompt(self):
        pass

    def run(self):
        try:
            self.game.run()
        except EOFError:
            assert self.deal.phase != "over"
        return self.deal

    @property
    def text(self):
        return "\n".join(line for _, line in self.shown)


def dealt(seats, seed):
    return new_deal(shuffled(Random(seed)), seats, seats - 1, Rules())


def sensible(view):
    plan = plan_grab(view, "normal", 0)
    move = plan[1] if plan else decide(view, "normal", 0)
    if move is None:
        return None
    named = [getattr(move, field) for field in ("give", "take", "card") if hasattr(move, field)]
    return f"{type(move).__name__} {labels(getattr(move, 'cards', named))}"


def script(*lines):
    waiting = [*lines, "quit"]
    return lambda view: waiting.pop(0)


def in_grabac(pool):
    return replace(dealt(2, 0), phase="grabac", turn=None, hands=((), ()), centre=(), pool=pool)


@pytest.mark.parametrize(("seats", "language"), [(2, "en"), (4, "sr"), (11, "sr-Cyrl")])
@pytest.mark.parametrize("live", [True, False], ids=["typed", "piped"])
def test_a_whole_deal_shows_no_hidden_card(seats, language, live):
    sitting = Sitting(dealt(seats, seats), sensible, language, live)
    last = sitting.run()
    assert last.phase == "over"
    assert Voice(language)("unit.points", n=max(last.scores)) in sitting.text
    seen = set()
    for deal, line in sitting.shown[12:]:  # after the welcome, whose cards are examples
        seen.update(map(label, (*deal.hands[play.YOU], *deal.centre, *deal.pool)))
        for event in deal.events:
            if isinstance(event, events.Declared):
                seen.update(map(label, event.cards))
            elif isinstance(event, events.Swapped):
                seen.add(label(event.give))
        assert set(re.findall(r"\w+[♠♥♦♣]", line)) <= seen


@pytest.mark.parametrize("language", ["en", "sr", "sr-Cyrl"])
def test_the_first_screen_and_the_help_fit_a_small_terminal(language):
    sitting = Sitting(dealt(2, 2), script("help"), language)
    sitting.run()
    assert max(map(len, sitting.text.splitlines())) <= 80
    first = Sitting(dealt(2, 2), script(), language)
    first.run()
    assert len(first.text.splitlines()) < 24


def test_refusals_and_hints_change_nothing():
    deal = replace(dealt(2, 2), turns_ended=2)
    not_mine = label(deal.reserve[0])
    sitting = Sitting(deal, script("sulundar", "xyz", f"odzacar {not_mine}", "hint", ""))
    assert sitting.run() == deal
    assert "no combination yet" in sitting.text
    assert f"{not_mine}: not in your hand" in sitting.text
    hint = Wording(Voice("en"), ["You", "Iskra"]).hint(advise(view_of(deal, play.YOU)))
    assert " ".join(hint.split()) in " ".join(sitting.text.split())


@pytest.mark.parametrize(
    ("changes", "shown", "refusal"),
    [
        ({}, "Odžačar: once all have had a turn", "once everyone has had a turn"),
        ({"turns_ended": 2, "callers": frozenset({0})}, "Odžačar: after your next Sulundar", "You get a new call"),
        ({"turns_ended": 2}, "Odžačar: you have your call", None),
    ],
)
def test_the_board_and_the_refusal_say_when_you_have_your_call(changes, shown, refusal):
    sitting = Sitting(replace(dealt(2, 2), **changes), script("odzacar"))
    assert (Odzacar(0) in sitting.run().actions) == (refusal is None)
    assert shown in sitting.text
    assert refusal is None or refusal in sitting.text


@pytest.mark.parametrize(("line", "moves"), [("sulundar", (Sulundar(0),)), ("odzacar ah", (Odzacar(0), Give(0, "AH")))])
def test_calls_out_of_turn(line, moves):
    sitting = Sitting(new_deal(DECK, 2, 0, Rules(odzacar="limited")), script(line))
    assert sitting.run().actions[: len(moves)] == moves
    assert "out of turn" in sitting.text


def test_a_computer_grabs_on_its_clock_whatever_is_typed_meanwhile():
    deal = in_grabac(DECK[:4])
    seconds, grab = plan_grab(view_of(deal, 1), "normal", 1)
    slips = iter(["", "ah", "zzz", "kh kp kd kc"])

    def slow_typist(view):
        sitting.clock += 1
        return next(slips, None)

    sitting = Sitting(deal, slow_typist)
    assert sitting.run().actions == (grab,)
    assert sitting.clock == pytest.approx(1 + seconds)  # the first second went on getting ready


def test_time_is_called_thirty_seconds_after_the_last_grab():
    sitting = Sitting(replace(in_grabac(DECK[:8]), out=frozenset({1})), script("", "ap ah ad ac", None))
    assert sitting.run().actions == (Grab(0, DECK[:4]), Stop())
    assert sitting.clock == pytest.approx(30, abs=0.01)


@pytest.mark.parametrize("line", ["dalje", "ap ah 3d 3c"], ids=["giving up", "a wrong grab"])
def test_nobody_waits_for_a_person_who_is_out_of_the_race(line):
    sitting = Sitting(in_grabac(DECK[:12]), script(line), live=False)
    deal = sitting.run()
    assert (deal.phase, deal.scores[0], sitting.clock) == ("over", 0, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="the prompt is not moved on Windows")
def test_news_goes_above_a_prompt_that_is_being_typed_at():
    reading, writing = os.pipe()
    screen = StringIO()
    with os.fdopen(reading) as lines, os.fdopen(writing, "w") as keys:
        terminal = Terminal(Console(file=screen, force_terminal=True, _environ={}), lines, live=True)
        assert terminal.read(until=terminal.now()) is None
        terminal.show(Text("news"))
        print("dalje", file=keys, flush=True)
        assert terminal.read() == "dalje"
    assert screen.getvalue() == "> \x1bD\x1b[A\x1b7\x1b[L\rnews\x1b8\x1b[B"


def test_piped_input_ends_cleanly_under_a_windows_code_page():
    typed = "\ufeffпомоћ\r\n".encode() + b"\xff\r\n"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(PROGRAM, input=typed, cwd=ROOT, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert all(words in done.stdout.decode() for words in ("♥", "An ace starts or ends", "You left"))


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process on Windows")
def test_ctrl_c_ends_cleanly():
    # A test run in the background inherits an ignored SIGINT, which a terminal would not.
    program = [*PROGRAM[:2], f"import signal; signal.signal(2, signal.default_int_handler); {PROGRAM[2]}", *PROGRAM[3:]]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(program, cwd=ROOT, **pipes) as game:
        next(line for line in game.stdout if b"Your hand" in line)
        game.send_signal(signal.SIGINT)
        assert b"You left" in game.stdout.read()
        assert (game.wait(), game.stderr.read()) == (0, b"")

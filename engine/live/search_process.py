"""The process in which searches run, one at a time."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE, Popen
from threading import Timer
from typing import IO, TypeVar, cast

T = TypeVar("T")
HUNG_AFTER = 20  # seconds; a first search takes about one, and many more when the machine has better things to do


class SearchFailed(Exception):
    """The process died, hung or raised an error, or the bot is stopping."""


class SearchProcess:
    """A child process that is sent pickled calls, and sends back their results.

    The standard pools do not serve: `concurrent.futures` cannot kill a worker that hangs, and `multiprocessing`
    leaves a process of its own behind.
    """

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, env=os.environ | settings)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Blocks until there is an answer, or the process is dead."""
        assert self._process.stdin and self._process.stdout
        watchdog = Timer(HUNG_AFTER, self.kill)
        watchdog.start()
        try:
            _send((function, arguments), self._process.stdin)
            answer = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise SearchFailed(f"it ended, or was silent for {HUNG_AFTER} s") from None
        finally:
            watchdog.cancel()
        if isinstance(answer, SearchFailed):
            raise answer
        return cast(T, answer)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def end(self) -> None:
        """Kills the process and closes its pipes. It must not be used during a call."""
        self.kill()
        with suppress(OSError), self._process:  # leaving the block closes the pipes
            pass


def serve() -> None:
    """The child's main loop. It ends when the bot closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to handle
    if sys.platform != "win32":
        os.nice(10)
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr  # so that a stray print cannot corrupt an answer
    # Searches have a thread, so that this one notices at once when the bot has gone.
    searches = ThreadPoolExecutor(1)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            searches.submit(_answer, function, arguments, answers)
    os._exit(0)


def _send(value: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _answer(function: Callable[..., object], arguments: tuple[object, ...], pipe: IO[bytes]) -> None:
    try:
        answer = function(*arguments)
    except Exception:
        answer = SearchFailed(traceback.format_exc())  # for the bot's log, which hides the cards in it
    _send(answer, pipe)

"""The process in which searches run, one at a time."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing import get_context, parent_process
from threading import Thread, Timer
from typing import Any, TypeVar, cast

T = TypeVar("T")
HUNG_AFTER = 20  # seconds; a first search takes about one, and many more when the machine has better things to do


class SearchFailed(Exception):
    """The process died, hung or raised an error, or the bot is stopping."""


class SearchProcess:
    """`concurrent.futures` cannot kill a worker, and waits for a hung one at exit."""

    def __init__(self) -> None:
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self._process.start()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Blocks until there is an answer, or the process is dead."""
        watchdog = Timer(HUNG_AFTER, self.kill)
        watchdog.start()
        try:
            self._pipe.send((function, arguments))
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise SearchFailed(f"it ended, or was silent for {HUNG_AFTER} s") from None
        finally:
            watchdog.cancel()
        if isinstance(answer, SearchFailed):
            raise answer
        return cast(T, answer)

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        """Blocks until it is gone."""
        self.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Any) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to handle
    if sys.platform != "win32":
        os.nice(10)
    Thread(target=_exit_with_the_bot, daemon=True).start()
    try:
        while True:
            function, arguments = pipe.recv()
            pipe.send(_answer(function, arguments))
    except (EOFError, OSError):
        pass  # the bot has gone


def _answer(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Exception:
        return SearchFailed(traceback.format_exc())  # for the bot's log, which hides the cards in it


def _exit_with_the_bot() -> None:
    if bot := parent_process():
        bot.join()
        os._exit(0)

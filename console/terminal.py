"""A prompt that can time out, so that the game goes on while a person types."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

from rich.console import Console
from rich.text import Text

from data.language.names import printable

_PROMPT = "> "
_ECHOED = 76  # the most characters of a piped line that are shown
_POLL_SECONDS = 0.1  # Windows does not deliver Ctrl-C during a longer wait
# Make room below the prompt, push it down a row, write in the gap, and return to where the typing was.
_ABOVE_PROMPT = "\x1bD\x1b[A\x1b7\x1b[L\r{}\x1b8\x1b[B"
_ERASE_LINE = "\r\x1b[K"


class Terminal:
    def __init__(self, console: Console, lines: Iterable[str], live: bool) -> None:
        """`live` is whether a person types the lines as the game goes, rather than a pipe."""
        self.live = live
        self._console = console
        self._lines: Queue[str | None] = Queue(maxsize=1)  # None marks the end of the input
        self._prompting = False
        # The Windows console keeps its own idea of where the typed line is, so there it stays put.
        self._moves_prompt = console.is_terminal and not console.is_dumb_terminal and sys.platform != "win32"
        Thread(target=self._listen, args=(lines,), daemon=True).start()

    def now(self) -> float:
        return time.monotonic()

    def show(self, *lines: Text) -> None:
        if self._prompting and self._moves_prompt:
            with self._console.capture() as wrapped:
                self._console.print(*lines, sep="\n")
            self._write("".join(map(_ABOVE_PROMPT.format, wrapped.get().splitlines())))
        else:
            self.close_prompt()
            self._console.print(*lines, sep="\n")

    def read(self, until: float | None = None) -> str | None:
        """The next line, or None once `now()` reaches `until`. Raises `EOFError` when the input ends."""
        if self.live and not self._prompting:
            self._write(_PROMPT)
            self._prompting = True
        while until is None or self.now() < until:
            with suppress(Empty):
                return self._accept(self._lines.get(timeout=_POLL_SECONDS))
        return None

    def close_prompt(self) -> None:
        if self._prompting:
            self._write(_ERASE_LINE if self._moves_prompt else "\n")
            self._prompting = False

    def _accept(self, line: str | None) -> str:
        if line is None:
            raise EOFError
        self._prompting = False
        line = line.strip()
        if not self.live:
            echo = printable(line, _ECHOED) if line else ""
            self.show(Text(_PROMPT + echo))
        return line

    def _listen(self, lines: Iterable[str]) -> None:
        with suppress(OSError):  # a terminal that has gone away is the end of the input
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def _write(self, raw: str) -> None:
        self._console.file.write(raw)
        self._console.file.flush()

"""The standard streams, as UTF-8 everywhere: Windows gives pipes a code page that has no suits."""

import os
import sys
from io import TextIOWrapper
from typing import TextIO


def write_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def drop_output() -> None:
    """Discards further output once a pipe's reader has gone, so that Python's last flush does not fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def typed_lines() -> TextIO:
    """The input is read unbuffered, since Python aborts at exit if a thread still waits inside stdin's buffer."""
    raw = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
    return TextIOWrapper(raw, encoding="utf-8-sig", errors="replace")

"""What a check says, and the report that collects it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

from discord import HTTPException

from cogs.host.connecting import FAILURES, diagnose
from cogs.transport.errors import describe

NEEDS_ATTENTION, INCOMPLETE = 2, 3  # exit codes
_DISCORD_ID = re.compile(r"\d{17,20}")


class Verdict(Enum):
    OK = "ok"
    ADVICE = "note"
    PROBLEM = "FIX"
    UNKNOWN = "?"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    words: str
    remedy: str = ""


ok = partial(Finding, Verdict.OK)
advice = partial(Finding, Verdict.ADVICE)
problem = partial(Finding, Verdict.PROBLEM)
unknown = partial(Finding, Verdict.UNKNOWN)


def explain(error: Exception) -> str:
    """Only Discord's own errors are quoted. Another's text can hold a token, a password or an IP address."""
    if isinstance(error, HTTPException) and error.code:
        return " ".join(describe(error).split())
    return str(diagnose(error)) if isinstance(error, FAILURES) else type(error).__name__


class Report:
    """Prints each finding as it comes, without anything that could not go in a public bug report."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._verdicts: list[Verdict] = []

    def start_section(self, title: str) -> None:
        self._print(f"\n{title}")

    def add(self, subject: str, finding: Finding) -> None:
        self._verdicts.append(finding.verdict)
        self._print(f"  {finding.verdict.value:<5}{subject}: {finding.words}")
        if finding.remedy:
            self._print(f"       {finding.remedy}")

    def check(self, subject: str, check: Callable[[], Finding]) -> None:
        with self.attempt(subject):
            self.add(subject, check())

    @contextmanager
    def attempt(self, subject: str) -> Iterator[None]:
        """Reports a failure in the block as a check that could not be made, so that the others still run."""
        try:
            yield
        except Exception as error:
            self.add(subject, unknown(f"could not be checked: {explain(error)}"))

    def conclude(self) -> int:
        """Print the sum, and return the exit code."""
        problems = self._verdicts.count(Verdict.PROBLEM)
        unknowns = self._verdicts.count(Verdict.UNKNOWN)
        self._print(f"\n{problems or 'Nothing'} to fix" + (f", {unknowns} not checked." if unknowns else "."))
        if problems:
            return NEEDS_ATTENTION
        return INCOMPLETE if unknowns else 0

    def _print(self, line: str) -> None:
        """Hides the token, the home folder's name and Discord's ids."""
        if self._token:
            line = line.replace(self._token, "[hidden]")
        with suppress(RuntimeError):  # a service's account may have no home
            if (home := Path.home()).name:
                line = re.sub(rf"(?<![\w/\\]){re.escape(str(home))}(?![\w-])", "~", line)
        print(_DISCORD_ID.sub("[id]", line), flush=True)

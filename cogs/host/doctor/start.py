"""The checks of a normal start: those that need no request of their own, and no pass over the database."""

import logging
from collections.abc import Callable
from functools import partial

from cogs.host.client import Client
from cogs.host.doctor import portal, storage
from cogs.host.doctor.findings import Finding, Verdict
from cogs.host.doctor.system_clock import SystemClock
from data.settings import Settings

log = logging.getLogger(__name__)


class StartChecks:
    def __init__(self, client: Client, settings: Settings) -> None:
        """`client` must not have logged in yet, since the clock is checked against the login's answers."""
        self._client = client
        self._settings = settings
        self._clock = SystemClock(client.trace)
        # discord.py has a line of its own for this problem, without the remedy.
        logging.getLogger("discord.client").addFilter(lambda record: "interaction endpoint" not in str(record.msg))

    def log_problems(self) -> None:
        checks: dict[str, Callable[[], Finding]] = {"Clock": self._clock.check}
        if application := self._client.application:
            checks |= {subject: partial(check, application) for subject, check in portal.CHECKS.items()}
        checks |= {subject: partial(check, self._settings) for subject, check in storage.CHEAP_CHECKS.items()}
        for subject, check in checks.items():
            try:
                if (finding := check()).verdict is Verdict.PROBLEM:
                    log.warning("%s: %s %s", subject, finding.words, finding.remedy)
            except Exception as error:  # no check may keep the bot from starting
                log.info("%s: could not be checked: %s", subject, type(error).__name__)

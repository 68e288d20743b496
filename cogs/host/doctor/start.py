"""The checks of a normal start: those that need no request of their own, and no pass over the database."""

import logging
from collections.abc import Callable
from functools import partial

from cogs.host.client import Client
from cogs.host.doctor import portal, storage
from cogs.host.doctor.findings import Finding, Verdict
from cogs.host.doctor.system_clock import check_clock
from cogs.transport.clock import SteadyClock
from data.settings import Settings

log = logging.getLogger(__name__)


def log_problems(client: Client, clock: SteadyClock, settings: Settings) -> None:
    """`client` must have logged in."""
    checks: dict[str, Callable[[], Finding]] = {"Clock": partial(check_clock, clock)}
    if application := client.application:
        checks |= {subject: partial(check, application) for subject, check in portal.CHECKS.items()}
    checks |= {subject: partial(check, settings) for subject, check in storage.CHEAP_CHECKS.items()}
    for subject, check in checks.items():
        try:
            if (finding := check()).verdict is Verdict.PROBLEM:
                log.warning("%s: %s %s", subject, finding.words, finding.remedy)
        except Exception as error:  # no check may keep the bot from starting
            log.info("%s: could not be checked: %s", subject, type(error).__name__)

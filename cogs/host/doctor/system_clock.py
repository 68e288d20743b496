"""This machine's clock against Discord's."""

import time

from cogs.host.doctor.findings import Finding, ok, problem
from cogs.transport.clock import TOLERANCE, SteadyClock


def check_clock(clock: SteadyClock) -> Finding:
    """`clock` must have been set by a login."""
    ahead = time.time() - (clock.steady() + clock.discords_offset)
    if abs(ahead) <= TOLERANCE:
        return ok(f"within {TOLERANCE} s of Discord's.")
    return problem(
        f"{abs(ahead):.0f} s {'ahead of' if ahead > 0 else 'behind'} Discord's, "
        "so the times in the log are wrong. Games go by Discord's clock.",
        "Turn on the system's time synchronisation (on Linux: timedatectl set-ntp true).",
    )

"""Waiting in an instant, on a wire with `movable_time`, and the deadlines that screens show."""

import re
from collections import deque

from cogs.host.entrance import FLOOD_LIMIT, FLOOD_SECONDS
from tests.support.wire import until

QUIET = 0.03  # seconds, which is longer than an idle bot takes to notice that time has moved


def shown_deadline(message):
    found = re.search(r"<t:(\d+):R>", message.text)
    return found and int(found[1])


async def pass_until(wire, moment):
    """To a time on Discord's clock, in steps that let each timer set the next."""
    if moment > wire.clock.now():
        await wire.settle(QUIET)
    while (left := moment - wire.clock.now()) > 0:
        wire.move_clocks(min(left, 1))
        await wire.settle(QUIET)


def moment_of(wire, condition):
    """A list that gets the time of the first message after which `condition` holds."""
    moments = []

    def look(*_):
        if not moments and condition():
            moments.append(wire.clock.now())

    wire.on_message.append(look)
    return moments


async def reached(wire, moments, by):
    """The time in a list from `moment_of`. True time is allowed on top of `by`, in case the machine is busy."""
    await pass_until(wire, by)
    return (await until(lambda: moments))[0]


class FloodLimit:
    """Keeps one person's presses under the bot's limit, with room to spare for what a test does next."""

    def __init__(self, wire):
        self._wire = wire
        self._pressed = deque(maxlen=FLOOD_LIMIT - 6)

    async def keep_under(self):
        """Count a press, and wait until another is allowed."""
        wire, pressed = self._wire, self._pressed
        pressed.append(wire.clock.now())
        if len(pressed) == pressed.maxlen:
            allowed_at = pressed[0] + FLOOD_SECONDS
            if wire.movable_time:
                await pass_until(wire, allowed_at)
            await until(lambda: wire.clock.now() >= allowed_at)

"""The button that leads to the daily puzzle."""

from cogs.transport.clicks import Click


class OpenDaily(Click, frozen=True):
    """It opens today's puzzle as a new private message."""

    ID = "daily"

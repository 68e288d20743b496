"""Reads which channel the host has pasted after `--channel`."""

import re

from data.settings import BadSetting

_ID = r"([0-9]{17,20})"
_SPELLINGS = re.compile(
    rf"{_ID}|<#{_ID}>|<?(?:https?://)?(?:\w+\.)?discord(?:app)?\.com/channels/(?:\d+|@me)/{_ID}(?:/\d+)?/?>?"
)


def read_channel_id(pasted: str) -> int:
    """Takes an id, a mention, or a link to the channel or to a message in it."""
    match = _SPELLINGS.fullmatch(pasted.strip().strip("\"'"))
    if not match:
        raise BadSetting("--channel takes a channel's id or link. Right-click or hold its name, and choose Copy Link.")
    return int(next(filter(None, match.groups())))

"""The ways in which a request to Discord fails."""

from enum import IntEnum
from http import HTTPStatus

import aiohttp
import discord


class ErrorCode(IntEnum):
    """Discord's own codes, which come in the body of a refusal."""

    UNKNOWN_CHANNEL = 10003
    UNKNOWN_GUILD = 10004
    UNKNOWN_MEMBER = 10007
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_USER = 10013
    UNKNOWN_INTERACTION = 10062
    TOO_MANY_REACTIONS = 30010
    TOO_OLD_TO_EDIT = 30046
    ALREADY_ANSWERED = 40060
    TOO_MANY_FOLLOW_UPS = 40094
    MISSING_ACCESS = 50001
    CANNOT_DM = 50007
    MISSING_PERMISSIONS = 50013
    INVALID_FORM_BODY = 50035
    THREAD_ARCHIVED = 50083
    NO_MUTUAL_GUILD = 50278
    THREAD_LOCKED = 160005
    TOO_MANY_THREADS = 160006
    BLOCKED_BY_AUTOMOD = 200000


FORBIDDEN = (ErrorCode.MISSING_ACCESS, ErrorCode.MISSING_PERMISSIONS)
CHANNEL_GONE = (ErrorCode.UNKNOWN_CHANNEL, ErrorCode.UNKNOWN_GUILD, ErrorCode.THREAD_ARCHIVED, ErrorCode.THREAD_LOCKED)
NOT_A_MEMBER = (ErrorCode.UNKNOWN_MEMBER, ErrorCode.UNKNOWN_USER)


class ServerFault(Exception):
    """Discord answered 5xx."""


class Limited(Exception):
    """Discord has set a rate limit that is too long to wait out, so another way may be better."""

    def __init__(self, seconds: float, code: int = 0) -> None:
        self.seconds = seconds
        self.code = code


FAILURES = (discord.HTTPException, ServerFault, Limited, aiohttp.ClientError, OSError)


def is_passing(error: Exception) -> bool:
    """Whether the same request may succeed later."""
    if not isinstance(error, discord.HTTPException):
        return True
    return error.status == HTTPStatus.TOO_MANY_REQUESTS or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR


def may_have_arrived(error: Exception) -> bool:
    """Whether Discord may have carried the request out all the same."""
    return is_passing(error) and not isinstance(error, Limited)


def code_of(error: Exception) -> int:
    """Discord's code for the failure, or 0 if it gave none. It need not be one that `ErrorCode` names."""
    return error.code if isinstance(error, discord.HTTPException | Limited) else 0


def describe(error: Exception) -> str:
    """Words for the log. The text of a network error is left out, since it can hold a URL and with it a token."""
    if isinstance(error, discord.HTTPException):
        return f"{error.status} (code {error.code}) {error.text}"
    return type(error).__name__

"""The two ways in which the wire says no: to the bot, and to a test."""

import math
from enum import Enum


class Code(Enum):
    """Discord's JSON error codes. The docs give no HTTP statuses; these are the commonly reported ones."""

    UNKNOWN_CHANNEL = 404, 10003
    UNKNOWN_GUILD = 404, 10004
    UNKNOWN_MEMBER = 404, 10007
    UNKNOWN_MESSAGE = 404, 10008
    UNKNOWN_USER = 404, 10013
    UNKNOWN_EMOJI = 404, 10014
    UNKNOWN_WEBHOOK = 404, 10015
    UNKNOWN_INTERACTION = 404, 10062
    TOO_MANY_REACTIONS = 403, 30010
    TOO_LARGE = 413, 40005
    ALREADY_ACKNOWLEDGED = 400, 40060
    TOO_MANY_FOLLOW_UPS = 400, 40094
    BAD_USER_AGENT = 403, 40333
    MISSING_ACCESS = 403, 50001
    NOT_THE_AUTHOR = 403, 50005
    EMPTY_MESSAGE = 400, 50006
    DMS_CLOSED = 403, 50007
    NOT_A_TEXT_CHANNEL = 400, 50008
    MISSING_PERMISSIONS = 403, 50013
    WRONG_CHANNEL_TYPE = 400, 50024
    INVALID_WEBHOOK_TOKEN = 401, 50027
    INVALID_FORM_BODY = 400, 50035
    THREAD_ARCHIVED = 400, 50083
    NO_MUTUAL_GUILDS = 403, 50278
    THREAD_LOCKED = 403, 160005
    TOO_MANY_THREADS = 400, 160006

    def error(self, detail=None):
        name = self.name.replace("_", " ").capitalize()
        return ApiError(*self.value, f"{name}: {detail}" if detail else name)


class ApiError(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message}
        self.headers = {}
        self.page = None  # HTML that is sent in place of the body


class RateLimited(ApiError):
    def __init__(self, retry_after, scope, code=0):
        super().__init__(429, code, "You are being rate limited.")
        self.body |= {"retry_after": round(retry_after + 0.001, 3), "global": scope == "global"}
        # Without `Via`, discord.py takes a 429 for a Cloudflare ban and does not retry.
        self.headers = {
            "Retry-After": str(int(retry_after) + 1),
            "X-RateLimit-Scope": scope,
            "Via": "1.1 wire",
        }
        if scope == "global":
            self.headers["X-RateLimit-Global"] = "true"


class Blocked(ApiError):
    """Cloudflare's ban of an address. It never reaches Discord, and so has neither `Via` nor JSON."""

    def __init__(self, retry_after):
        super().__init__(429, 0, "Blocked by Cloudflare")
        self.headers = {"Retry-After": str(math.ceil(retry_after)), "Content-Type": "text/html"}
        self.page = b"<!doctype html><title>Access denied</title><h1>Error 1015</h1>You are being rate limited"


class NotOffered(Exception):
    """A test asked for something that Discord's client would not let this person do."""

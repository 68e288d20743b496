"""Sets up the log, and keeps tokens, passwords and cards out of it, whoever writes to it."""

import logging
import re

from cogs.host.connecting import FAILURES, diagnose

_SECRETS = re.compile(
    r"(?<=/webhooks/)\d+/[\w.%-]+|(?<=/interactions/)\d+/[\w.%-]+"  # an interaction's token in a URL
    r"|(?<=://)[^/\s]+(?=@)|(?<=Basic )[\w+/=]+|(?<=BasicAuth\()[^)]*"  # a proxy's login
    r"|(?<![A-Za-z\d])(?:10|[2-9AJQK])(?:[SHDC]\b|[♠♥♦♣])"  # a card
)


class RedactingFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record).replace(self._token, "[hidden]"))


def start(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").addFilter(_with_plain_cause)


def _with_plain_cause(record: logging.LogRecord) -> bool:
    """Replaces the traceback that discord.py logs for each failed attempt to reach the gateway with a sentence."""
    if record.exc_info and isinstance(error := record.exc_info[1], FAILURES):
        record.msg = f"{record.getMessage()}: {diagnose(error)}"
        record.args = ()
        record.exc_info = None
    return True

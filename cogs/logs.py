"""The log, from which tokens and cards are kept out whoever writes to it."""

import logging
import re

_SECRETS = re.compile(
    r"(?<=/webhooks/)\d+/[\w.%-]+|(?<=/interactions/)\d+/[\w.%-]+|(?<![A-Za-z\d])(?:10|[2-9AJQK])(?:[SHDC]\b|[♠♥♦♣])"
)


class Discreet(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record).replace(self._token, "[hidden]"))


def start(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("discord").setLevel(logging.WARNING)

"""One person who plays a solo game on its one message, in the bot's DM or privately in a channel."""

import time
from collections import Counter

from cogs.common.clicks import PlayNow
from engine.record import replay
from tests.support.crowd.party import Party
from tests.support.screens import verbs
from tests.support.wire.message import COMPONENTS_V2

STILL_SECONDS = 90  # no computer thinks, and no race waits, for so long


def post_play_now(wire, channel):
    """A stand-in for the welcome, which a server gets only once."""
    button = {"type": 2, "style": 3, "label": "Play now", "custom_id": PlayNow().id}
    return wire.post(channel, {"flags": COMPONENTS_V2, "components": [{"type": 1, "components": [button]}]}, {})


class Loner(Party):
    is_private = True

    def __init__(self, wire, rng, *, in_dm, **options):
        super().__init__(wire, rng, 1, **options)
        (self.person,) = self.on_panels = self.people
        self.channel = self.person.dm if in_dm else self.channel
        self.sent = Counter()  # moves, like `accepted`, whatever became of them
        self.stood_still = []
        self._welcome = post_play_now(wire, self.channel)
        self._shown, self._shown_at = None, 0.0

    def board(self):
        return next((m for m in reversed(self.person.sees(self.channel)) if _is_game(m) or _is_result(m)), None)

    def panel(self, person):
        return self.board()

    def public(self):
        return [self.board()]

    @property
    def over(self):
        return bool(self.board()) and _is_result(self.board())

    async def step(self):
        shown = self.board()
        if shown and shown.components_json != self._shown:
            self._shown, self._shown_at = shown.components_json, time.monotonic()
        elif not shown or time.monotonic() > self._shown_at + STILL_SECONDS:
            self.stood_still += [shown.text] if shown else []
            self._shown = None
            await self.send(self.person.click(self._welcome, "Play now"), "setup")
            return False
        return await super().step()

    async def move(self, person, panel, verb, cards):
        self.sent[person.name, verb, tuple(cards)] += 1
        self.sent[person.name, "dalje", ()] += verb == "swap"  # which may end the turn
        return await super().move(person, panel, verb, cards)

    def faults(self, audit):
        name, records = self.person.name, audit.records(self)
        doubled = (audit.stored_moves(self) - self.sent).elements()
        scores = [list(replay(record))[-1].scores for record in records]
        wins = sum(own > max(rivals) for own, *rivals in scores)
        ladder = audit.query("SELECT played, won FROM ladder WHERE user_id = ?", self.person.id)
        points = [f"{name}** · {own} point" for own, *_ in scores]
        shows_result = self.over and all(line in self.board().text for line in points)
        public = [m.text for m in self.channel.messages if self.channel.guild and not m.ephemeral and _is_game(m)]
        return {
            "solo moves doubled": [m for m in doubled if m[0] == name and m[1] in ("swap", "remont", "dalje")],
            "ladder miscounted": [(name, ladder, scores)] * (len(records) != 1 or ladder != [(1, wins)]),
            "stale solo screens": self.stood_still + [self.board().text] * (not shows_result),
            "solo games shown in public": public,
        }


def _is_game(message):
    return not verbs(message).isdisjoint({"card", "ready", "pool", "refresh"})


def _is_result(message):
    return b'"Play again"' in message.components_json

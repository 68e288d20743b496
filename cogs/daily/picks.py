"""Which cards are picked on each puzzle's message.

A button carries the picks that its screen showed. But a quick player taps the next card before the screen has caught
up, so the latest picks are also remembered here.
"""

from cogs.daily.clicks import PuzzleTap
from engine.cards import Cards
from engine.puzzle.attempt import Attempt

REMEMBERED_MESSAGES = 1000


class LatestPicks:
    def __init__(self) -> None:
        self._by_message: dict[int, tuple[Attempt, Cards]] = {}  # the one that was tapped last comes last

    def after(self, message_id: int, attempt: Attempt, tap: PuzzleTap) -> Cards:
        """Returns the cards that are picked once this tap is counted."""
        if tap.verb != "card":
            return tap.picks
        picked_in, latest = self._by_message.get(message_id, (None, ()))
        picks = latest if picked_in == attempt else tap.picks
        others = tuple(card for card in picks if card != tap.card)
        return others if tap.card in tap.picks else (*others, tap.card)

    def remember(self, message_id: int, attempt: Attempt, picks: Cards) -> None:
        self._by_message.pop(message_id, None)
        self._by_message[message_id] = attempt, picks
        if len(self._by_message) > REMEMBERED_MESSAGES:
            del self._by_message[next(iter(self._by_message))]

"""Why something may not be done, as a code that each interface words for itself."""

from engine.cards import Cards


class Refused(Exception):
    """Nothing has changed. The wording is the text `refused.<code>`, filled with `cards` and `details`."""

    def __init__(self, code: str, cards: Cards = (), **details: int | str) -> None:
        super().__init__(code)  # the cards stay out of the message, which may reach a log
        self.code = code
        self.cards = cards
        self.details = details

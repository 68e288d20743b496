"""One line of a ranking, as a picture shows it. This loads no Pillow, so a screen may describe it too."""

from collections.abc import Iterable

from msgspec import Struct

from data.language.names import printable

ALT_TEXT_LIMIT = 1024  # Discord's


class Placing(Struct, frozen=True):
    rank: int | None  # shared by equals; None stands apart, below all who have one
    name: str
    score: str = ""
    note: str = ""
    rating: str = ""
    change: int | None = None  # of the rating

    @property
    def signed_change(self) -> str:
        return "" if self.change is None else f"{self.change:+}".replace("-", "−")


def in_words(heading: str, placings: Iterable[Placing]) -> str:
    """The ranking as alt text, for whoever cannot see the picture."""

    def words(placing: Placing) -> str:
        name = printable(placing.name, 32)
        facts = placing.score, placing.note, f"{placing.rating} {placing.signed_change}".strip()
        return ", ".join(filter(None, (f"{placing.rank}. {name}" if placing.rank else name, *facts)))

    return printable(f"{heading}: {'; '.join(map(words, placings))}", ALT_TEXT_LIMIT)

"""Users' text and cards inside Discord's markdown."""

import re
import unicodedata
from functools import lru_cache

from cogs.transport.parts import Part, Style, button
from data.language.names import card_name, player_name, printable
from data.language.voice import Voice
from engine.cards import Card, Cards, label
from engine.ladder import LevelRecord

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
NAME_LIMIT = 20  # characters
# The signs of markdown, and what would start a list at the beginning of a line.
_MARKUP = re.compile(r"[\\*_~`|<>#\[\]()]|^[-+]|(?<=^\d)\.|(?<=^\d\d)\.")
# A zero-width space after these breaks mentions, links and :emoji: names.
_TRIGGER = re.compile(r"[@:]|\.(?=\w\w)")


@lru_cache(maxsize=2048)
def literal(text: str, limit: int = NAME_LIMIT) -> str:
    """Escapes text so that it shows as it was written: it formats, mentions and links nothing, and reorders no line."""
    line = printable(text, limit)
    safe = _TRIGGER.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", line))
    right_to_left = any(unicodedata.bidirectional(c) in ("R", "AL", "AN") for c in line)
    return f"\N{FIRST STRONG ISOLATE}{safe}\N{POP DIRECTIONAL ISOLATE}" if right_to_left else safe


def emoji_name(card: Card) -> str:
    return f"card_{card}"


def as_text(card: Card) -> str:
    """The variation selector keeps a suit in the text's colour. As emojis, ♠ and ♣ vanish on the dark theme."""
    return label(card) + "\N{VARIATION SELECTOR-15}"


class CardFaces:
    """Draws cards as the application's emojis, or as text until all of those are uploaded."""

    def __init__(self, emoji_ids: dict[Card, int] | None = None) -> None:
        self.use(emoji_ids or {})

    def use(self, ids: dict[Card, int]) -> None:
        self._inline = {card: f"<:{emoji_name(card)}:{id_}>" for card, id_ in ids.items()}
        self._emoji = {card: {"id": str(id_), "name": emoji_name(card)} for card, id_ in ids.items()}

    def __call__(self, cards: Cards) -> str:
        return " ".join([self._inline.get(card) or as_text(card) for card in cards])

    def for_reader(self, say: Voice) -> "CardFaces":
        return _InWords(say) if say.cards_as_words else self

    def button(
        self, card: Card, custom_id: str, *, words: str = "", picked: bool = False, enabled: bool = True
    ) -> Part:
        # With a label beside each picture, four cards would not fit one row of a phone.
        emoji = self._emoji.get(card)
        caption = words if emoji else f"{words} {as_text(card)}".lstrip()
        return button(caption, custom_id, Style.PRIMARY if picked else Style.PLAIN, enabled=enabled, emoji=emoji)


class _InWords(CardFaces):
    """Spells cards out for a screen reader, which reads an emoji as its name and cannot see a button's colour."""

    def __init__(self, say: Voice) -> None:
        self._say = say

    def __call__(self, cards: Cards) -> str:
        return ", ".join([card_name(self._say, card) for card in cards])

    def button(
        self, card: Card, custom_id: str, *, words: str = "", picked: bool = False, enabled: bool = True
    ) -> Part:
        name = card_name(self._say, card)
        if words:
            caption = f"{words} {name}"
        elif picked:
            caption = self._say("card.picked", card=name)
        else:
            caption = name
        return button(caption, custom_id, Style.PRIMARY if picked else Style.PLAIN, enabled=enabled)


def shown_name(say: Voice, name: str, limit: int = NAME_LIMIT, *, computer: bool = False) -> str:
    return literal(player_name(say, name, computer=computer), limit)


def shown_rating(rating: int | None, provisional: bool) -> str:
    """A question mark follows a rating that rests on only a few matches."""
    return f"{rating}{'?' if provisional else ''}"


def still_needed(say: Voice, matches: int, *, needs_win: bool) -> str | None:
    """What someone lacks for a place in this season, or after that for its podium."""
    if matches:
        return say("season.matches_needed", n=matches)
    return say("season.win_needed") if needs_win else None


def ladder_line(say: Voice, record: LevelRecord) -> str:
    return say("solo.record", level=say(f"level.{record.level}"), won=record.won, n=record.played)

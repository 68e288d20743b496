"""Cards as people type them: `7h`, `10♠`, `queen of spades`, `даму пик`. Anything unclear is refused."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from data.language.cyrillic import LETTERS
from data.language.names import printable
from data.language.voice import Voice, languages
from engine.cards import HAND_SIZE, RANKS, SUITS, Card, Cards
from engine.options import Language
from engine.refusal import Refused

MAX_TYPED = 400  # characters; a pasted card emoji takes about 32
MOST_QUOTED = 24  # characters, in a refusal
MARKS_AND_FORMATTING = ("Mn", "Me", "Cf")  # Unicode's categories of accents and of invisible characters

# The initials of ranks and suits, in English and in Serbian (žandar, dama; pik, herc, karo, tref).
_RANK_LETTERS = {"a": "A", "1": "A", "t": "10", "j": "J", "z": "J", "q": "Q", "d": "Q", "k": "K"}
_SUIT_LETTERS = {"p": "S", "s": "S", "h": "H", "k": "D", "d": "D", "t": "C", "c": "C"}
_SUIT_LOOK_ALIKES = {"н": "H", "р": "S"}  # Cyrillic letters that name no suit, so they were typed for their shape
_SUIT_EMOJIS = {
    "S": [*"♠♤", "spade_suit"],
    "H": [*"♥♡❤❣💓💖💗", "heart_suit", "red_heart"],
    "D": [*"♦♢◆◇🔶🔷🔸🔹💎", "diamond_suit"],
    "C": [*"♣♧☘🍀", "club_suit", "four_leaf_clover"],
}
_RANKS_IN_UNICODE = (*RANKS[:11], "knight", *RANKS[11:])  # Its playing cards have a knight above the jack.
_TO_LATIN = str.maketrans(
    {cyrillic: latin for latin, cyrillic in LETTERS.items()}
    | {"đ": "dj", "ђ": "dj", "ѕ": "s", "ԛ": "q", "ı": "i", "🔟": "10"}
    | {chr(ord("🇦") + offset): chr(ord("a") + offset) for offset in range(26)}
    | {  # Unicode's playing cards lie in a row of 16 for each suit, and become the names of our card emojis.
        chr(ord("🂡") + 16 * row + _RANKS_IN_UNICODE.index(rank)): f" card_{rank}{suit} ".lower()
        for row, suit in enumerate(SUITS)
        for rank in RANKS
    }
)


def plain(text: str) -> str:
    """Lower-case Latin letters, without diacritics or invisible characters: `ОЏАЧАР` is `odzacar`."""
    latin = unicodedata.normalize("NFKD", text).casefold().translate(_TO_LATIN)
    pieces = unicodedata.normalize("NFD", latin)
    return "".join(piece for piece in pieces if unicodedata.category(piece) not in MARKS_AND_FORMATTING)


@cache
def typed_words(key: str) -> set[str]:
    """What people may type for one thing, in any language, spelled as `plain` leaves it."""
    return {word for language in languages() for word in plain(Voice(language)(key)).split()}


def is_phrase(typed: str, key: str) -> bool:
    """Whether the text is one of a key's phrases, which are listed without spaces. A remark in brackets is ignored."""
    return "".join(plain(typed).partition("(")[0].split()).rstrip(".!") in typed_words(key)


@cache
def rank_words() -> dict[str, str]:
    return {word: rank for rank in RANKS for word in typed_words(f"typed.rank.{rank}")} | {"keycap_ten": "10"}


@cache
def suit_words() -> dict[str, str]:
    return {word: suit for suit in SUITS for word in (*typed_words(f"typed.suit.{suit}"), *_SUIT_EMOJIS[suit])}


def _any_of(words: Iterable[str]) -> str:
    """A pattern for any one of the words, which tries the longest first."""
    return "|".join(sorted(map(re.escape, words), key=len, reverse=True))


_NUMBER = r"(?:10|[1-9])(?![0-9])"
_SHORT_RANK = rf"{_NUMBER}|{_any_of(filter(str.isalpha, _RANK_LETTERS))}"
_SUIT_LETTER = _any_of([*_SUIT_LETTERS, *map(plain, _SUIT_LOOK_ALIKES)])
_GAP = r"[\s:_.-]"
_WORD_END = r"(?![a-z])"
_PUNCTUATION = r"""[,;/|+&!()\[\]"'“”„‘’`*>→–—]"""
_EMOJI = re.compile(r"(?:<a?:)?card_(?P<card>(?:10|[2-9ajqk])[shdc])(?::[0-9]+>)?")
_WORD_BREAK = re.compile(r"[\s,;]")
# Shorthand is split at separators, before a suit's symbol, and between a digit and a letter.
_SHORTHAND_BREAK = re.compile(r"[\s,;:./-]+|(?=[♠♥♦♣])|(?<=\d)(?=[^\W\d])")


@cache
def _forms() -> list[re.Pattern[str]]:
    """The ways to write a card. The first that fits is final, so a slip ends in a refusal, not another reading."""
    rank = rf"{_any_of(rank_words())}|{_SHORT_RANK}"
    suit = _any_of(suit_words())
    of = _any_of(typed_words("typed.within_card"))
    forms = (
        # Serbian adds an ending to a number: 7ica pik, 10ka pik. This is first, or 10ka would be 10k and an ace.
        rf"(?P<rank>{_NUMBER})-?(?:i?c|t?k)[aeu]{_GAP}+(?P<suit>{suit}|(?:{_SUIT_LETTER}){_WORD_END})",
        rf"(?P<rank>{rank}){_GAP}*(?:(?:{of}){_GAP}*)?(?P<suit>{suit})",  # dama pik, 7♥
        rf"(?P<rank>{rank}){_GAP}+(?P<suit>{_SUIT_LETTER}){_WORD_END}",  # 7 h
        rf"(?P<suit>{suit}){_GAP}*(?P<rank>{rank})",  # pik dama, ♥7
        rf"(?P<rank>{_SHORT_RANK})(?P<suit>{_SUIT_LETTER})",  # 7h
        rf"(?P<suit>{_SUIT_LETTER})(?P<rank>{_NUMBER})",  # h7
    )
    return [re.compile(form) for form in forms]


def read_cards(text: str, language: Language) -> Cards:
    """The cards in the order typed. Raises `Refused`, naming the piece that is not clearly a card."""
    if len(text) > MAX_TYPED:
        raise Refused("too_long", limit=MAX_TYPED)
    text = _expand_shorthand(text)
    plain_characters = [plain(character) for character in text]
    line = "".join(plain_characters)
    # For each position in `line`, this is the position in `text` that it came from, so that a refusal can quote it.
    origin = [index for index, letters in enumerate(plain_characters) for _ in letters] + [len(text)]
    cards: list[Card] = []
    position = _skip_separators(line, 0)
    while position < len(line):
        if found := _EMOJI.match(line, position):
            cards.append(found["card"].upper())
        elif found := _first_form_at(line, position):
            typed = text[origin[position] : origin[found.end()]]
            typed_initial = text[origin[found.start("suit")]].lower()
            cards.append(_card(found, typed_initial, typed, language))
        else:
            raise _refusal("unreadable_card", _piece_at(text, origin[position]))
        position = _skip_separators(line, found.end())
    return tuple(cards)


def _first_form_at(line: str, position: int) -> re.Match[str] | None:
    return next((found for form in _forms() if (found := form.match(line, position))), None)


def _expand_shorthand(text: str) -> str:
    """Repeats what four cards share: `7 8 9 10 pik`, `pik 7 8 9 10`, `7 pik herc karo tref`. Other texts stay."""
    links = typed_words("typed.between_cards") | typed_words("typed.within_card") | {""}
    words = [word for word in _SHORTHAND_BREAK.split(text) if plain(word) not in links]
    if len(words) != HAND_SIZE + 1:
        return text
    ranks = [word for word in words if re.fullmatch(_SHORT_RANK, plain(word)) or plain(word) in rank_words()]
    suits = [word for word in words if word not in ranks and plain(word) in suit_words() | _SUIT_LETTERS]
    # What is shared stands first or last. Amid the rest, it may belong to only some of them.
    for shared, four in (ranks, suits), (suits, ranks):
        if len(shared) == 1 and words in (shared + four, four + shared):
            return ", ".join(f"{rank} {suit}" for rank in ranks for suit in suits)
    return text


def _card(found: re.Match[str], typed_initial: str, typed: str, language: Language) -> Card:
    """`typed_initial` is the suit's first character as typed, since its script can matter."""
    rank, suit = found["rank"], found["suit"]
    say = Voice(language)
    ambiguous = suit in say("language.ambiguous_suits").split() or rank in say("language.ambiguous_ranks").split()
    if ambiguous or (suit == "s" and typed_initial == "с"):  # The Cyrillic s looks like the c of clubs.
        raise _refusal("ambiguous_card", typed)
    suit_code = suit_words().get(suit) or _SUIT_LETTERS.get(suit) or _SUIT_LOOK_ALIKES.get(typed_initial)
    if suit_code is None:
        raise _refusal("unreadable_card", typed)
    return (rank_words().get(rank) or _RANK_LETTERS.get(rank, rank)) + suit_code


def _skip_separators(line: str, position: int) -> int:
    """The position after any spaces, punctuation and linking words, such as `for`."""
    links = _any_of(typed_words("typed.between_cards"))
    between = re.compile(rf"(?:{_GAP}|{_PUNCTUATION}|(?<![a-z])(?:{links}){_WORD_END})*").match(line, position)
    return between.end() if between else position


def _piece_at(text: str, index: int) -> str:
    """The word around an index, with the next one if that is its suit: `14 tref`."""
    start = index - len(_WORD_BREAK.split(text[:index])[-1])
    word, *rest = _WORD_BREAK.split(text[start:])
    return f"{word} {rest[0]}" if rest and plain(rest[0]) in suit_words() else word


def _refusal(code: str, typed: str) -> Refused:
    return Refused(code, typed=printable(typed, MOST_QUOTED))

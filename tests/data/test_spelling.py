import csv
import unicodedata
from pathlib import Path
from random import Random

import pytest

from data.language.cyrillic import to_cyrillic
from data.language.narration import explain
from data.language.typed_cards import MAX_TYPED, plain, rank_words, read_cards, suit_words
from data.language.voice import Voice
from engine.cards import DECK, label
from engine.refusal import Refused

LANGUAGES = {"any": ("en", "sr", "sr-Cyrl"), "en": ("en",), "sr": ("sr", "sr-Cyrl")}
TABLE = (Path(__file__).parents[1] / "fixtures" / "card-spellings.tsv").read_text("utf-8")
ROWS = list(csv.reader(TABLE.splitlines(), delimiter="\t"))[1:]
MORE = [
    ("", "any", ""),
    (" \u200b\n", "any", ""),
    ("<:card_10S:1234567890123456789><:card_AH:12> :card_KD:", "any", "10S AH KD"),
    ("<:smile:123>", "any", "unreadable"),
    ("7️⃣❤️ 🔟♠️ :seven: :clubs: :keycap_ten::diamonds:", "any", "7H 10S 7C 10D"),
    ("🂡🂽🃋🃞", "any", "AS QH JD KC"),
    ("７Ｈ\u00a08h", "any", "7H 8H"),
    (unicodedata.normalize("NFD", "šesticu pik, četvorku tref"), "any", "6S 4C"),
    ("7Н 8Р АК ЈТ", "any", "7H 8S AD JC"),
    ("7х 8п дк жт", "any", "7H 8S QD JC"),
    ("7с", "any", "ambiguous"),
    ("7n", "any", "unreadable"),
    ("7r", "any", "unreadable"),
    ("3h3p4k5t", "any", "3H 3S 4D 5C"),
    ("♥7♠8 h9", "any", "7H 8S 9H"),
    ("damapik kraljicuherc", "any", "QS QH"),
    ("asahadac", "en", "AS AH AD AC"),
    ("as kd", "en", "AS KD"),
    ("as k", "any", "AD"),
    ("as", "sr", "ambiguous"),
    ("pik as herc as", "any", "AS AH"),
    ("10ka pik, 7-icu herc", "any", "10S 7H"),
    ("Th", "en", "10H"),
    ("td", "sr", "ambiguous"),
    ("7h for the king of clubs.", "any", "7H KC"),
    ("sedmicu herc i kralja tref", "any", "7H KC"),
    ("7h -> kp", "any", "7H KS"),
    ("7h 7h", "any", "7H 7H"),
    ("7 8 9 10 pik", "any", "7S 8S 9S 10S"),
    ("7/8/9/10 pik.", "any", "7S 8S 9S 10S"),
    ("7 8 9 10p", "any", "7S 8S 9S 10S"),
    ("7♠️♥️♦️♣️", "any", "7S 7H 7D 7C"),
    ("herc: 3, 4, 5 i 6", "any", "3H 4H 5H 6H"),
    ("q k a 2♣️", "any", "QC KC AC 2C"),
    ("ten jack queen and king of hearts", "any", "10H JH QH KH"),
    ("7-8-9-10 h", "any", "7H 8H 9H 10H"),
    ("дама пик херц каро треф", "any", "QS QH QD QC"),
    ("7 k 8 pik", "any", "7D 8S"),
    # Each of these could be cut into cards, but not into the cards that were meant.
    ("7 kh", "any", "unreadable"),
    ("7, k", "any", "unreadable"),
    ("as herc dama", "any", "unreadable"),
    ("7clubs8", "any", "unreadable"),
    ("h12h", "any", "unreadable"),
    ("3 4 herc 5 6", "any", "unreadable"),
    ("9 10 j q k", "any", "unreadable"),
    ("7🖤", "any", "unreadable"),
]


def refusal_of(text, language="en"):
    with pytest.raises(Refused) as caught:
        read_cards(text, language)
    return caught.value


@pytest.mark.parametrize(("typed", "table", "reading"), ROWS + MORE)
def test_spelling(typed, table, reading):
    for language in LANGUAGES[table]:
        if reading in ("ambiguous", "unreadable"):
            assert refusal_of(typed, language).code == f"{reading}_card"
        else:
            assert read_cards(typed, language) == tuple(reading.split())


def test_every_rank_word_goes_with_every_suit_word_in_either_order():
    for rank_word, rank in rank_words().items():
        for suit_word, suit in suit_words().items():
            assert read_cards(f"{rank_word} {suit_word},{suit_word} {rank_word}", "sr") == (rank + suit,) * 2


def test_every_rank_word_reads_in_cyrillic_capitals():
    for word, rank in rank_words().items():
        assert read_cards(to_cyrillic(f"{word} herc").upper(), "sr-Cyrl") == (rank + "H",)


@pytest.mark.parametrize("separator", ["", " ", ", "])
@pytest.mark.parametrize("spell", [str, label, "<:card_{}:123>".format], ids=["code", "label", "emoji"])
def test_any_two_cards_read_back(spell, separator):
    for first in DECK:
        for second in DECK:
            assert read_cards(spell(first) + separator + spell(second), "en") == (first, second)


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("3h Džoker 4h", "Džoker"),
        ("3h,14 tref", "14 tref"),
        ("3h 7x", "7x"),
        ("3h 7S 4h", "7S"),
        ("\u202e" + "x" * 99, "x" * 23 + "…"),
    ],
)
def test_a_refusal_names_the_piece_as_typed(text, piece):
    for language in LANGUAGES["sr"]:
        refusal = refusal_of(text, language)
        assert refusal.details == {"typed": piece}
        assert piece in explain(Voice(language), refusal)


def test_the_length_limit_is_stated():
    assert read_cards("7h".ljust(MAX_TYPED), "en") == ("7H",)
    assert str(MAX_TYPED) in explain(Voice("en"), refusal_of("7h".ljust(MAX_TYPED + 1)))


def test_noise_is_cards_or_a_refusal():
    rng = Random(1)
    for _ in range(3000):
        text = "".join(rng.choices("0127akdhstnН♥ ,:<🂡ßİ\u0301\ufe0f\ud800", k=rng.randint(1, 6)))
        try:
            assert set(read_cards(text, "en")) <= set(DECK)
        except Refused as refusal:
            assert refusal.details["typed"]


def test_plain():
    assert {plain(word) for word in ("Odžačar", "ОЏАЧАР", "оджачар", "oǆačar")} == {"odzacar"}

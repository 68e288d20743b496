"""What people call ranks and suits, spelled as `data.language.typed_cards.plain` leaves it."""


def _feminine(*nouns: str) -> list[str]:
    """The Serbian cases: dama, dame, dami, damu, damom."""
    return [noun[:-1] + ending for noun in nouns for ending in ("a", "e", "i", "u", "om")]


def _masculine(*nouns: str) -> list[str]:
    return [noun + ending for noun in nouns for ending in ("", "a", "u", "om", "em")]


def _by_word(words_of: dict[str, list[str]]) -> dict[str, str]:
    return {word: meaning for meaning, words in words_of.items() for word in words}


RANK_WORDS = _by_word(
    {
        "A": ["ace", "one", "jedan", *_masculine("as", "kec"), *_feminine("jedinica")],
        "2": ["two", "deuce", "dva", "dve", "dvojci", *_feminine("dvojka", "dvica")],
        "3": ["three", "tri", "trojci", *_feminine("trojka", "trica")],
        "4": ["four", "cetiri", "cetri", "cetvorci", *_feminine("cetvorka", "cetvrtica")],
        "5": ["five", "pet", *_feminine("petica")],
        "6": ["six", "sest", *_feminine("sestica")],
        "7": ["seven", "sedam", *_feminine("sedmica")],
        "8": ["eight", "osam", *_feminine("osmica")],
        "9": ["nine", "devet", *_feminine("devetka", "devetica")],
        "10": ["ten", "keycap_ten", "deset", *_feminine("desetka", "desetica")],
        "J": ["jack", "knave", *_masculine("zandar", "zandarm", "pub", "fant"), *_feminine("zaca")],
        "Q": ["queen", *_feminine("dama", "kraljica")],
        "K": ["king", *_masculine("kralj")],
    }
)
RANK_LETTERS = _by_word({"A": ["a", "1"], "10": ["t"], "J": ["j", "z"], "Q": ["q", "d"], "K": ["k"]})

SUIT_WORDS = _by_word(
    {
        "S": [*"♠♤", "spade", "spades", "spade_suit", *_masculine("pik", "list")],
        "H": [
            *"♥♡❤❣💓💖💗",
            *("heart", "hearts", "heart_suit", "red_heart", "herz", "srce", "srca", "srcu", "srcem"),
            *_masculine("herc"),
        ],
        "D": [
            *"♦♢◆◇🔶🔷🔸🔹💎",
            *("diamond", "diamonds", "diamond_suit", "karo", "kara", "karoa", "karu", "karom"),
            *_masculine("romb", "dijamant"),
            *_feminine("kocka"),
        ],
        "C": [
            *"♣♧☘🍀",
            *("club", "clubs", "club_suit", "clover", "clovers", "shamrock", "four_leaf_clover"),
            *_masculine("tref"),
            *_feminine("detelina", "djetelina"),
        ],
    }
)
SUIT_LETTERS = _by_word({"S": ["p", "s"], "H": ["h"], "D": ["k", "d"], "C": ["t", "c"]})
# Cyrillic letters that name no suit, so they were typed for their shape: H and P.
SUIT_LOOK_ALIKES = {"н": "H", "р": "S"}

LINK_WORDS = ("and", "for", "with", "the", "i", "za", "pa")

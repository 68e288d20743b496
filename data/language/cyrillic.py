"""Serbian's Latin script turned into its Cyrillic."""

import re

LETTERS = dict(zip(["lj", "nj", "dž", *"abcčćdđefghijklmnoprsštuvzž"], "љњџабцчћдђефгхијклмнопрсштувзж", strict=True))
# Placeholders, `code`, [[foreign words]] and cards (K♠) stay in Latin script.
_PIECE = re.compile(r"\{.*?\}|`.*?`|\[\[.*?\]\]|[AJQK][♠♥♦♣]|lj|nj|dž|\w", re.IGNORECASE)


def to_cyrillic(latin: str) -> str:
    def convert(piece: re.Match[str]) -> str:
        letter = LETTERS.get(piece[0].lower())
        if letter is None:
            return piece[0]
        return letter.upper() if piece[0][0].isupper() else letter

    return _PIECE.sub(convert, latin)

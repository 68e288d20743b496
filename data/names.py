"""People's names, and other text of theirs, cut down to what is safe to print."""

import unicodedata

_JOINER = "\u200d"  # holds an emoji sequence together


def printable(text: str, limit: int) -> str:
    """One line of at most `limit` characters, with no control codes or changes of direction."""
    kept = (c for c in " ".join(text.split()) if c == _JOINER or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    line = "".join(kept).strip() or "?"
    return line if len(line) <= limit else line[: limit - 1].rstrip(_JOINER + " ") + "…"

"""The host's settings, from the environment or `.env`."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values, set_key

from data.language.voice import ENGLISH, Voice, languages
from engine.options import Language

ENV_FILE = Path(".env")


class BadSetting(Exception):
    """The message names the setting and the fix."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Path
    language: Language


def load() -> Settings:
    try:
        saved = dotenv_values(ENV_FILE, encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise BadSetting(f"{ENV_FILE} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise BadSetting(f"Cannot read {ENV_FILE}: {error.strerror}.") from None

    def value(name: str) -> str:
        return _unquoted(os.environ.get(name) or saved.get(name) or "")

    database = value("DIMNJAK_DB") or "dimnjak.db"
    if not database.isprintable():
        raise BadSetting("DIMNJAK_DB has a backslash inside double quotes. Remove the quotes, or use / instead.")
    return Settings(
        value("DISCORD_TOKEN"),
        Path(database).expanduser(),
        read_language(value("DIMNJAK_LANGUAGE") or ENGLISH),
    )


def read_language(typed: str) -> Language:
    if typed in languages():
        return typed  # without the time that it takes to read catalogues
    for language in languages():
        say = Voice(language)
        spellings = [language, say("language.name"), *say("language.spellings").split()]
        if typed.lower().replace("_", "-") in [spelling.lower().replace("_", "-") for spelling in spellings]:
            return language
    raise BadSetting(f"{typed[:20]!r} is no language that Dimnjak speaks. Use one of: {', '.join(languages())}.")


def clean_token(typed: str) -> str:
    words = _unquoted(typed).split()
    token = " ".join(words[1:] if words and words[0].lower() == "bot" else words)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise BadSetting("DISCORD_TOKEN holds characters that no token has. Copy it again from the developer portal.")
    return token


def save_token(token: str) -> None:
    ENV_FILE.touch(mode=0o600)
    set_key(ENV_FILE, "DISCORD_TOKEN", token, quote_mode="never")


def _unquoted(text: str) -> str:
    """Quotes survive `set X="y"` on Windows and Docker's --env-file, and editors curl them."""
    return text.strip().strip("\"'“”„‘’").strip()

"""The host's settings, from the environment or `.env`."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from dotenv import dotenv_values, set_key

from data.language.typed_cards import is_phrase
from data.language.voice import ENGLISH, Voice, languages
from engine.options import Language

ENV_FILE = Path(".env")
DISCORD_HOST = "discord.com"


class BadSetting(Exception):
    """The message names the setting and the fix."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Path
    backups: Path | None  # the folder of the daily backups; None if they are switched off
    language: Language
    proxy: str = field(repr=False)  # as typed, with any password
    no_proxy: str


def load() -> Settings:
    try:
        saved = dotenv_values(ENV_FILE, encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise BadSetting(f"{ENV_FILE} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise BadSetting(f"Cannot read {ENV_FILE}: {error.strerror}.") from None

    def value(name: str) -> str:
        return _unquoted(os.environ.get(name) or saved.get(name) or "")

    typed = value("DIMNJAK_DB") or "dimnjak.db"
    database = _read_path("DIMNJAK_DB", typed)
    if typed.endswith(("/", os.sep)):
        raise BadSetting(f"DIMNJAK_DB is a folder. Set it to a file, such as {database / 'dimnjak.db'}.")
    return Settings(
        token=value("DISCORD_TOKEN"),
        database=database,
        backups=_read_backups(value("DIMNJAK_BACKUPS"), database),
        language=read_language(value("DIMNJAK_LANGUAGE") or ENGLISH),
        proxy=value("https_proxy") or value("HTTPS_PROXY"),
        no_proxy=value("no_proxy") or value("NO_PROXY"),
    )


def proxy_url(chosen: Settings) -> str | None:
    """Returns the proxy for everything that goes to Discord. No error repeats it, as it may hold a password."""
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    if not chosen.proxy or proxy_bypass_environment(DISCORD_HOST, {"no": chosen.no_proxy}):
        return None
    url = chosen.proxy if "://" in chosen.proxy else f"http://{chosen.proxy}"
    with suppress(ValueError):
        parts = urlsplit(url)
        unquote(url).encode("latin-1")  # the password is sent in Latin-1, so this must not fail
        has_usable_port = parts.port != 0  # It may have none. Reading one that is no number raises `ValueError`.
        has_no_path = parts.path in ("", "/") and not (parts.query or parts.fragment)
        if parts.scheme in ("http", "https") and parts.hostname and has_usable_port and has_no_path:
            return url
    raise BadSetting(
        "HTTPS_PROXY must look like http://host:port or http://user:password@host:port, with any / ? # in the "
        f"password percent-encoded. SOCKS is not supported. NO_PROXY={DISCORD_HOST} goes without the proxy."
    )


def read_language(typed: str) -> Language:
    if typed in languages():
        return typed  # this spares the time that it takes to read the catalogues
    for language in languages():
        say = Voice(language)
        spellings = [language, say("language.name"), *say("language.spellings").split()]
        if typed.lower().replace("_", "-") in [spelling.lower().replace("_", "-") for spelling in spellings]:
            return language
    raise BadSetting(f"{typed[:20]!r} is no language that Dimnjak speaks. Use one of: {', '.join(languages())}.")


def clean_token(typed: str) -> str:
    words = _unquoted(typed).split()
    if words and words[0].lower() == "bot":  # as copied from an Authorization header
        del words[0]
    token = " ".join(words)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise BadSetting("DISCORD_TOKEN holds characters that no token has. Copy it again from the developer portal.")
    return token


def save_token(token: str) -> None:
    try:
        ENV_FILE.touch(mode=0o600)
        ENV_FILE.chmod(0o600)
        set_key(ENV_FILE, "DISCORD_TOKEN", token, quote_mode="never")
    except OSError as error:
        raise BadSetting(f"Cannot save {ENV_FILE}: {error.strerror}. Set DISCORD_TOKEN in the environment.") from None


def _read_backups(typed: str, database: Path) -> Path | None:
    if not typed or is_phrase(typed, "typed.on"):
        return Path(f"{database}.backups")
    if is_phrase(typed, "typed.off"):
        return None
    if re.fullmatch(r"-?\d*|\d+ ?[^\W\d]+", typed):  # `7`, `7 days`
        raise BadSetting(f"DIMNJAK_BACKUPS is a folder or `off`, and not a count. For such a folder, write ./{typed}")
    return _read_path("DIMNJAK_BACKUPS", typed)


def _read_path(name: str, typed: str) -> Path:
    """Expands `~` and variables, since no shell has done that for a value from `.env`."""
    if not typed.isprintable():  # Inside double quotes, dotenv has made a tab of the \t in C:\temp.
        raise BadSetting(f"{name} has a backslash inside double quotes. Remove the quotes, or use / instead.")
    expanded = os.path.expanduser(os.path.expandvars(typed))  # noqa: PTH111
    # A ~user, $VARIABLE or %VARIABLE% that is still there could not be expanded.
    if unknown := re.search(r"^~[^/\\]*|\$\{?[A-Za-z_]\w*\}?|%\w+%", expanded):
        raise BadSetting(f"{name} has {unknown[0]}, which stands for nothing on this system. Write the full path.")
    if os.sep == "/" and "\\" in expanded:
        raise BadSetting(f"{name} is a Windows path, and this is not Windows. Write it with / instead.")
    return Path(expanded).absolute()


def _unquoted(text: str) -> str:
    """Quotes survive `set X="y"` on Windows and Docker's --env-file, and editors curl them."""
    return text.strip().strip("\"'“”„‘’").strip()

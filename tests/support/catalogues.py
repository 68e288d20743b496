"""The catalogues as files, and others in their place for the length of a test."""

import re
import shutil
from contextlib import contextmanager
from string import Formatter
from unittest.mock import patch

import polib

from data.language import typed_cards, voice


def read(language):
    return polib.pofile(voice.CATALOGUES / f"{language}.po")


def originals(entry):
    return [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]


def translations(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def placeholders(forms):
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name is not None}


ENGLISH_TEXTS = {entry.msgctxt: originals(entry) for entry in read("en")}


def in_greek_letters(text):
    """Placeholders and `code` stay."""

    def convert(piece):
        return piece[1] or chr(ord("α") + ord(piece[0].lower()) % 17)

    return re.sub(r"(\{.*?\}|`.*?`)|[^\W\d_]", convert, text)


def made_up(own):
    """A whole catalogue with four plural forms, each marked by its number. `own` holds some texts by their keys."""
    catalogue = read("en")
    catalogue.metadata["Plural-Forms"] = "nplurals=4; plural=n % 4;"
    for entry in catalogue:
        if entry.msgid_plural:
            entry.msgstr_plural = {form: in_greek_letters(entry.msgid_plural) + "⁰¹²³"[form] for form in range(4)}
        else:
            entry.msgstr = own.get(entry.msgctxt) or in_greek_letters(entry.msgid)
    return catalogue


@contextmanager
def installed(folder, files):
    """The program's catalogues with these files among them. None removes a file."""
    shutil.copytree(voice.CATALOGUES, folder)
    for name, content in files.items():
        if content is None:
            (folder / name).unlink()
        else:
            (folder / name).write_bytes(content if isinstance(content, bytes) else str(content).encode())
    try:
        with patch.object(voice, "CATALOGUES", folder):
            _forget()
            yield
    finally:
        _forget()


def _forget():
    for cached in (*vars(voice).values(), *vars(typed_cards).values()):
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()

"""Every catalogue against the English one, and what happens where one falls short."""

import re
from collections import Counter
from gettext import c2py

import discord
import pytest

from data.language.cyrillic import to_cyrillic
from data.language.names import player_name
from data.language.typed_cards import read_cards, typed_words
from data.language.voice import Voice, language_names, languages
from data.settings import BadSetting, read_language
from engine.refusal import Refused
from tests.support.catalogues import ENGLISH_TEXTS, installed, made_up, originals, placeholders, read, translations


@pytest.mark.parametrize("language", languages())
def test_a_catalogue_has_every_key_once(language):
    catalogue = read(language)
    keys = Counter(entry.msgctxt for entry in catalogue if not entry.obsolete)
    assert [key for key, count in keys.items() if count > 1 or key not in ENGLISH_TEXTS] == []
    if "X-Cyrillic-Of" not in catalogue.metadata:
        assert ENGLISH_TEXTS.keys() - keys.keys() == set()


@pytest.mark.parametrize("language", languages()[1:])
def test_every_text_is_translated_with_the_same_placeholders_and_all_plural_forms(language):
    catalogue = read(language)
    count, rule = re.fullmatch(r"nplurals=(\d+); *plural=(.*?);?", catalogue.metadata["Plural-Forms"]).groups()
    assert set(map(c2py(rule), range(1000))) <= set(range(int(count)))
    for entry in (entry for entry in catalogue if not entry.obsolete):
        key, english = entry.msgctxt, ENGLISH_TEXTS[entry.msgctxt]
        assert originals(entry) == english, f"{key}: its msgid is no longer the English text"
        assert entry.translated(), key
        assert len(translations(entry)) == (int(count) if entry.msgid_plural else 1), key
        optional = {"n"} if entry.msgid_plural else set()  # a form may spell its number out
        for form in translations(entry):
            assert placeholders([form]) | optional == placeholders(english) | optional, key


def test_no_name_locale_or_typed_word_has_two_meanings():
    voices = [Voice(language) for language in languages()]
    assert len(set(language_names().values())) == len(voices)
    locales = [locale for say in voices for locale in say("language.discord_locales").split() if locale != "-"]
    assert len(set(map(discord.Locale, locales))) == len(locales)
    for say in voices:
        assert {read_language(typed) for typed in say("language.spellings").split() if typed != "-"} <= {say.language}
    for group in (r"rank\..*|suit\..*", "seconds|minutes|hours|days"):
        keys = [key for key in ENGLISH_TEXTS if re.fullmatch(rf"typed\.({group})", key)]
        words = Counter(word for key in keys for word in typed_words(key))
        assert [word for word, count in words.items() if count > 1] == []


@pytest.mark.parametrize(
    ("n", "words"), [(1, "1 bod"), (2, "2 boda"), (5, "5 bodova"), (12, "12 bodova"), (21, "21 bod"), (0, "0 bodova")]
)
def test_serbian_plurals(n, words):
    assert Voice("sr")("unit.points", n=n) == words


def test_cyrillic_leaves_names_commands_and_cards_alone():
    assert to_cyrillic("Odžačar, DALJE, Njega {name} `/swap` K♠ Kec") == "Оџачар, ДАЉЕ, Њега {name} `/swap` K♠ Кец"
    assert Voice("sr-Cyrl")("event.passed", name="Ana") == "Ana каже Даље"


def test_no_cyrillic_word_is_left_half_latin():
    for entry in read("sr"):
        for form in translations(entry):
            assert not re.search(r"[а-џ][a-z]|[a-z][а-џ]", to_cyrillic(form), re.IGNORECASE), entry.msgctxt


def test_units_and_computers_are_in_the_readers_script_and_people_are_not():
    say = Voice("sr-Cyrl")
    assert say("unit.minutes", n=1) == "1 мин"
    assert [player_name(say, "Iskra", computer=computer) for computer in (True, False)] == ["Искра", "Iskra"]


@pytest.mark.parametrize(
    ("typed", "language"),
    [("EN_gb", "en"), ("English", "en"), ("srpski", "sr"), ("sr_RS", "sr"), ("ср", "sr-Cyrl"), ("sr-cyrl", "sr-Cyrl")],
)
def test_spellings_of_a_language(typed, language):
    assert read_language(typed) == language


def test_what_is_missing_unfinished_or_fuzzy_is_said_in_english(tmp_path):
    serbian = read("sr")
    entries = {entry.msgctxt: entry for entry in serbian}
    serbian.remove(entries["button.join"])
    entries["button.leave"].msgstr = ""
    entries["button.start"].flags.append("fuzzy")
    entries["unit.points"].msgstr_plural[2] = ""
    with installed(tmp_path / "catalogues", {"sr.po": serbian}):
        for say, translated in ((Voice("sr"), "Sto"), (Voice("sr-Cyrl"), "Сто")):
            labels = [say(f"button.{name}") for name in ("join", "leave", "start", "table")]
            assert labels == ["Join", "Leave", "Start", translated]
            assert say("unit.points", n=21) == "21 points"


def test_a_language_whose_catalogue_is_gone_is_english(tmp_path):
    with installed(tmp_path / "catalogues", {"sr.po": None}):
        assert "sr" not in languages()
        assert [Voice(language)("button.join") for language in ("sr", "sr-Cyrl", "../en")] == ["Join"] * 3
        with pytest.raises(BadSetting, match="no language"):
            read_language("sr")


def test_stray_files_beside_the_catalogues_do_not_matter(tmp_path):
    names = language_names()
    strays = (".gitkeep", ".DS_Store", "._sr.po", ".#sr.po", "sr.po~", "sr.po.bak", "sr copy.po", "sr.old.po", "sr.mo")
    with installed(tmp_path / "catalogues", dict.fromkeys(strays, b"\x00\x05\x16\x07\xff")):
        assert language_names() == names


def test_a_catalogue_brings_its_own_spellings_plurals_and_typed_cards(tmp_path):
    own = {
        "language.name": "Ξενικά",
        "language.spellings": "xenic",
        "language.ambiguous_suits": "c",
        "typed.rank.Q": "ντάμα",
        "typed.suit.H": "κούπα",
    }
    with installed(tmp_path / "catalogues", {"xx_YY.po": made_up(own)}):
        assert {read_language(typed) for typed in ("XX-yy", "ξενικά", "Xenic")} == {"xx_YY"}
        assert [Voice("xx_YY")("unit.points", n=n)[-1] for n in (1, 2, 7, 8)] == [*"¹²³⁰"]
        assert read_cards("Ντάμα κούπα, ts", "xx_YY") == ("QH", "10S")
        with pytest.raises(Refused, match="ambiguous_card"):
            read_cards("7c", "xx_YY")

import io
import subprocess
import sys

import pytest
from PIL import Image, ImageChops

from data.language.voice import Voice, languages
from data.pictures import lettering
from data.pictures.canvas import BELOW_TITLE, HEADER, Canvas
from data.pictures.career import RatingHistory, axis_marks, career_png
from data.pictures.lettering import drawable, width_of, wrapped
from data.pictures.placings import ALT_TEXT_LIMIT, Placing, in_words
from data.pictures.ranking import on_chimneys, ranking_png
from data.pictures.style import RIGHT, SMALL
from engine.ladder import LEVELS
from tests.support.gallery import gallery

NAMES = [
    "W" * 32,
    "Љубица Њежић-Џаковић Петровић",
    "محمد عبد الله " * 2,
    "🎉" * 32,
    "田" * 32,
    "Z" + "\u0336" * 31,
    "a\nb",
    "﷽" * 32,
    "",
]


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def changed_box(before, after):
    difference = ImageChops.difference(opened(before), opened(after))
    return difference.convert("L").point(lambda level: level > 60 and 255).getbbox()


def five_with(name, rank):
    placings = [Placing(at, name if at == rank else "A", "12", "forfeit", "1500?", -22) for at in range(1, 6)]
    return ranking_png("", "", "", placings)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_stays_above_its_chimney_in_its_row_or_in_the_header(name):
    left, top, right, bottom = changed_box(five_with("A", 2), five_with(name, 2))
    assert 30 <= left < right <= 242
    assert BELOW_TITLE <= top < bottom <= BELOW_TITLE + 152
    left, top, right, bottom = changed_box(five_with("A", 5), five_with(name, 5))
    assert 100 <= left < right <= 385  # where its note begins
    assert bottom - top <= 48
    left, top, right, bottom = changed_box(Canvas(200, "A").png(), Canvas(200, name * 3).png())
    assert 240 <= left < right <= RIGHT + 2
    assert bottom <= HEADER


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("šđčćž ЉЊЋЂЏ", "šđčćž ЉЊЋЂЏ"),
        ("🔥𝓜𝓲𝓵𝓪🔥", "Mila"),
        ("田中", "TianZhong"),
        ("Ana 김민준", "Ana GimMinJun"),
        ("राहुल", "rahul"),
        ("🔥🦊🔥", "fire fox"),
        ("Z̷̛͓a̶͙l̴g̵̱o̸͚", "Zalgo"),
        ("\u3164", "?"),
    ],
)
def test_what_the_font_lacks_is_transliterated(name, drawn):
    assert drawable(name) == drawn


def test_arabic_is_transliterated_where_it_would_come_out_backwards(monkeypatch):
    monkeypatch.setattr(lettering.features, "check", lambda _: False)
    monkeypatch.setattr(lettering, "_can_draw", lettering._can_draw.__wrapped__)
    assert drawable("محمد") == "mhmd"


@pytest.mark.parametrize("lines", [["Aleksandra", "Petrović"], ["TianZhong", "TaiLang"], ["Ana"]])
def test_a_long_name_breaks_between_its_words(lines):
    name = " ".join(lines).replace("g T", "gT")
    assert wrapped(name, 208, 34)[0] == lines


@pytest.mark.parametrize(
    ("ranks", "standing"),
    [((1, 2), 2), ((1, 2, 3, 4), 3), ((1, 2, 3, 3), 2), ((1, 2, 2, 2), 1), ((1, 1, 1, 1), 0), ((1, None, None), 1)],
)
def test_equals_stand_on_chimneys_together_or_not_at_all(ranks, standing):
    assert len(on_chimneys([Placing(rank, "A") for rank in ranks])) == standing


@pytest.mark.parametrize("language", languages())
def test_a_note_fits_its_chimney(language):
    say = Voice(language)
    for note in (say("picture.forfeit"), *(say("picture.level", level=say(f"level.{level}")) for level in LEVELS)):
        assert width_of(note, SMALL) <= 168, note


def test_the_fullest_ranking_is_a_small_file_and_its_words_fit_discord():
    placings = [Placing(at, "W" * 32, "12", "forfeit" * 9, "1500?", -22) for at in range(1, 12)]
    assert len(ranking_png("Kafana", "A shared win", "Points", placings)) < 50_000
    assert len(in_words("Result", placings)) == ALT_TEXT_LIMIT


@pytest.mark.parametrize("ratings", [[1500, 1500], [1500, 1522], [1500, 900, 3100], list(range(1400, 1601))])
def test_the_chart_takes_flat_short_wild_and_long_histories(ratings):
    marks = axis_marks(min(ratings), max(ratings))
    assert marks[0] < min(ratings) <= max(ratings) < marks[-1]
    assert len(marks) <= 7
    card = career_png("", "Ana", "", RatingHistory(ratings, "1500", "2027-01-01", "2027-01-06"), [("1", "wins")])
    plot = opened(card).crop((120, BELOW_TITLE + 20, 600, BELOW_TITLE + 250))
    assert any(red > 200 and blue < 100 for _, (red, _, blue) in plot.getcolors())


def test_the_bot_starts_without_loading_pillow():
    check = "import sys, cogs.host.wiring; sys.exit('PIL' in sys.modules or 'anyascii' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_every_picture_of_the_gallery_is_drawn_and_differs_from_the_others():
    drawn = [draw() for draw in gallery(Voice("en")).values()]
    assert all(png.startswith(b"\x89PNG") for png in drawn)
    assert len(set(drawn)) == len(drawn)

import io

import pytest
from PIL import Image, ImageChops

from data.pictures.charts import Medallist, podium, rating_chart

NAMES = [
    "W" * 32,
    "Љубица Њежић-Џаковић Петровић",
    "محمد عبد الله " * 2,
    "🎉" * 32,
    "Z" + "\u0336" * 31,
    "a\nb",
    "﷽" * 32,
    "",
]


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


@pytest.mark.parametrize("name", NAMES)
def test_any_name_stays_above_its_own_step(name):
    plain, named = (
        opened(podium("Rating", [Medallist(1, first, "1600"), Medallist(2, "B", "1500"), Medallist(3, "C", "1400")]))
        for first in ("A", name)
    )
    changed = ImageChops.difference(plain, named).convert("L").point(lambda level: level > 60 and 255)
    left, top, right, bottom = changed.getbbox()
    assert 248 <= left < right <= 472
    assert 56 <= top < bottom <= 164


def test_serbian_letters_are_drawn_and_what_the_font_lacks_is_left_out():
    def drawn(name):
        return podium("", [Medallist(1, name, "1")])

    assert len({drawn(f"a{letter}") for letter in ["", *"šđčćžЉЊЋЂЏ"]}) == 11
    assert drawn("🔥𝓜𝓲𝓵𝓪🔥") == drawn("Mila")


@pytest.mark.parametrize("ratings", [[1500, 1500], [1500, 1522], [1500, 900, 3100], list(range(1400, 1601))])
def test_the_chart_takes_flat_short_wild_and_long_histories(ratings):
    plot = opened(rating_chart("Ana", ratings, "2027-01-01", "2027-01-06")).crop((80, 70, 720, 315))
    assert any(red > 200 and blue < 100 for _, (red, _, blue) in plot.getcolors())

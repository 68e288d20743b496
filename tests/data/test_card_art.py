from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from data.pictures.cards import card_png
from data.pictures.fonts import font
from engine.cards import DECK

SHOWN = (22, 22)


def picture(card):
    return Image.open(BytesIO(card_png(card)))


def ink(card):
    """Where a card is dark at the size Discord shows it, whatever the colour."""
    small = picture(card).convert("RGBA").resize(SHOWN, Image.Resampling.LANCZOS)
    return np.asarray(small)[2:-2, 2:-2, :3].min(axis=2) < 128


def test_every_card_is_a_small_palette_png():
    for card in DECK:
        assert (picture(card).format, picture(card).mode, picture(card).size) == ("PNG", "P", (128, 128))
        assert len(card_png(card)) < 10_000


def test_a_card_is_a_white_tile_with_an_outline_and_clear_corners():
    tile = picture("10H").convert("RGBA")
    assert tile.getpixel((0, 0))[3] == 0
    assert min(tile.getpixel((25, 105))) > 245
    assert max(tile.getpixel((64, 1))[:3]) < 110


def test_no_two_cards_differ_by_colour_alone():
    shapes = {card: ink(card) for card in DECK}
    for one, other in combinations(DECK, 2):
        assert (shapes[one] != shapes[other]).sum() >= 8, (one, other)


@pytest.mark.parametrize("bold", [False, True])
def test_the_font_has_serbian_and_the_suits(bold):
    missing = bytes(font(20, bold).getmask("\U0010ffff"))
    for character in "ščćžđЉЊЏЂЋ♠♥♦♣":
        assert bytes(font(20, bold).getmask(character)) != missing

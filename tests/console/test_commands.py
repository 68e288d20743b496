import pytest
from msgspec.structs import replace

from console.commands import move_in, request_in
from data.language.narration import explain
from data.language.voice import Voice
from engine.actions import Dalje, Give, Grab, Odzacar, Remont, Sulundar, Swap
from engine.cards import DECK
from engine.deal import new_deal
from engine.refusal import Refused
from engine.rules import Rules
from engine.table.taps import moves_for
from engine.view import view_of

VIEW = view_of(new_deal(DECK, 2, 1, Rules()), 0)  # four aces in hand, four threes in the centre
SWAP = Swap(0, "AH", "3S")
GRAB = Grab(0, ("3H", "3S", "4D", "5C"))


@pytest.mark.parametrize(
    ("phase", "line", "moves"),
    [
        ("turn", "swap ah 3p", [SWAP]),
        ("turn", " /SWAP A♥ for 3♠", [SWAP]),
        ("turn", "swap 3p ah", [SWAP]),
        ("turn", "замени кеца херц за тројку пик", [SWAP]),
        ("turn", "ah 3p", [SWAP]),
        ("turn", "Dalje.", [Dalje(0)]),
        ("turn", "Сулундар!", [Sulundar(0)]),
        ("turn", "/Odžačar", [Odzacar(0)]),
        ("turn", "оџачар ah", [Odzacar(0), Give(0, "AH")]),
        ("odzacar", "odzacar ah", [Give(0, "AH")]),
        ("odzacar", "ah", [Give(0, "AH")]),
        ("remont", "remont 3h 3p", [Remont(0, ("3H", "3S"))]),
        ("remont", "3h,3p", [Remont(0, ("3H", "3S"))]),
        ("grabac", "grab 3h 3p 4k 5t", [GRAB]),
        ("grabac", "3h3p4d5c", [GRAB]),
    ],
)
def test_moves(phase, line, moves):
    view = replace(VIEW, phase=phase)
    assert moves_for(view, *move_in(line, view, "sr")) == moves


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("swop ah 3p", "unknown_command"),
        ("swap ah 3x", "unreadable_card"),
        ("swap ah 3s", "ambiguous_card"),
        ("swap ah", "type_two"),
        ("odzacar ah ap", "type_one"),
        ("pass ah", "type_none"),
    ],
)
def test_slips(line, code):
    with pytest.raises(Refused) as caught:
        move_in(line, VIEW, "sr")
    assert caught.value.code == code
    assert explain(Voice("en"), caught.value) != explain(Voice("sr"), caught.value)


def test_requests():
    lines = ["", "/HELP", "помоћ", "savet", "Quit!", "qh"]
    assert list(map(request_in, lines)) == ["look", "help", "help", "hint", "quit", None]

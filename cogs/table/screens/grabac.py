"""Grabac in the channel: the call, and the race on one or more sheets of cards.

From the countdown on, every line and every button keeps its place.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from math import ceil
from unicodedata import east_asian_width

from cogs.common.markup import as_text
from cogs.table.clicks import FaceDown, GrabPicks, PoolPlace, PoolTap
from cogs.table.screens.board import call_buttons, remarks, seat_controls
from cogs.table.screens.scene import Scene, name_of
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, row, rows, screen, text, timestamp
from engine.cards import HAND_SIZE, Card
from engine.events import Grabbed
from engine.table import race_alone
from engine.table.picks import Picks
from engine.table.view import TableView

LETTERS = tuple(chr(ord("🇦") + offset) for offset in range(20))  # A message takes 20 reactions.
ROW = 4  # Five buttons would wrap on a phone.
MOST_BUTTONS = 28  # With their rows, the text and Grab, that is 39 of a message's 40 components.
LINE_NAME_LIMIT = 10
_WIDE_LETTERS = "MWЖШЩЉЊ"


def sheets(table: TableView) -> list[range]:
    """The places in the pool that each message holds. With buttons, the first is the board itself."""
    size = table.pool_size
    if table.options.grab_by == "reactions" and not table.run:
        step = len(LETTERS)
    elif size <= MOST_BUTTONS:
        step = MOST_BUTTONS
    else:
        step = ceil(size / 2 / ROW) * ROW  # two halves, in whole rows
    return [range(start, min(start + step, size)) for start in range(0, size, step)]


def fits_panel(table: TableView) -> bool:
    """Whether a live race can be run on a panel too."""
    return table.options.grab_by == "buttons" and table.pool_size <= MOST_BUTTONS


def call(scene: Scene) -> Screen:
    # A watched call is over in seconds, and Join, Leave and Stop would lie where the cards are about to.
    is_watched = scene.table.is_brisk or scene.table.is_solo
    return screen(
        call_box(scene, *remarks(scene)),
        row(*call_buttons(scene, "board"), scene.rules_button()),
        None if is_watched else seat_controls(scene),
    )


def call_box(scene: Scene, *more: str | None) -> Part:
    table, say = scene.table, scene.say
    how = "buttons" if table.stage == "alone" else table.options.grab_by
    states = [f"{_call_mark(table, seat)} {_short_name(scene, seat)}" for seat in range(len(table.seats))]
    # Two go to a line, which a phone then does not break between a mark and its name.
    pairs = [" · ".join(states[start : start + 2]) for start in range(0, len(states), 2)]
    return box(
        text(f"## {scene.with_deal_number(say('word.grabac'))}", scene.last_moves(2)),
        text(say(f"grabac.how.{how}"), f"-# {say('panel.goal')}"),
        text(*pairs, *_call_prompt(scene), *more),
        accent=Accent.GOLD,
    )


def race(scene: Scene, place: PoolPlace, picks: Mapping[int, Picks], beside_grab: Part | None = None) -> Screen:
    """The picks by seat, over a sheet of buttons if the table grabs with those, or the seat races alone."""
    table, say, run = scene.table, scene.say, scene.table.run
    if table.stage == "countdown":
        status = say("grabac.starting")
    elif run and run.is_over:
        status = say("grabac.raced")
    elif table.deal and table.seat in table.deal.out:
        status = say("grabac.you_are_out")
    else:
        status = say("grabac.go")
    ends_at = race_alone.ends_at(run) if run else scene.deadline
    key = "grabac.countdown" if table.stage == "countdown" else "clock.ends"
    clock = f"⏳ {say(key, when=timestamp(ends_at))}" if ends_at else "\u200b"  # The line keeps its place.
    seats = [seat for seat in range(len(table.seats)) if not run or seat == table.seat]
    lines = [_pick_line(scene, seat, picks.get(seat, Picks())) for seat in seats]
    cards = _card_buttons(scene, place, picks) if run or table.options.grab_by == "buttons" else []
    # The votes stand on the title's line, so that no button moves.
    votes = f" · 🛑 {len(table.stop_votes)}/{len(table.people_playing)}" if table.stop_votes else ""
    return screen(
        box(text(f"### {say('word.grabac')}{votes}", status, f"-# {clock}", *lines), accent=Accent.GOLD),
        *rows(cards, ROW),
        row(_grab_button(scene, place), beside_grab),
    )


def legend(scene: Scene, sheet: int) -> Screen:
    """Which letter is which card, on the message that carries those reactions."""
    cards = _sheet_cards(scene.table, sheet)
    entries = [f"{letter} {_legend_face(scene, card)}" for letter, card in zip(LETTERS, cards, strict=False)]
    lines = ["### " + "\u2003".join(entries[start : start + ROW]) for start in range(0, len(entries), ROW)]
    return screen(text(*lines), row(_grab_button(scene, sheet + 1)))  # Place 0 is the board, which has no letters.


def _call_prompt(scene: Scene) -> list[str]:
    table, say = scene.table, scene.say
    is_done = table.seat is not None and table.seat not in table.awaited
    if table.may_race_alone and is_done:
        return [say("grabac.raced")]
    if table.run:
        return [say("grabac.racing")]
    if table.may_race_alone:
        together = [f"-# {say('grabac.together')}"] if table.stage == "call" else []
        return [say("grabac.alone") + scene.clock(), *together]
    if table.stage == "call":
        return [say("grabac.you_are_ready" if is_done else "grabac.get_ready") + scene.clock("clock.starts")]
    return [say("grabac.laying" if table.clock.is_standing else "grabac.starting")]


def _call_mark(table: TableView, number: int) -> str:
    seat = table.seats[number]
    if not (seat.is_present or seat.is_computer):
        return "💤"
    return "⏳" if number in table.awaited and number not in table.ready else "✅"


def _short_name(scene: Scene, seat: int) -> str:
    player = scene.table.seats[seat].player
    return name_of(scene.say, player, _characters_that_fit(player.name))


@lru_cache(maxsize=2048)
def _characters_that_fit(name: str) -> int:
    """Fewer of a wide name's, or its line would wrap at a grab and move the cards."""
    for count, width in enumerate(accumulate(map(_width, name[:LINE_NAME_LIMIT]))):
        if width > LINE_NAME_LIMIT + 1:
            return count
    return LINE_NAME_LIMIT


def _width(character: str) -> float:
    if east_asian_width(character) in ("W", "F"):
        return 2
    return 1.5 if character in _WIDE_LETTERS else 1


def _sheet_cards(table: TableView, sheet: int) -> list[Card | None]:
    """None is a card that is still face down."""
    return [table.layout[position] if table.layout else None for position in sheets(table)[sheet]]


def _legend_face(scene: Scene, card: Card | None) -> str:
    if card is None:
        return "❔"
    return scene.faces((card,)) if scene.table.deal and card in scene.table.deal.pool else "✖️"


def _card_buttons(scene: Scene, place: PoolPlace, picks: Mapping[int, Picks]) -> list[Part]:
    """A reader's own picks are lit, except in words, where that lengthens a label and so moves the buttons."""
    table, stamp = scene.table, scene.table.stamp("grab")
    lit = () if table.seat is None or scene.say.cards_as_words else picks.get(table.seat, Picks()).cards
    pool = table.deal.pool if table.deal and _is_on(table) else ()
    buttons = []
    for position, card in enumerate(_sheet_cards(table, 0 if place == "panel" else place)):
        if card is None:  # The emoji gives it a card's width.
            buttons.append(button("", scene.id_of(FaceDown(table.id, position)), enabled=False, emoji={"name": "❔"}))
        else:
            tap = scene.id_of(PoolTap(table.id, stamp, place, card))
            buttons.append(scene.faces.button(card, tap, picked=card in lit, enabled=card in pool))
    return buttons


def _grab_button(scene: Scene, place: PoolPlace) -> Part:
    table = scene.table
    grab = GrabPicks(table.id, table.stamp("grab"), place)
    return scene.button_for(grab, "button.grab", Style.GO, enabled=_is_on(table))


def _is_on(table: TableView) -> bool:
    return not table.run.is_over if table.run else table.stage == "race"


def _pick_line(scene: Scene, seat: int, picks: Picks) -> str:
    """In a race alone, what a find is worth is not known yet, so finds are counted in place of points."""
    deal, say = scene.table.deal, scene.say
    assert deal
    grabs = [event for event in deal.events if type(event) is Grabbed and event.seat == seat]
    if seat in deal.out:
        doing = f"❌ {say('grabac.out')}"
    elif len(picks.cards) > HAND_SIZE:  # So many cards would wrap the line.
        doing = f"✋ {say('grabac.too_many', n=len(picks.cards))}"
    elif picks.cards:
        doing = "✋ " + " ".join(_picked(scene, card, is_gone=card not in deal.pool) for card in picks.cards)
    elif picks.was_late:
        doing = f"⌛ {say('grabac.late')}"
    else:
        doing = f"✅ {scene.faces(grabs[-1].cards)}" if grabs else "👀"
    if scene.table.run:
        return f"**{say('grabac.found', n=len(grabs))}** · {doing}"
    return f"**{_short_name(scene, seat)}** {deal.scores[seat]} · {doing}"


def _picked(scene: Scene, card: Card, *, is_gone: bool) -> str:
    if not is_gone:
        return scene.faces((card,))
    # An emoji cannot be struck through.
    return f"~~{scene.faces((card,)) if scene.say.cards_as_words else as_text(card)}~~"

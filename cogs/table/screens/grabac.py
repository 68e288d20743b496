"""Grabac in the channel: the call, and the race on one or more sheets of cards.

From the countdown on, every line and every button keeps its place.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from unicodedata import east_asian_width

from cogs.common.markup import as_text
from cogs.table.clicks import PoolTap, Press
from cogs.table.screens.board import call_buttons, claim_button, remarks, seat_controls
from cogs.table.screens.scene import Scene, name_of
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, row, rows, screen, text, timestamp
from engine.cards import Card
from engine.events import Grabbed
from engine.table.picks import Picks
from engine.table.state import RACING
from engine.table.taps import stamp
from engine.table.view import TableView

LETTERS = tuple(chr(ord("🇦") + offset) for offset in range(20))  # a message takes 20 reactions
ROW = 4  # five buttons would wrap on a phone
MOST_BUTTONS = 28  # with their rows, the text and Clear, that is 39 of a message's 40 components
LINE_NAME_LIMIT = 10
_WIDE_LETTERS = "MWЖШЩЉЊ"


def sheets(table: TableView) -> list[range]:
    """The places in the pool that each message holds. With buttons, the first is the board itself."""
    size = table.pool_size
    if table.options.grab_by == "reactions" and not table.run:
        step = len(LETTERS)
    else:
        step = size if size <= MOST_BUTTONS else -(-size // (2 * ROW)) * ROW
    return [range(start, min(start + step, size)) for start in range(0, size, step or 1)]


def fits_panel(table: TableView) -> bool:
    """Whether a live race can be run on a panel too."""
    return table.options.grab_by == "buttons" and table.pool_size <= MOST_BUTTONS


def call(scene: Scene) -> Screen:
    table = scene.table
    watched = table.brisk or table.solo
    return screen(
        call_box(scene, *remarks(scene)),
        row(*call_buttons(scene, "board"), scene.rules_button(), None if watched else claim_button(scene)),
        # Such a call is over in seconds, and these would lie where the cards are about to.
        None if watched else seat_controls(scene),
    )


def call_box(scene: Scene, *more: str | None) -> Part:
    table, say = scene.table, scene.say
    how = "buttons" if table.stage == "alone" else table.options.grab_by
    states = [f"{_call_mark(table, seat)} {_short_name(scene, seat)}" for seat in range(len(table.players))]
    # Two to a line, which a phone then does not break between a mark and its name.
    pairs = [" · ".join(states[start : start + 2]) for start in range(0, len(states), 2)]
    if table.may_race_alone and table.seat is not None and table.seat not in table.awaited:
        prompt = say("grabac.raced")
    elif table.may_race_alone:
        prompt = say("grabac.alone") + scene.clock() + (f"\n-# {say('grabac.together')}" * (table.stage == "call"))
    elif table.stage == "call":
        is_ready = table.seat is not None and table.seat not in table.awaited
        prompt = say("grabac.you_are_ready" if is_ready else "grabac.get_ready") + scene.clock("clock.starts")
    else:
        prompt = say("grabac.laying" if table.stage == "laying" else "grabac.starting")
    return box(
        text(f"## {scene.heading('word.grabac')}", scene.last_moves(2)),
        text(say(f"grabac.how.{how}"), f"-# {say('panel.goal')}"),
        text(*pairs, prompt, *more),
        accent=Accent.GOLD,
    )


def _short_name(scene: Scene, seat: int) -> str:
    player = scene.table.players[seat]
    return name_of(scene.say, player, _characters_that_fit(player.name))


@lru_cache(maxsize=2048)
def _characters_that_fit(name: str) -> int:
    """Fewer of a wide name's, or its line would wrap at a grab and move the cards."""
    widths = (2 if east_asian_width(c) in "WF" else 1.5 if c in _WIDE_LETTERS else 1 for c in name[:LINE_NAME_LIMIT])
    return next((count for count, end in enumerate(accumulate(widths)) if end > LINE_NAME_LIMIT + 1), LINE_NAME_LIMIT)


def _call_mark(table: TableView, seat: int) -> str:
    player = table.players[seat]
    if player.absent:
        return "💤"
    return "⏳" if seat in table.awaited and player.ready_at is None else "✅"


def race(scene: Scene, sheet: int, picks: Mapping[int, Picks], beside_clear: Part | None = None) -> Screen:
    """The pick lines by seat, over a sheet of buttons if the table grabs with those, or the seat races alone."""
    table, say, run = scene.table, scene.say, scene.table.run
    if table.stage == "countdown":
        assert table.deadline
        status, clock = say("grabac.starting"), "⏳ " + say("grabac.countdown", when=timestamp(table.deadline))
    else:
        ends = table.deadline if run is None else run.zero_at and run.zero_at + run.limit
        status = say("grabac.raced" if run and run.over else "grabac.go")
        clock = "⏳ " + say("clock.ends", when=timestamp(ends)) if ends else "\u200b"  # the line keeps its place
    seats = [seat for seat in range(len(table.players)) if not run or seat == table.seat]
    lines = [_pick_line(scene, seat, picks.get(seat, Picks())) for seat in seats]
    cards = _card_buttons(scene, sheet, picks) if run or table.options.grab_by == "buttons" else []
    # On the title's line, so that no button moves.
    votes = f" · 🛑 {len(table.stop_votes)}/{table.votes_to_stop}" if table.stop_votes else ""
    return screen(
        box(text(f"### {say('word.grabac')}{votes}", status, f"-# {clock}", *lines), accent=Accent.GOLD),
        *rows(cards, ROW),
        row(_clear_button(scene, sheet), beside_clear),
    )


def legend(scene: Scene, sheet: int) -> Screen:
    """Which letter is which card, on the message that carries those reactions."""
    pool = scene.table.deal.pool if scene.table.deal else ()
    entries = [
        f"{letter} {'❔' if card is None else scene.faces((card,)) if card in pool else '✖️'}"
        for letter, card in zip(LETTERS, _sheet_cards(scene.table, sheet), strict=False)
    ]
    lines = ["### " + "\u2003".join(entries[start : start + ROW]) for start in range(0, len(entries), ROW)]
    return screen(text(*lines), row(_clear_button(scene, sheet + 1)))


def _sheet_cards(table: TableView, sheet: int) -> list[Card | None]:
    return [table.layout[place] if table.layout else None for place in sheets(table)[sheet]]


def _card_buttons(scene: Scene, sheet: int, picks: Mapping[int, Picks]) -> list[Part]:
    """A reader's own picks are lit, except in words, where that lengthens a label and so moves the buttons."""
    table = scene.table
    lit = () if table.seat is None or scene.say.cards_as_words else picks.get(table.seat, Picks()).cards
    pool, race = table.deal.pool if table.deal and _is_on(table) else (), stamp(table, "pool")
    return [
        button(
            "", scene.id_of(Press(table.id, "down", str(place))), enabled=False, emoji={"name": "❔"}
        )  # a card's width
        if card is None
        else scene.faces.button(
            card, scene.id_of(PoolTap(table.id, race, sheet, card)), picked=card in lit, enabled=card in pool
        )
        for place, card in enumerate(_sheet_cards(table, sheet))
    ]


def _clear_button(scene: Scene, sheet: int) -> Part:
    table = scene.table
    click = scene.id_of(PoolTap(table.id, stamp(table, "pool"), sheet))
    return button(scene.say("button.clear"), click, Style.DANGER, enabled=_is_on(table))


def _is_on(table: TableView) -> bool:
    return not table.run.over if table.run else table.stage in RACING


def _struck(scene: Scene, card: Card) -> str:
    """An emoji cannot be struck through."""
    return scene.faces((card,)) if scene.say.cards_as_words else as_text(card)


def _pick_line(scene: Scene, seat: int, picks: Picks) -> str:
    deal, say = scene.table.deal, scene.say
    assert deal
    grabs = [event for event in deal.events if type(event) is Grabbed and event.seat == seat]
    if seat in deal.out:
        doing = f"❌ {say('grabac.out')}"
    elif picks.cards:
        doing = "✋ " + " ".join(
            scene.faces((card,)) if card in deal.pool else f"~~{_struck(scene, card)}~~" for card in picks.cards
        )
    elif picks.late:
        doing = f"⌛ {say('grabac.late')}"
    else:
        doing = f"✅ {scene.faces(grabs[-1].cards)}" if grabs else "👀"
    return f"**{_short_name(scene, seat)}** {deal.scores[seat]} · {doing}"

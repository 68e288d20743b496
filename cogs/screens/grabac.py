"""Grabac in the channel: the call, and the race on one or more sheets of cards.

From the countdown on, every line and every button keeps its place.
"""

from collections.abc import Collection, Mapping

from cogs.screens.board import remarks, seat_controls
from cogs.screens.common import Scene, name_of
from cogs.screens.markup import as_text
from cogs.screens.parts import Accent, Part, Screen, Style, box, button, row, rows, screen, text, timestamp
from engine.cards import Card, Cards
from engine.events import Grabbed
from engine.table.clock import is_brisk
from engine.table.state import RACING
from engine.table.view import TableView, laid_out

LETTERS = tuple(chr(ord("🇦") + offset) for offset in range(20))  # a message takes 20 reactions
ROW = 4  # five buttons would wrap on a phone
MOST_BUTTONS = 28  # with their rows, the text and Clear, that is 39 of a message's 40 components
LINE_NAME_LIMIT = 10


def sheets(table: TableView) -> list[range]:
    """The places in the pool that each message holds. With buttons, the first is the board itself."""
    size = table.pool_size
    if table.options.grab_by == "reactions":
        step = len(LETTERS)
    else:
        step = size if size <= MOST_BUTTONS else -(-size // (2 * ROW)) * ROW
    return [range(start, min(start + step, size)) for start in range(0, size, step or 1)]


def call(scene: Scene) -> Screen:
    table, say = scene.table, scene.say
    states = [f"{'⏳' if seat in table.awaited else '✅'} {name}" for seat, name in enumerate(scene.names)]
    calling = table.stage == "call"
    prompt = say("grabac.get_ready") + scene.clock() if calling else say("grabac.laying")
    return screen(
        box(
            text(f"## {scene.heading('word.grabac')}", scene.last_moves(2)),
            text(say(f"grabac.how.{table.options.grab_by}"), f"-# {say('panel.goal')}"),
            text(" · ".join(states), prompt, *remarks(scene)),
            accent=Accent.GOLD,
        ),
        row(
            button(say("button.ready"), scene.click("ready", "board"), Style.GO, enabled=calling),
            scene.button("start", table.wait) if calling and not table.deadline else None,
            scene.rules_button(),
        ),
        # A brisk call is over in seconds, and these would lie where the cards are about to.
        None if is_brisk(table) else seat_controls(scene),
    )


def race(scene: Scene, sheet: int, picks: Mapping[int, Cards], late: Collection[int]) -> Screen:
    """The pick lines, over a sheet of buttons if the table grabs with those. `picks` and `late` are by seat."""
    table, say = scene.table, scene.say
    if table.stage == "countdown":
        assert table.deadline
        status = say("grabac.countdown", when=timestamp(table.deadline))
    else:
        status = say("grabac.go") + scene.clock()
    lines = [_pick_line(scene, seat, picks.get(seat, ()), seat in late) for seat in range(len(table.players))]
    cards = _card_buttons(scene, sheet) if table.options.grab_by == "buttons" else []
    return screen(
        box(text(f"### {say('word.grabac')}", status, *lines), accent=Accent.GOLD),
        *rows(cards, ROW),
        row(_clear_button(scene, sheet)),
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
    cards = laid_out(table.deal) if table.deal and table.stage in RACING else ()
    return [cards[place] if cards else None for place in sheets(table)[sheet]]


def _card_buttons(scene: Scene, sheet: int) -> list[Part]:
    assert scene.table.deal
    pool = scene.table.deal.pool
    return [
        button("", scene.click("down", place), enabled=False, emoji={"name": "❔"})  # as wide as a card
        if card is None
        else scene.faces.button(card, scene.move_click("pool", sheet, card), enabled=card in pool)
        for place, card in enumerate(_sheet_cards(scene.table, sheet))
    ]


def _clear_button(scene: Scene, sheet: int) -> Part:
    racing = scene.table.stage in RACING
    return button(scene.say("button.clear"), scene.move_click("pool", sheet), Style.DANGER, enabled=racing)


def _pick_line(scene: Scene, seat: int, picks: Cards, late: bool) -> str:
    deal, say = scene.table.deal, scene.say
    assert deal
    grabs = [event for event in deal.events if type(event) is Grabbed and event.seat == seat]
    if seat in deal.out:
        doing = f"❌ {say('grabac.out')}"
    elif picks:
        doing = "✋ " + " ".join(
            scene.faces((card,)) if card in deal.pool else f"~~{as_text(card)}~~" for card in picks
        )
    elif late:
        doing = f"⌛ {say('grabac.late')}"
    else:
        doing = f"✅ {scene.faces(grabs[-1].cards)}" if grabs else "👀"
    return f"**{name_of(say, scene.table.players[seat], LINE_NAME_LIMIT)}** {deal.scores[seat]} · {doing}"

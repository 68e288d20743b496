"""The hand panel: one player's cards and every control.

Whatever changes its length stands above the buttons, which Discord then keeps in place.
"""

from collections.abc import Hashable
from typing import Literal

from cogs.table.clicks import CardTap, MakeMove
from cogs.table.screens.board import calls_to_end, claim_button
from cogs.table.screens.result import closing_words, rematch_button, standings
from cogs.table.screens.scene import Scene, piles
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, link, row, screen, text
from data.store.venues import read_venue
from engine.actions import Dalje, Give, Move, Odzacar, Sulundar
from engine.cards import Cards
from engine.table.absence import claimant, overdue
from engine.table.state import RACING
from engine.table.taps import Verb, stamp, tappable
from engine.table.view import TableView


def panel(scene: Scene, board_url: str, picks: Cards = (), notice: str | None = None) -> Screen:
    table = scene.table
    assert table.seat is not None
    to_table = link(scene.say("button.table"), board_url)
    if table.stage in ("result", "closed"):
        lines = standings(scene) if table.outcome else []
        offers = scene.reach == "bot" and table.closure in (None, "finished")
        rematch = rematch_button(scene, read_venue(table.venue).channel_id) if offers else None
        ending = box(text(f"### {closing_words(scene)}", *lines), accent=Accent.GREY)
        return screen(ending, row(to_table, scene.standings_link() or rematch))
    if table.players[table.seat].resigned and table.rated:
        return screen(box(text(scene.say("panel.resigned"), notice), accent=Accent.GREY), row(to_table))
    if table.players[table.seat].absent:
        back = scene.button("back", Style.GO)
        return screen(
            box(text(scene.say("panel.away"), *calls_to_end(scene), notice), accent=Accent.GREY), row(back, to_table)
        )
    if table.stage != "play":
        return _grabac_panel(scene, board_url, notice)
    must_act = table.seat in table.awaited
    hint = scene.button("hint") if is_solo(table) else None
    return screen(
        box(*hand_parts(scene, picks, notice), accent=Accent.GREEN if must_act else Accent.GREY),
        row(to_table, scene.button("refresh"), hint, *_ending_buttons(scene)),
    )


def gist(table: TableView) -> Hashable:
    """What a panel must never show wrongly: the hand, whether its owner has to act, and how the match may end."""
    assert table.deal and table.seat is not None
    if table.stage in ("result", "closed"):
        return table.match, "over"
    player = table.players[table.seat]
    if player.absent:
        return table.match, "away", player.resigned or table.stop_votes
    must_act = (table.stage == "play" or table.may_race_alone) and table.seat in table.awaited
    endings = table.stop_votes, claimant(table), overdue(table, table.awaited)
    return table.match, table.deal_number, table.deal.hand, must_act and (table.wait, table.deal.swapped), endings


def is_solo(table: TableView) -> bool:
    return sum(player.level is None for player in table.players) == 1


def hand_parts(scene: Scene, picks: Cards, notice: str | None) -> list[Part | None]:
    table, say = scene.table, scene.say
    deal = table.deal
    assert deal

    enabled, marked, moment = tappable(deal), (*picks, deal.given), stamp(table, "card")

    def cards(title: str, shown: Cards, remark: str = "") -> list[Part | None]:
        # Discord dims a disabled button, so cards that cannot be tapped are also written out.
        written = "" if shown[0] in enabled else f" {scene.faces(shown)}"
        buttons = [
            scene.faces.button(
                card, scene.id_of(CardTap(table.id, moment, card)), picked=card in marked, enabled=card in enabled
            )
            for card in shown
        ]
        return [text(f"-# **{say(title)}**{written}{remark}"), row(*buttons)]

    scores = " · ".join(f"{name} {piles(points)}" for name, points in zip(scene.names, deal.scores, strict=True))
    return [
        text(f"-# **{scene.heading()}** · {scores}", scene.last_moves(3)),
        divider(),
        text(*calls_to_end(scene), _instruction(scene, picks), notice),
        *cards("word.centre", deal.centre, f" · {say('word.reserve')} {deal.reserve_size}"),
        *cards("word.hand", deal.hand),
        text(f"-# {say('panel.goal')}"),
        row(
            _call_button(scene, "dalje", Dalje, Style.PLAIN),
            _call_button(scene, "sulundar", Sulundar, Style.GO),
            _give_button(scene, picks) if Give in deal.legal else _call_button(scene, "odzacar", Odzacar, Style.PLAIN),
        ),
    ]


def _ending_buttons(scene: Scene) -> list[Part | None]:
    voted = scene.table.seat in scene.table.stop_votes
    return [claim_button(scene), scene.button("unvote") if voted else None]


def _instruction(scene: Scene, picks: Cards) -> str:
    table, say = scene.table, scene.say
    deal = table.deal
    assert deal
    can_score = Sulundar in deal.legal
    if table.seat not in table.awaited:
        return scene.waiting_for() + (f"\n{say('panel.do.declare')}" if can_score else "")
    if deal.phase == "turn":
        step = "keep" if deal.swapped else "swap" if not picks else "take" if picks[0] in deal.hand else "leave"
    else:
        step = f"{deal.phase}_picked" if picks else deal.phase
    if can_score and step == "swap":
        step = "declare"
    assert table.seat is not None
    words = say(f"panel.do.{step}", card=scene.faces(picks), neighbour=scene.names[table.seat - 1])
    return f"**{say(f'panel.title.{deal.phase}')}**{scene.clock()}\n{words}"


def _call_button(scene: Scene, verb: Literal["dalje", "sulundar", "odzacar"], move: type[Move], style: Style) -> Part:
    assert scene.table.deal
    legal = move in scene.table.deal.legal
    return button(scene.say(f"word.{verb}"), _move_id(scene, verb), style if legal else Style.PLAIN, enabled=legal)


def _give_button(scene: Scene, picks: Cards) -> Part:
    words, click = scene.say("button.give"), _move_id(scene, "give", picks)
    return (
        scene.faces.button(picks[0], click, words=words, picked=True) if picks else button(words, click, enabled=False)
    )


def _move_id(scene: Scene, verb: Verb, cards: Cards = ()) -> str:
    return scene.id_of(MakeMove(scene.table.id, verb, stamp(scene.table, verb), cards))


def _grabac_panel(scene: Scene, board_url: str, notice: str | None) -> Screen:
    table, say = scene.table, scene.say
    assert table.deal
    if table.stage == "break":
        lines = [f"### {scene.heading('result.deal_over')}", *standings(scene)]
    elif table.stage in RACING:
        pool = tuple(card for card in table.layout if card in table.deal.pool)
        lines = [f"### {say('word.grabac')}", say("panel.race"), scene.faces(pool), scene.last_moves(2)]
    elif table.may_race_alone:
        words = say("grabac.alone") + scene.clock() if table.seat in table.awaited else say("grabac.raced")
        lines = [f"### {say('word.grabac')}", scene.last_moves(2), say("grabac.how.buttons"), words]
    else:
        lines = [f"### {say('word.grabac')}", scene.last_moves(2), say("panel.call")]
    return screen(
        box(text(*lines, *calls_to_end(scene), notice), accent=Accent.GOLD),
        row(scene.button("alone", Style.PRIMARY) if table.may_race_alone and table.seat in table.awaited else None),
        row(
            link(say("button.to_grabac"), board_url),
            scene.button("refresh"),
            *_ending_buttons(scene),
        ),
    )

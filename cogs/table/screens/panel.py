"""The hand panel: one player's cards and every control.

Whatever changes its length stands above the buttons, which Discord then keeps in place.
"""

from collections.abc import Hashable
from typing import Literal

from cogs.table.clicks import ON_PANEL, CardTap, MakeMove
from cogs.table.screens import grabac, result
from cogs.table.screens.board import calls_to_end, claim_button
from cogs.table.screens.scene import Scene
from cogs.table.screens.solo import again_buttons, new_game_button
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, link, row, screen, text
from data.store.core.venues import read_venue
from engine.actions import Dalje, Give, Move, Odzacar, Sulundar
from engine.cards import Cards
from engine.table.absence import claimant, overdue
from engine.table.picks import Picks
from engine.table.state import RACING
from engine.table.taps import Verb, stamp, tappable
from engine.table.view import TableView

ALL_SCORES_UP_TO = 4  # seats; a larger table's panel leaves out the rivals who have none


def panel(scene: Scene, board_url: str, picks: Cards, notice: str | None, race_picks: Picks) -> Screen:
    table = scene.table
    assert table.seat is not None
    to_table = None if scene.reach == "none" else link(scene.say("button.table"), board_url)
    if table.stage in ("result", "closed"):
        return _ending(scene, to_table)
    if table.players[table.seat].resigned and table.rated:
        return screen(box(text(scene.say("panel.resigned"), notice), accent=Accent.GREY), row(to_table))
    if table.players[table.seat].absent:
        back = scene.button("back", Style.GO)
        return screen(
            box(text(scene.say("panel.away"), *calls_to_end(scene), notice), accent=Accent.GREY), row(back, to_table)
        )
    if table.stage == "break":
        return result.deal_over(scene, to_table, scene.button("refresh"))
    if table.stage in ("countdown", *RACING) and grabac.fits_panel(table):
        # Rivals' picks are left out, or each of their taps would be an edit of every panel.
        return grabac.race(scene, ON_PANEL, {table.seat: race_picks}, to_table or scene.button("refresh"))
    if table.stage != "play":
        return _grabac_panel(scene, board_url, to_table, notice)
    must_act = table.seat in table.awaited
    hint, refresh = scene.button("hint") if table.against_computers else None, scene.button("refresh")
    if to_table:
        controls = [to_table, refresh, hint, *_ending_buttons(scene)]
    else:
        controls = [scene.rules_button("button.rules_short"), new_game_button(scene), hint if must_act else refresh]
    return screen(
        box(*hand_parts(scene, picks, notice), accent=Accent.GREEN if must_act else Accent.GREY), row(*controls)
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
    turn = must_act and (table.wait, table.deal.swapped)
    return table.match, table.deal_number, table.deal.hand, turn, endings, table.stage == "break"


def _ending(scene: Scene, to_table: Part | None) -> Screen:
    table = scene.table
    is_finished = table.closure in (None, "finished")
    if is_finished and not to_table:
        return result.result(scene)
    lines = result.standings(scene) if table.outcome else []
    ending = box(text(f"### {result.closing_words(scene)}", *lines), accent=Accent.GREY)
    review = result.last_review_button(scene) if is_finished else None
    if table.solo:
        return screen(ending, row(*again_buttons(scene)), row(to_table, review))
    offers = scene.reach == "bot" and is_finished
    rematch = result.rematch_button(scene, read_venue(table.venue).channel_id) if offers else None
    return screen(ending, row(to_table, scene.standings_link() or rematch, review))


def hand_parts(scene: Scene, picks: Cards, notice: str | None) -> list[Part | None]:
    table, say = scene.table, scene.say
    deal = table.deal
    assert deal

    enabled, marked, moment = tappable(deal), (*picks, deal.given), stamp(table, "card")

    def cards(title: str, shown: Cards, remark: str = "") -> list[Part | None]:
        # Discord dims a disabled button, so cards that cannot be tapped are also written out.
        written = "" if shown[0] in enabled and not say.cards_as_words else f" {scene.faces(shown)}"
        buttons = [
            scene.faces.button(
                card, scene.id_of(CardTap(table.id, moment, card)), picked=card in marked, enabled=card in enabled
            )
            for card in shown
        ]
        return [text(f"-# **{say(title)}**{written}{remark}"), row(*buttons)]

    scores = " · ".join(
        f"{scene.names[seat]}\u00a0{scene.piles(points)}"
        for seat, points in enumerate(deal.scores)
        if points or seat == table.seat or deal.seats <= ALL_SCORES_UP_TO
    )
    return [
        text(f"-# **{scene.heading()}**", f"-# {scores}", scene.last_moves(3)),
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
    if can_score and step == "odzacar":  # giving a card would break it up
        words = f"{say('panel.do.declare')}\n{words}"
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


def _grabac_panel(scene: Scene, board_url: str, to_table: Part | None, notice: str | None) -> Screen:
    table, say = scene.table, scene.say
    assert table.deal
    is_here = grabac.fits_panel(table) or table.may_race_alone
    if table.stage in RACING:
        pool = tuple(card for card in table.layout if card in table.deal.pool)
        lines = [f"### {say('word.grabac')}", say("panel.race"), scene.faces(pool), scene.last_moves(2)]
        shown = box(text(*lines, *calls_to_end(scene), notice), accent=Accent.GOLD)
    else:
        shown = grabac.call_box(scene, None if is_here else say("panel.call"), *calls_to_end(scene), notice)
    ready = scene.button("ready", Style.GO, "panel", enabled=table.seat in table.awaited)
    alone = scene.button("alone", Style.PRIMARY) if table.may_race_alone and table.seat in table.awaited else None
    way = to_table if is_here else link(say("button.to_grabac"), board_url)
    return screen(
        shown,
        row(alone, ready if table.stage == "call" else None),
        row(way, scene.button("refresh"), None if way else scene.rules_button(), *_ending_buttons(scene)),
    )

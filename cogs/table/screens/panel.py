"""The hand panel: one player's cards and every control.

Whatever changes its length stands above the buttons, which Discord then keeps in place.
"""

from typing import Literal

from cogs.table.clicks import CardTap, MakeMove
from cogs.table.screens import grabac, result
from cogs.table.screens.board import announcements, pause_box
from cogs.table.screens.scene import Scene, place_and_rivals
from cogs.table.screens.solo import again_buttons, ladder_rule, new_game_button
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, link, row, screen, text, timestamp
from engine.actions import Dalje, Give, Move, Odzacar, Sulundar
from engine.cards import Cards
from engine.play import call_obstacle
from engine.table.picks import Picks
from engine.table.seat import Away, Present, Resigned, Status
from engine.table.taps import Verb, tappable
from engine.view import View

ALL_SCORES_UP_TO = 4  # With more seats, the panel leaves out the rivals who have no points.


def panel(scene: Scene, board_url: str, picks: Cards, notice: str | None, pool_picks: Picks) -> Screen:
    shown = _for_stage(scene, board_url, picks, notice, pool_picks)
    # The line joins the first text, since a race of six has no room for one more component.
    heading = shown.parts[0]["components"][0]
    heading["content"] = f"-# {place_and_rivals(scene.say, scene.table, scene.names)}\n{heading['content']}"
    return shown


def _for_stage(scene: Scene, board_url: str, picks: Cards, notice: str | None, pool_picks: Picks) -> Screen:
    table = scene.table
    assert table.seat is not None
    to_table = None if scene.reach == "none" else link(scene.say("button.table"), board_url)
    status = table.seats[table.seat].status
    if not table.is_running:
        return _ending(scene, to_table)
    if table.clock.is_paused and table.seats[table.seat].is_playing:
        press = scene.button("back", Style.GO) if isinstance(status, Away) else scene.button("refresh")
        return screen(pause_box(scene, *announcements(scene), notice), row(press, to_table))
    if not isinstance(status, Present):
        return _not_playing(scene, status, to_table, notice)
    if table.stage == "break":
        return result.deal_over(scene, to_table, scene.button("refresh"))
    if table.stage in ("countdown", "race") and grabac.fits_panel(table):
        # Rivals' picks are left out, or each of their taps would be an edit of every panel.
        return grabac.race(scene, "panel", {table.seat: pool_picks}, to_table or scene.button("refresh"))
    if table.stage != "play":
        return _grabac_panel(scene, board_url, to_table, notice)
    must_act = table.seat in table.awaited
    hint = scene.button("hint") if table.is_against_computers else None
    if to_table:
        controls = [to_table, scene.button("refresh"), hint, _withdraw_button(scene)]
    else:
        controls = [scene.rules_button("button.rules_short"), new_game_button(scene), scene.button("refresh"), hint]
    accent = Accent.GREEN if must_act else Accent.GREY
    return screen(box(*hand_parts(scene, picks, notice), accent=accent), row(*controls), text(ladder_rule(scene)))


def _ending(scene: Scene, to_table: Part | None) -> Screen:
    table = scene.table
    if table.has_result and not to_table:
        return result.result(scene)
    review = result.last_review_button(scene) if table.has_result else None
    if table.is_solo:
        return screen(result.ending_box(scene), row(*again_buttons(scene)), row(to_table, review))
    rematch = result.rematch_button(scene) if scene.reach == "bot" and table.has_result else None
    return screen(result.ending_box(scene), row(to_table, scene.standings_link() or rematch, review))


def _not_playing(scene: Scene, status: Status, to_table: Part | None, notice: str | None) -> Screen:
    say, back = scene.say, None
    if isinstance(status, Away):
        words, back = say("panel.away", when=timestamp(status.resigns_at)), scene.button("back", Style.GO)
    else:
        words = say("panel.resigned" if isinstance(status, Resigned) else "panel.put_out")
    return screen(box(text(words, *announcements(scene), notice), accent=Accent.GREY), row(back, to_table))


def hand_parts(scene: Scene, picks: Cards, notice: str | None) -> list[Part | None]:
    table, say = scene.table, scene.say
    deal = table.deal
    assert deal

    enabled, marked, stamp = tappable(deal), (*picks, deal.given), table.stamp("card")

    def cards(title: str, shown: Cards, remark: str = "") -> list[Part | None]:
        # Discord dims a disabled button, so cards that cannot be tapped are also written out.
        written = "" if shown[0] in enabled and not say.cards_as_words else f" {scene.faces(shown)}"
        buttons = [
            scene.faces.button(
                card, scene.id_of(CardTap(table.id, stamp, card)), picked=card in marked, enabled=card in enabled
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
        text(f"-# **{scene.title()}**", f"-# {scores}", scene.last_moves(3)),
        divider(),
        text(*announcements(scene), _instruction(scene, picks), notice),
        *cards("word.centre", deal.centre, f" · {say('word.reserve')} {deal.reserve_size}"),
        *cards("word.hand", deal.hand),
        text(f"-# {say('panel.goal')}", _own_call(scene)),
        row(
            _call_button(scene, "dalje", Dalje, Style.PLAIN),
            _call_button(scene, "sulundar", Sulundar, Style.GO),
            _give_button(scene, picks) if Give in deal.legal else _call_button(scene, "odzacar", Odzacar, Style.PLAIN),
        ),
    ]


def _withdraw_button(scene: Scene) -> Part | None:
    return scene.button("unvote") if scene.table.seat in scene.table.stop_votes else None


def _own_call(scene: Scene) -> str | None:
    """Whether this player has their call of Odžačar, where it is one for each hand.

    It stands below the cards, so each of its texts must fit one line of a phone, or the cards would move.
    """
    deal, seat = scene.table.deal, scene.table.seat
    assert deal and seat is not None
    if deal.rules.odzacar != "per_hand":
        return None
    state = call_obstacle(deal, seat) or "odzacar_ready"
    return f"-# {scene.say(f'panel.{state}')}"


def _instruction(scene: Scene, picks: Cards) -> str:
    table, say = scene.table, scene.say
    deal = table.deal
    assert deal and table.seat is not None
    can_score = Sulundar in deal.legal
    if table.seat not in table.awaited:
        return f"{scene.waiting_for()}\n{say('panel.do.declare')}" if can_score else scene.waiting_for()
    step = _next_step(deal, picks)
    words = say(f"panel.do.{step}", card=scene.faces(picks), neighbour=scene.names[table.seat - 1])
    if can_score and step == "odzacar":  # Giving a card would break the combination up.
        words = f"{say('panel.do.declare')}\n{words}"
    return f"**{say(f'panel.title.{deal.phase}')}**{scene.clock()}\n{words}"


def _next_step(deal: View, picks: Cards) -> str:
    if deal.phase != "turn":
        return f"{deal.phase}_picked" if picks else deal.phase
    if deal.swapped:
        return "keep"
    if picks:
        return "take" if picks[0] in deal.hand else "leave"
    return "declare" if Sulundar in deal.legal else "swap"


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
    return scene.id_of(MakeMove(scene.table.id, verb, scene.table.stamp(verb), cards))


def _grabac_panel(scene: Scene, board_url: str, to_table: Part | None, notice: str | None) -> Screen:
    table, say = scene.table, scene.say
    assert table.deal
    is_here = grabac.fits_panel(table) or table.may_race_alone
    if table.stage == "race":
        pool = tuple(card for card in table.layout if card in table.deal.pool)
        lines = [f"### {say('word.grabac')}", say("panel.race"), scene.faces(pool), scene.last_moves(2)]
        shown = box(text(*lines, *announcements(scene), notice), accent=Accent.GOLD)
    else:
        shown = grabac.call_box(scene, None if is_here else say("panel.call"), *announcements(scene), notice)
    ready = scene.button("ready", Style.GO, "panel", enabled=table.seat in table.awaited)
    alone = scene.button("alone", Style.PRIMARY) if table.may_race_alone and table.seat in table.awaited else None
    way = to_table if is_here else link(say("button.to_grabac"), board_url)
    return screen(
        shown,
        row(alone, ready if table.stage == "call" else None),
        row(way, scene.button("refresh"), None if way else scene.rules_button(), _withdraw_button(scene)),
    )

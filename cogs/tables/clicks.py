"""The buttons and menus of a table. A `custom_id` holds the table's id, a verb and its arguments."""

import asyncio
from typing import Any, cast

from cogs import answers
from cogs.answers import Interaction
from cogs.screens.common import TABLE_CLICK
from cogs.screens.lobby import REMOVE
from cogs.screens.markup import literal
from cogs.screens.panel import is_solo
from cogs.screens.parts import note
from cogs.screens.result import read_rematch
from cogs.tables import hosting, playing
from cogs.tables.live import LiveTable
from data.language.hints import word_hint
from data.language.narration import explain
from engine.refusal import Refused
from engine.rules import Level
from engine.table import race_alone, seating
from engine.table.state import Table
from engine.table.taps import Verb

PANEL_VERBS = (
    "card",
    "swap",
    "dalje",
    "sulundar",
    "odzacar",
    "give",
    "remont",
    "grab",
    "refresh",
    "back",
    "hint",
    "mine",
)
HINT_PATIENCE = 1.5  # seconds; the first search also has to start its process


def on_dropped(interaction: Interaction) -> None:
    data: Any = interaction.data
    match data.get("custom_id", "").split(":"):
        case [prefix, table_id, "pool", *_] if prefix == TABLE_CLICK:
            if live := interaction.client.hall.by_id.get(table_id):
                live.drafts.protect(live.table, interaction.user.id)


async def on_click(interaction: Interaction, fields: list[str]) -> None:
    bot = interaction.client
    table_id, verb, *arguments = fields
    live = interaction.extras["table"] = bot.hall.by_id.get(table_id)
    if live is None and verb == "rematch":
        await hosting.open_table(interaction, *read_rematch(arguments))
    elif live is None:
        raise Refused("table_closed")
    elif verb in PANEL_VERBS:
        await _on_panel(interaction, live, verb, arguments)
    else:
        try:
            await (
                _on_pool(interaction, live, *arguments)
                if verb == "pool"
                else _on_board(interaction, live, verb, arguments)
            )
        finally:
            # A crash just after a post leaves a twin that nothing updates. Only old results are left on purpose.
            clicked = interaction.message
            if clicked and not clicked.flags.ephemeral and interaction.guild_id and verb != "rematch":
                live.display.notice_own(clicked.id)


async def _on_panel(interaction: Interaction, live: LiveTable, verb: str, arguments: list[str]) -> None:
    """The answer is always the panel as it now stands, with the reason if the press was refused."""
    user_id, notice = interaction.user.id, ""
    try:
        if verb == "card":
            await playing.tap_card(live, user_id, arguments[1], arguments[0])
        elif verb in ("refresh", "back"):
            await playing.show_up(live, user_id, even_if_left=verb == "back")
        elif verb == "mine":
            await (
                playing.withdraw_vote(live, user_id)
                if arguments[0] == "unvote"
                else playing.claim(live, user_id, arguments[0])
            )
        elif verb == "hint":
            notice = await _hint(live, user_id)
        else:
            await playing.make_move(live, user_id, cast(Verb, verb), tuple(arguments[1:]), arguments[0])
    except Refused as refusal:
        if live.table.deal is None or live.table.seat_of(user_id) is None:
            raise
        notice = f"⚠️ {explain(live.scene().say, refusal, literal)}"
    live.drafts.notify(live.view(live.table.seat_of(user_id)), notice)
    await live.display.answer_with_panel(interaction, new=False)


async def _hint(live: LiveTable, user_id: int) -> str:
    await playing.show_up(live, user_id)
    scene = live.scene(live.table.seated(user_id))
    if not is_solo(scene.table):
        raise Refused("no_hints")
    deal, position = scene.table.deal, live.table.deal
    assert deal

    async def think() -> str:
        advice = await live.bot.thinker.advise(deal) if scene.table.stage == "play" else None
        words = f"💡 {word_hint(scene.say, advice, scene.faces) if advice else scene.say('panel.no_hint')}"
        if live.table.deal is not position:
            return ""
        live.drafts.notify(scene.table, words)
        live.display.refresh_panels(user_id)
        return words

    thinking = live.bot.background.spawn(think(), live.name)
    await asyncio.wait([thinking], timeout=HINT_PATIENCE)
    return thinking.result() if thinking.done() else f"💡 {scene.say('panel.thinking')}"


async def _on_pool(interaction: Interaction, live: LiveTable, stamp: str, sheet: str, card: str | None = None) -> None:
    user_id, clicked = interaction.user.id, interaction.message
    await playing.tap_pool(live, user_id, card, stamp)
    if clicked and clicked.flags.ephemeral:
        await live.display.answer_with_run(interaction, int(sheet))
    elif sheet == "0":
        await live.display.answer_with_board(interaction)
    elif live.table.options.grab_by == "reactions":
        await answers.acknowledge(interaction)
    elif not await live.display.answer_with_sheet(interaction, int(sheet)):
        await answers.tell(interaction, note(live.scene().last_moves(2)))  # the last grab, so the sheet is going
    if "failure" in interaction.extras:  # they were told that it failed, and may tap it again
        live.drafts.protect(live.table, user_id)


async def _on_board(interaction: Interaction, live: LiveTable, verb: str, arguments: list[str]) -> None:
    user_id = interaction.user.id
    match verb, arguments:
        case "hand", _:
            await playing.show_up(live, user_id)
            return await live.display.answer_with_panel(interaction, new=True)
        case "stop", [number]:
            return await hosting.ask_to_stop(interaction, live, int(number))
        case "stop_now", [number]:
            return await hosting.stop(interaction, live, int(number))
        case "rematch", _:
            return await hosting.join(interaction, live, on_board=False)
        case "join", _:
            return await hosting.join(interaction, live, on_board=True)
        case "leave", _:
            if live.table.at_stake:
                return await hosting.ask_to_resign(interaction, live)
            await hosting.leave(interaction, live)
        case "resign", [number]:
            return await hosting.resign(interaction, live, int(number))
        case "unvote", _:
            await playing.withdraw_vote(live, user_id)
            await answers.update(interaction, note(live.scene().say("done.unvoted")))
            return None
        case "claim" | "hand_over", _:
            await playing.claim(live, user_id, verb)
        case "alone", _:
            await playing.race_on_own(live, user_id)
            if await live.display.answer_with_run(interaction):
                await live.change(lambda t, moment: race_alone.start_clock(t, t.seated(user_id), moment))
            return None
        case "start", [wait]:
            await hosting.start(interaction, live, int(wait))
        case "language", [*_, language]:
            await live.change(lambda t, moment: seating.set_language(t, user_id, language, moment))
        case "computer", [count, choice]:
            await live.change(lambda t, moment: _change_computers(t, user_id, int(count), choice, moment))
        case "ready", [source]:
            await playing.say_ready(live, user_id)
            if source == "ping":
                return await answers.acknowledge(interaction)
        case _:
            raise Refused("stale")
    return await live.display.answer_with_board(interaction)


def _change_computers(table: Table, user_id: int, count: int, choice: str, moment: float) -> Table:
    if count != sum(player.level is not None for player in table.players):
        raise Refused("stale")
    if choice == REMOVE:
        return seating.remove_computer(table, user_id, moment)
    return seating.add_computer(table, user_id, cast(Level, choice), moment)

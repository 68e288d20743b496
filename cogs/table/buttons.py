"""What a table's buttons and menus do."""

import asyncio
from dataclasses import dataclass
from typing import Any

from discord import Interaction

from cogs.common.markup import literal
from cogs.table import leaving, reach
from cogs.table.clicks import CardTap, MakeMove, PoolTap, Press, Rematch, SetComputers, SetLanguage, TableClick
from cogs.table.kinds import BOARD, OwnSheet
from cogs.table.link import DiscordLink
from cogs.table.lobby import Lobby
from cogs.table.messages import TableMessages
from cogs.table.opening import Opening
from cogs.table.screens.grabac import sheets
from cogs.transport.clicks import click_in
from cogs.transport.installs import is_private
from cogs.transport.parts import note
from cogs.transport.transport import Transport
from data.language.hints import word_hint
from data.language.narration import explain
from data.store.games.tables import TableStore
from engine.live import moves
from engine.live.search import Search
from engine.live.search_process import SearchFailed
from engine.refusal import Refused
from engine.table import absence, live_race, race_alone, seating
from engine.table.state import RACING, Table

HINT_PATIENCE = 1.5  # seconds; the first search also has to start its process


@dataclass
class Buttons:
    link: DiscordLink
    lobby: Lobby
    opening: Opening
    transport: Transport
    search: Search
    store: TableStore

    def __post_init__(self) -> None:
        self.answers = self.transport.answers

    async def on_click(self, interaction: Interaction, click: TableClick) -> None:
        messages, clicked = self.link.by_id.get(click.table), interaction.message
        if isinstance(click, Rematch):
            return await self.opening.rematch(interaction, click)
        if not is_private(interaction):
            await (
                reach.catch_up(interaction, messages, self.transport)
                if messages
                else reach.remove_outlived(interaction, self.transport)
            )
        if messages is None:
            # Where the board could not be kept up to date, this may be the first that they hear of the result.
            names = ", ".join(player.name for player in await self.store.last_players(click.table) if player.place == 1)
            raise Refused("table_closed_result", names=names) if names else Refused("table_closed")
        if is_private(interaction) and click.is_for_panel:
            return await self._on_panel(interaction, messages, click)
        try:
            await (self._on_pool if isinstance(click, PoolTap) else self._on_board)(interaction, messages, click)
        finally:
            # A crash just after a post leaves a twin that nothing updates. Only old results are left on purpose.
            if clicked and not is_private(interaction):
                messages.notice_own(clicked.id)
        return None

    def on_dropped(self, interaction: Interaction) -> None:
        if (click := click_in(interaction, PoolTap)) and (messages := self.link.by_id.get(click.table)):
            messages.live.protect_picks(interaction.user.id)

    async def _on_panel(self, interaction: Interaction, messages: TableMessages, click: TableClick) -> None:
        """The answer is always the panel as it now stands, with the reason if the press was refused."""
        live, user_id, notice = messages.live, interaction.user.id, ""
        try:
            match click:
                case CardTap(_, stamp, card):
                    await moves.tap_card(live, user_id, card, stamp)
                    messages.refresh_picks(user_id)
                case MakeMove(_, verb, stamp, cards):
                    await moves.make_move(live, user_id, verb, cards, stamp)
                case Press(_, "refresh" | "back" as verb):
                    if user_id in messages.kept.barred:
                        raise Refused("barred")
                    await moves.show_up(live, user_id, even_if_left=verb == "back")
                case PoolTap(_, stamp, _, card):
                    await moves.tap_in_race(live, user_id, card or None, stamp)
                    messages.refresh_picks(user_id)
                case Press(_, "ready") if live.table.stage in ("laying", "countdown", *RACING):
                    await moves.show_up(live, user_id)  # too late to matter, but not too late to race
                case Press(_, "ready"):
                    await live.act(user_id, live_race.ready)
                case Press(_, "hint"):
                    notice = await self._hint(messages, user_id)
                case Press(_, "unvote"):
                    await live.act(user_id, absence.withdraw_vote)
                case Press(_, "claim" | "hand_over" as verb):
                    await moves.claim(live, user_id, seats=verb == "hand_over")
                case _:
                    raise Refused("stale")
        except Refused as refusal:
            if live.table.deal is None or live.table.seat_of(user_id) is None:
                raise
            notice = f"⚠️ {explain(messages.screens.scene(user_id).say, refusal, literal)}"
        if not await messages.answer_with_panel(interaction, new=False, notice=notice):
            live.protect_picks(user_id)  # they were told that it failed, and may tap it again

    async def _hint(self, messages: TableMessages, user_id: int) -> str:
        live = messages.live
        await moves.show_up(live, user_id)
        seat, position = live.table.seated(user_id), live.table.deal
        scene = messages.screens.scene(user_id)
        if not scene.table.against_computers:
            raise Refused("no_hints")

        async def think() -> str:
            assert scene.table.deal
            try:
                playing = scene.table.stage == "play"
                advice = await self.search.advise(scene.table.deal, live.table.lot) if playing else None
                hint = word_hint(scene.say, advice, scene.names, scene.faces) if advice else scene.say("panel.no_hint")
                words = f"💡 {hint}"
            except SearchFailed:
                words = f"💡 {scene.say('panel.hint_failed')}"
            if live.table.deal is not position:
                return ""
            messages.screens.notify(seat, words)
            messages.refresh_picks(user_id)
            return words

        thinking = live.services.background.spawn(think(), live.name)
        await asyncio.wait([thinking], timeout=HINT_PATIENCE)
        return thinking.result() if thinking.done() else f"💡 {scene.say('panel.thinking')}"

    async def _on_pool(self, interaction: Interaction, messages: TableMessages, click: TableClick) -> None:
        """How it went shows on the player's line, as a new message would move the cards."""
        assert isinstance(click, PoolTap) and interaction.message
        live, user_id = messages.live, interaction.user.id
        await moves.tap_in_race(live, user_id, click.card or None, click.stamp)
        messages.refresh_picks(user_id)
        sheet = next((sheet for sheet in messages.screens.sheets() if sheet.index == click.sheet), None)
        if interaction.message.flags.ephemeral:
            answered = await messages.answer(interaction, OwnSheet(user_id, click.sheet))
        elif click.sheet and live.table.options.grab_by == "reactions":
            answered = await self.answers.acknowledge(interaction)
        elif click.sheet == 0 or sheet:
            answered = await messages.answer(interaction, sheet if click.sheet and sheet else BOARD)
        else:  # the last grab, so the sheet is going
            answered = bool(await self.answers.tell(interaction, note(messages.screens.scene(user_id).last_moves(2))))
        if not answered:  # they were told that it failed, and may tap it again
            live.protect_picks(user_id)

    async def _on_board(self, interaction: Interaction, messages: TableMessages, click: TableClick) -> Any:
        live, user_id, answers = messages.live, interaction.user.id, self.answers
        match click:
            case Press(_, "hand"):
                await moves.show_up(live, user_id)
                return await messages.answer_with_panel(interaction, new=True)
            case Press(_, "join", source):
                return await self.opening.join(interaction, messages, on_board=source != "ping")
            case Press(_, "split"):
                return await self.opening.split(interaction, messages)
            case Press(_, "alone"):
                return await _race_alone(interaction, messages)
            case Press(_, "leave", about):
                question = leaving.ask_if_unseen(interaction, messages) if about == "ask" else None
                question = question or await leaving.leave(interaction, messages)
                if is_private(interaction):
                    return await answers.update(interaction, question or leaving.farewell(interaction, messages))
                if question or live.table.at_stake:
                    return await answers.tell(interaction, question or leaving.farewell(interaction, messages))
            case Press(_, "unvote"):
                await live.act(user_id, absence.withdraw_vote)
                return await answers.update(interaction, note(messages.screens.scene(user_id).say("done.unvoted")))
            case Press(_, "claim" | "hand_over" as verb):
                await moves.claim(live, user_id, seats=verb == "hand_over")
            case Press(_, "stop", match):
                return await answers.tell(interaction, leaving.ask_to_stop(interaction, messages, int(match)))
            case Press(_, "stop_now", match):  # with none for a lobby that was chosen among several tables
                stopped = await leaving.stop(interaction, messages, int(match) if match else None)
                return await answers.update(interaction, stopped)
            case Press(_, "resign", match):
                return await answers.update(interaction, await leaving.resign(interaction, messages, int(match)))
            case Press(_, "start", wait):
                await self.lobby.start(interaction, messages, int(wait))
            case SetLanguage(_, language):
                await live.change(lambda table, now: seating.set_language(table, user_id, language, now))
            case SetComputers():
                await live.change(lambda table, now: _set_computers(table, user_id, click, now))
            case Press(_, "ready", source):
                await live.act(user_id, live_race.ready)
                if source == "ping":
                    return await answers.acknowledge(interaction)
            case _:
                raise Refused("stale")
        return await messages.answer(interaction)


async def _race_alone(interaction: Interaction, messages: TableMessages) -> None:
    live, user_id = messages.live, interaction.user.id
    await live.act(user_id, race_alone.begin)
    first, *more = [OwnSheet(user_id, index) for index in range(len(sheets(live.view(live.table.seat_of(user_id)))))]
    if await messages.answer(interaction, first, new=True):
        for sheet in more:
            await messages.answer(interaction, sheet, new=True)
        await live.act(user_id, race_alone.start_clock)


def _set_computers(table: Table, user_id: int, click: SetComputers, now: float) -> Table:
    if click.count != sum(player.level is not None for player in table.players) or click.choice == "":
        raise Refused("stale")
    if click.choice == "remove":
        return seating.remove_computer(table, user_id, now)
    return seating.add_computer(table, user_id, click.choice, now)

"""What a table's buttons and menus do."""

from dataclasses import dataclass

from discord import Interaction

from cogs.common.markup import literal
from cogs.table import clicks
from cogs.table.clicks import GrabPicks, PoolTap, Press, TableClick
from cogs.table.commands import leaving
from cogs.table.commands.hints import hint
from cogs.table.commands.opening import Opening
from cogs.table.commands.rematches import Rematches
from cogs.table.commands.seating import Seating
from cogs.table.commands.splitting import Splitting
from cogs.table.messages import tokens
from cogs.table.messages.board import BOARD, Sheet
from cogs.table.messages.delivery import Delivery
from cogs.table.messages.panel import OwnSheet
from cogs.table.messages.table_messages import TableMessages
from cogs.table.messages.twins import notice_own_message
from cogs.table.screens.grabac import sheets
from cogs.transport.installs import is_on_ephemeral, is_private
from cogs.transport.parts import note
from cogs.transport.transport import Transport
from data.language.narration import explain
from data.store.core.database import Database
from data.store.games.rematches import last_match_at
from engine.live.search import Search
from engine.live.table import LiveTable
from engine.refusal import Refused
from engine.table import events


@dataclass
class Buttons:
    delivery: Delivery
    seating: Seating
    opening: Opening
    splitting: Splitting
    rematches: Rematches
    transport: Transport
    search: Search
    database: Database

    async def on_click(self, interaction: Interaction, click: TableClick) -> None:
        messages, clicked = self.delivery.by_id.get(click.table), interaction.message
        if isinstance(click, clicks.Rematch):
            return await self.rematches.press(interaction, click)
        if messages is None:
            return await self._on_closed_table(interaction, click)
        if is_private(interaction):
            await messages.live.note_press(interaction.user.id)
            handle = self._on_panel if _is_answered_with_panel(click) else self._on_other_message
            return await handle(interaction, messages, click)
        try:
            await tokens.take_over_clicked(interaction, messages)
            await messages.live.note_press(interaction.user.id)
            return await self._on_other_message(interaction, messages, click)
        finally:
            if clicked:  # A crash just after a post leaves a twin that nothing updates.
                notice_own_message(messages.context, clicked.id)

    async def _on_closed_table(self, interaction: Interaction, click: TableClick) -> None:
        """Where the board could not be kept up to date, this may be the first that they hear of the result."""
        if not is_private(interaction):
            await tokens.remove_outlived(interaction, self.transport)
        last = await last_match_at(self.database, click.table)
        if last and last.winners:
            raise Refused("table_closed_result", names=", ".join(person.name for person in last.winners))
        raise Refused("table_closed")

    async def _on_panel(self, interaction: Interaction, messages: TableMessages, click: TableClick) -> None:
        """The answer is always the panel as it now stands, with the reason if the press was refused."""
        live, user_id, notice = messages.live, interaction.user.id, ""
        messages.note_panel_in_use(user_id)
        try:
            match click:
                case clicks.CardTap(_, stamp, card):
                    await live.tap_card(user_id, card, stamp)
                    messages.refresh_picks(user_id)
                case clicks.MakeMove(_, verb, stamp, cards):
                    await live.send(events.Moved(user_id, verb, cards, stamp))
                case PoolTap() | GrabPicks():
                    await _tap_in_race(messages, user_id, click)
                case Press(_, "refresh" | "back"):
                    require_hand(live, user_id)
                case Press(_, "ready"):
                    await live.send(events.SaidReady(user_id))
                case Press(_, "hint"):
                    notice = await hint(self.search, messages, user_id)
                case Press(_, "unvote"):
                    await live.send(events.WithdrewVote(user_id))
                case _:
                    raise Refused("stale")
        except Refused as refusal:
            if live.table.match is None or live.table.seat_of(user_id) is None:
                raise
            notice = f"⚠️ {explain(messages.context.scene(user_id).say, refusal, literal)}"
        await messages.answer_with_panel(interaction, new=False, notice=notice)

    async def _on_other_message(self, interaction: Interaction, messages: TableMessages, click: TableClick) -> None:
        """A press on the board, a sheet, a ping or a private question. A refusal is a private message of its own."""
        live, user_id, answers = messages.live, interaction.user.id, self.transport.answers
        match click:
            case PoolTap() | GrabPicks():
                await _tap_in_race(messages, user_id, click)
                await self._answer_with_sheet(interaction, messages, click)
            case Press(_, "hand"):
                require_hand(live, user_id)
                await messages.answer_with_panel(interaction, new=True)
            case Press(_, "join", origin):
                await self.opening.join(interaction, messages, on_board=origin != "ping")
            case Press(_, "ready", origin):
                await live.send(events.SaidReady(user_id))
                await (answers.acknowledge if origin == "ping" else messages.answer)(interaction)
            case Press(_, "alone"):
                await _race_alone(interaction, messages)
            case Press(_, "leave"):
                await self._leave(interaction, messages)
            case clicks.Resign(_, match_number):
                await answers.update(interaction, await leaving.leave(interaction, messages, match_number))
            case clicks.Stop(_, match_number):
                await answers.tell(interaction, leaving.question_before_stopping(interaction, messages, match_number))
            case clicks.ConfirmStop(_, match_number):
                await answers.update(interaction, await leaving.stop(interaction, messages, match_number or None))
            case Press(_, "unvote"):
                await live.send(events.WithdrewVote(user_id))
                await answers.update(interaction, note(messages.context.scene(user_id).say("done.unvoted")))
            case clicks.SplitAndStart():
                await self.splitting.split(interaction, messages)
            case clicks.Start(_, wait):
                await self.seating.start(interaction, messages, wait)
                await messages.answer(interaction)
            case _:
                await live.send(_lobby_choice(click, user_id))
                await messages.answer(interaction)

    async def _answer_with_sheet(
        self, interaction: Interaction, messages: TableMessages, click: PoolTap | GrabPicks
    ) -> None:
        """How a tap went shows on the player's own line, since a new message would move the cards."""
        answers, user_id = self.transport.answers, interaction.user.id
        index = 0 if click.place == "panel" else click.place
        sheet = next((kind for kind in messages.context.due if isinstance(kind, Sheet) and kind.index == index), None)
        if is_on_ephemeral(interaction):
            await messages.answer(interaction, OwnSheet(user_id, index))
        elif index == 0:
            await messages.answer(interaction, BOARD)
        elif messages.live.table.options.grab_by == "reactions":
            await answers.acknowledge(interaction)
        elif sheet:
            await messages.answer(interaction, sheet)
        else:  # That was the last grab, so the sheet is going.
            await answers.tell(interaction, note(messages.context.scene(user_id).last_moves(2)))

    async def _leave(self, interaction: Interaction, messages: TableMessages) -> None:
        answers, question = self.transport.answers, leaving.question_before_leaving(interaction, messages)
        words = question or await leaving.leave(interaction, messages)
        if is_private(interaction):
            await answers.update(interaction, words)
        elif messages.live.table.is_running:  # Unlike a lobby, a match's board hardly shows that someone has left.
            await answers.tell(interaction, words)
        else:
            await messages.answer(interaction)


def require_hand(live: LiveTable, user_id: int) -> None:
    live.table.require_seat(user_id)
    if live.table.match is None:
        raise Refused("not_started")


def _is_answered_with_panel(click: TableClick) -> bool:
    """Of the clicks on private messages. An id that is no longer understood is taken for a panel's."""
    match click:
        case PoolTap() | GrabPicks():
            return click.place == "panel"
        case Press(_, "unvote", origin):
            return origin != "note"
        case Press(_, verb):
            return verb in ("refresh", "back", "hint", "ready")
    return type(click) in (clicks.CardTap, clicks.MakeMove, TableClick)


def _lobby_choice(click: TableClick, user_id: int) -> events.Pressed:
    match click:
        case clicks.SetLanguage(_, language):
            return events.ChoseLanguage(user_id, language)
        case clicks.SetFormat(_, chosen) if chosen:
            return events.ChoseFormat(user_id, chosen)
        case clicks.SetFriendly(_, switch):
            return events.ChoseFriendly(user_id, switch == "on")
        case clicks.SetComputers(_, count, "remove"):
            return events.RemovedComputer(user_id, count)
        case clicks.SetComputers(_, count, "easy" | "normal" | "hard" as level):
            return events.AddedComputer(user_id, level, count)
    raise Refused("stale")


async def _tap_in_race(messages: TableMessages, user_id: int, click: PoolTap | GrabPicks) -> None:
    if isinstance(click, PoolTap):
        await messages.live.tap_pool(user_id, click.card, click.stamp)
    else:
        await messages.live.grab_picks(user_id, click.stamp)
    messages.refresh_picks(user_id)


async def _race_alone(interaction: Interaction, messages: TableMessages) -> None:
    """The racer's clock starts once their sheets have been sent."""
    live, user_id = messages.live, interaction.user.id
    await live.send(events.AskedToRaceAlone(user_id))
    count = len(sheets(live.view(live.table.seat_of(user_id))))
    if await messages.answer(interaction, OwnSheet(user_id, 0), new=True):
        for index in range(1, count):
            await messages.answer(interaction, OwnSheet(user_id, index), new=True)
        await live.send(events.SawOwnPool(user_id))

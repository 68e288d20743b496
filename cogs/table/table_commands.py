"""`/dimnjak new`, `join`, `leave`, `start`, `stop`, `claim`, `hand` and `board`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.places import server_of
from cogs.common.table_options import chosen_options, with_table_options
from cogs.table import leaving
from cogs.table.clicks import Press
from cogs.table.finder import Finder
from cogs.table.lobby import Lobby, require_public_answer
from cogs.table.messages import TableMessages
from cogs.table.opening import Opening
from cogs.table.which_table import find_or_ask
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.installs import in_own_dm, is_forced_private
from data.store.core.servers import Servers
from engine.live import moves
from engine.options import Options
from engine.refusal import Refused
from engine.table.absence import overdue
from engine.table.state import RACING, Table


@dataclass(eq=False)
class TableCommands(commands.Cog):
    finder: Finder
    lobby: Lobby
    opening: Opening
    play_alone: Callable[[Interaction, Options], Awaitable[None]]
    answers: Answers
    servers: Servers

    @app_commands.command(description=described("command.new"), extras=UNDER_DIMNJAK)
    @with_table_options
    async def new(
        self,
        interaction: Interaction,
        deals: str | None = None,
        turn_time: str | None = None,
        grabac: str | None = None,
        ace: str | None = None,
        odzacar: str | None = None,
        grabac_start: str | None = None,
    ) -> None:
        usual = self.servers.settings(server_of(interaction)).options
        options = chosen_options(usual, deals, turn_time, grabac, ace=ace, odzacar=odzacar, grabac_start=grabac_start)
        if in_own_dm(interaction) or is_forced_private(interaction):
            await self.play_alone(interaction, options)
        else:
            await self.opening.new(interaction, options, self.servers.language(server_of(interaction)))

    @app_commands.command(description=described("command.join"), extras=UNDER_DIMNJAK)
    async def join(self, interaction: Interaction) -> None:
        await self.opening.join(interaction, self.finder.open_to_others(interaction), on_board=False)

    @app_commands.command(description=described("command.leave"), extras=UNDER_DIMNJAK)
    async def leave(self, interaction: Interaction) -> None:
        if messages := await self._find(interaction, _leave):
            question = leaving.ask_if_unseen(interaction, messages) or await leaving.leave(interaction, messages)
            await self.answers.tell(interaction, question or leaving.farewell(interaction, messages))

    @app_commands.command(description=described("command.start"), extras=UNDER_DIMNJAK)
    async def start(self, interaction: Interaction) -> None:
        messages = self.finder.open_to_others(interaction)
        if messages.live.table.stage == "result":
            await self.lobby.join(interaction, messages, on_board=False)
        else:
            await self.lobby.start(interaction, messages)
            if messages.live.table.seat_of(interaction.user.id) is None:  # a moderator
                await messages.answer(interaction, new=True)
            else:
                await messages.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.stop"), extras=UNDER_DIMNJAK)
    async def stop(self, interaction: Interaction) -> None:
        if messages := await self._find(interaction, _stop):
            question = leaving.ask_if_unseen(interaction, messages)
            await self.answers.tell(interaction, question or await leaving.stop(interaction, messages))

    @app_commands.command(description=described("command.claim"), extras=UNDER_DIMNJAK)
    async def claim(self, interaction: Interaction) -> None:
        if messages := await self._find(interaction, _claim):
            await moves.claim(messages.live, interaction.user.id, seats=_claim(messages.live.table).verb == "hand_over")
            await messages.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.hand"), extras=UNDER_DIMNJAK)
    async def hand(self, interaction: Interaction) -> None:
        if messages := await self._find(interaction, lambda table: Press(table.id, "refresh"), guess=True):
            await moves.show_up(messages.live, interaction.user.id)
            await messages.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.board"), extras=UNDER_DIMNJAK)
    async def board(self, interaction: Interaction) -> None:
        if in_own_dm(interaction):
            raise Refused("server_only")
        messages = self.finder.open_to_others(interaction)
        require_public_answer(interaction)
        async with messages.live.held() as (table, _):
            if table.stage in ("countdown", *RACING):
                raise Refused("board_must_stay")
        await messages.answer(interaction, new=True)

    async def _find(
        self, interaction: Interaction, press: Callable[[Table], Press], *, guess: bool = False
    ) -> TableMessages | None:
        return await find_or_ask(self.finder, self.answers, interaction, lambda live: press(live.table), guess=guess)


def _leave(table: Table) -> Press:
    return Press(table.id, "leave", "ask")


def _stop(table: Table) -> Press:
    match = "" if table.stage == "lobby" else str(table.match)
    return _leave(table) if table.solo else Press(table.id, "stop_now", match)


def _claim(table: Table) -> Press:
    return Press(table.id, "hand_over" if overdue(table, table.awaited) else "claim")

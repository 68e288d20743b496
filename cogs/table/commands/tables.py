"""`/dimnjak new`, `join`, `leave`, `start`, `stop`, `hand` and `board`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.places import server_of
from cogs.common.table_options import chosen_options, with_table_options
from cogs.table.clicks import ConfirmStop, Press, TableClick
from cogs.table.commands import leaving
from cogs.table.commands.buttons import require_hand
from cogs.table.commands.finder import Finder
from cogs.table.commands.opening import Opening
from cogs.table.commands.seating import Seating, require_public_answer
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.installs import in_own_dm, is_forced_private
from data.store.core.servers import Servers
from engine.live.table import LiveTable
from engine.options import Options
from engine.refusal import Refused


@dataclass(eq=False)
class TableCommands(commands.Cog):
    finder: Finder
    seating: Seating
    opening: Opening
    play_alone: Callable[[Interaction, Options], Awaitable[None]]
    answers: Answers
    servers: Servers

    @app_commands.command(description=described("command.new"), extras=UNDER_DIMNJAK)
    @with_table_options
    async def new(self, interaction: Interaction, /, **typed: str | None) -> None:
        options = chosen_options(self.servers.settings(server_of(interaction)).options, typed)
        if in_own_dm(interaction) or is_forced_private(interaction):
            await self.play_alone(interaction, options)
        else:
            await self.opening.new(interaction, options, self.servers.language(server_of(interaction)))

    @app_commands.command(description=described("command.join"), extras=UNDER_DIMNJAK)
    async def join(self, interaction: Interaction) -> None:
        await self.opening.join(interaction, await self.finder.find_public(interaction), on_board=False)

    @app_commands.command(description=described("command.leave"), extras=UNDER_DIMNJAK)
    async def leave(self, interaction: Interaction) -> None:
        if messages := await self.finder.find_or_ask(interaction, _leave_click, guess=False):
            question = leaving.question_before_leaving(interaction, messages)
            await self.answers.tell(interaction, question or await leaving.leave(interaction, messages))

    @app_commands.command(description=described("command.start"), extras=UNDER_DIMNJAK)
    async def start(self, interaction: Interaction) -> None:
        messages = await self.finder.find_public(interaction)
        if messages.live.table.stage == "result":
            await self.seating.join(interaction, messages, on_board=False)
            return
        await self.seating.start(interaction, messages)
        if messages.live.table.is_playing(interaction.user.id):
            await messages.answer_with_panel(interaction, new=True)
        else:  # A moderator has started it.
            await messages.answer(interaction, new=True)

    @app_commands.command(description=described("command.stop"), extras=UNDER_DIMNJAK)
    async def stop(self, interaction: Interaction) -> None:
        if messages := await self.finder.find_or_ask(interaction, _stop_click, guess=False):
            # A solo game would stop at once, and the command may have been meant for a table that has just closed.
            question = leaving.question_before_leaving(interaction, messages) if messages.live.table.is_solo else None
            await self.answers.tell(interaction, question or await leaving.stop(interaction, messages))

    @app_commands.command(description=described("command.hand"), extras=UNDER_DIMNJAK)
    async def hand(self, interaction: Interaction) -> None:
        if messages := await self.finder.find_or_ask(interaction, lambda live: Press(live.table.id, "refresh")):
            require_hand(messages.live, interaction.user.id)
            await messages.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.board"), extras=UNDER_DIMNJAK)
    async def board(self, interaction: Interaction) -> None:
        if in_own_dm(interaction):
            raise Refused("server_only")
        messages = await self.finder.find_public(interaction)
        require_public_answer(interaction)
        table = messages.live.table
        if table.stage in ("countdown", "race") and not table.clock.is_paused:
            raise Refused("board_must_stay")
        await messages.answer(interaction, new=True)


def _leave_click(live: LiveTable) -> TableClick:
    return Press(live.table.id, "leave", "ask")


def _stop_click(live: LiveTable) -> TableClick:
    table = live.table
    if table.is_solo:
        return _leave_click(live)
    return ConfirmStop(table.id) if table.stage == "lobby" else ConfirmStop(table.id, table.match_number)

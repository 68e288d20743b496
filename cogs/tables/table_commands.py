"""`/dimnjak new`, `join`, `leave`, `start`, `stop`, `claim`, `hand`, `board` and `rules`."""

from discord import app_commands
from discord.ext import commands

from cogs import answers
from cogs.answers import Interaction
from cogs.commands import UNDER_DIMNJAK, described
from cogs.screens.parts import note
from cogs.screens.rules import rules
from cogs.tables import hosting, playing
from cogs.tables.finding import candidates, find, find_only
from cogs.tables.move_commands import ask_which_table
from cogs.tables.options import chosen_options, with_table_options
from data.language.voice import Voice
from engine.refusal import Refused
from engine.table.state import RACING, RUNNING


class TableCommands(commands.Cog):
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
        usual = interaction.client.servers.settings(interaction.guild_id).options
        options = chosen_options(usual, deals, turn_time, grabac, ace=ace, odzacar=odzacar, grabac_start=grabac_start)
        await hosting.open_table(interaction, options)

    @app_commands.command(description=described("command.join"), extras=UNDER_DIMNJAK)
    async def join(self, interaction: Interaction) -> None:
        await hosting.join(interaction, find(interaction), on_board=False)

    @app_commands.command(description=described("command.leave"), extras=UNDER_DIMNJAK)
    async def leave(self, interaction: Interaction) -> None:
        live = find_only(interaction)
        if live.table.at_stake:
            await hosting.ask_to_resign(interaction, live)
            return
        await hosting.leave(interaction, live)
        playing_on = live.table.stage in RUNNING and live.table.seat_of(interaction.user.id) is not None
        say = interaction.client.voice(interaction)
        await answers.tell(interaction, note(say("done.walked_out" if playing_on else "done.left")))

    @app_commands.command(description=described("command.start"), extras=UNDER_DIMNJAK)
    async def start(self, interaction: Interaction) -> None:
        live = find_only(interaction)
        if live.table.stage == "result":
            await hosting.join(interaction, live, on_board=False)
        else:
            await hosting.start(interaction, live)
            await live.display.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.stop"), extras=UNDER_DIMNJAK)
    async def stop(self, interaction: Interaction) -> None:
        await hosting.stop(interaction, find_only(interaction))

    @app_commands.command(description=described("command.claim"), extras=UNDER_DIMNJAK)
    async def claim(self, interaction: Interaction) -> None:
        live = find_only(interaction)
        await playing.claim(live, interaction.user.id)
        await live.display.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.hand"), extras=UNDER_DIMNJAK)
    async def hand(self, interaction: Interaction) -> None:
        tables = candidates(interaction)
        if len(tables) > 1:
            return await ask_which_table(interaction, [(live, ("refresh",)) for live in tables])
        live = find(interaction, tables)
        await playing.show_up(live, interaction.user.id)
        return await live.display.answer_with_panel(interaction, new=True)

    @app_commands.command(description=described("command.board"), extras=UNDER_DIMNJAK)
    async def board(self, interaction: Interaction) -> None:
        if interaction.guild_id is None:
            raise Refused("server_only")
        live = find(interaction)
        async with live.held() as table:
            if table.stage in ("countdown", *RACING):
                raise Refused("board_must_stay")
        await live.display.answer_with_board(interaction, new=True)

    @app_commands.command(description=described("command.rules"), extras=UNDER_DIMNJAK)
    async def rules(self, interaction: Interaction) -> None:
        await show_rules(interaction, [interaction.client.voice(interaction).language])


async def show_rules(interaction: Interaction, fields: list[str]) -> None:
    await answers.tell(interaction, rules(Voice(fields[0]), interaction.client.faces))

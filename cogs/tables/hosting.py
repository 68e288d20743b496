"""Opening, joining, starting and stopping a table, the same by command and by button."""

import discord

from cogs import answers
from cogs.answers import Interaction
from cogs.runtime import now, rng
from cogs.screens.parts import note
from cogs.tables.finding import person
from cogs.tables.live import LiveTable
from engine.options import Language, Options
from engine.refusal import Refused
from engine.table import match, seating
from engine.table.state import Table

# Discord's own names, which an admin will look for.
NEEDED_IN_CHANNEL = {"view_channel": "View Channel", "send_messages": "Send Messages"}
NEEDED_IN_THREAD = {"view_channel": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}


async def open_table(interaction: Interaction, options: Options, language: Language | None = None) -> None:
    bot, granted = interaction.client, interaction.app_permissions
    if interaction.guild_id is None or interaction.channel_id is None:
        raise Refused("server_only")
    needed = NEEDED_IN_THREAD if isinstance(interaction.channel, discord.Thread) else NEEDED_IN_CHANNEL
    if missing := [name for flag, name in needed.items() if not getattr(granted, flag)]:
        raise Refused("missing_permissions", names=", ".join(missing))
    language = language or bot.server_language(interaction.guild_id)
    live = await bot.hall.open(interaction.guild_id, interaction.channel_id, person(interaction), language, options)
    await live.display.answer_with_board(interaction, new=True)


async def join(interaction: Interaction, live: LiveTable, *, on_board: bool) -> None:
    """Answers too: with a new lobby if this opens a rematch, else on the board or in a private word."""
    user_id = interaction.user.id
    async with live.held() as table:
        rematch = table.stage == "result"
        if rematch and interaction.channel_id != table.channel_id:
            raise Refused("server_only")
        interaction.client.hall.require_room(user_id, live)
        await live.commit(seating.join(table, person(interaction), now()))
    if rematch:
        live.display.board.lose()  # the result stays in the channel
    if rematch or on_board:
        await live.display.answer_with_board(interaction, new=rematch)
    elif live.table.deal and live.table.seat_of(user_id) is not None:
        await live.display.answer_with_panel(interaction, new=True)
    else:
        say = interaction.client.voice(interaction)
        await answers.tell(interaction, note(say("done.queued" if live.table.deal else "done.joined")))


async def leave(interaction: Interaction, live: LiveTable) -> None:
    await live.change(lambda table, moment: seating.leave(table, interaction.user.id, moment))


async def start(interaction: Interaction, live: LiveTable, wait: int | None = None) -> None:
    granted = interaction.app_permissions
    may_react = interaction.guild_id is None or (granted.add_reactions and granted.read_message_history)

    def step(table: Table, moment: float) -> Table:
        if wait not in (None, table.wait):
            raise Refused("already_started")
        if table.options.grab_by == "reactions" and not may_react:
            table = match.use_buttons(table)
        return match.start(table, interaction.user.id, moment, rng)

    await live.change(step)
    if any(player.level for player in live.table.players):
        live.bot.background.spawn(live.bot.thinker.warm_up(), live.name)


def stop_step(interaction: Interaction, table: Table, moment: float) -> Table:
    moderator = interaction.channel_id == table.channel_id and interaction.permissions.manage_messages
    return seating.stop(table, interaction.user.id, moment, moderator=moderator)


async def stop(interaction: Interaction, live: LiveTable, number: int | None = None) -> None:
    """`number` is the match that a button was for."""

    def step(table: Table, moment: float) -> Table:
        if number not in (None, table.match) or (number and table.stage == "lobby"):
            raise Refused("stale")
        return stop_step(interaction, table, moment)

    await live.change(step)
    table, say = live.table, interaction.client.voice(interaction)
    if table.stage == "closed":
        words = say("done.stopped")
    else:
        words = say("done.voted", votes=len(table.stop_votes), needed=table.votes_to_stop)
    await (answers.update if interaction.message else answers.tell)(interaction, note(words))

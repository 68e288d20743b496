"""Opening, joining, starting and stopping a table, the same by command and by button."""

import discord

from cogs import answers
from cogs.answers import Interaction
from cogs.runtime import now, rng
from cogs.screens.common import Scene
from cogs.screens.parts import Screen, Style, note, row, screen, text
from cogs.tables.finding import person
from cogs.tables.live import LiveTable
from engine.options import Language, Options
from engine.refusal import Refused
from engine.table import absence, live_race, match, seating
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
    def step(table: Table, moment: float) -> Table:
        if table.at_stake and table.seat_of(interaction.user.id) is not None:
            raise Refused("already_started")  # just now, and resigning takes a press of its own
        return seating.leave(table, interaction.user.id, moment)

    await live.change(step)


async def ask_to_resign(interaction: Interaction, live: LiveTable) -> None:
    """Whoever only waits for the next match just leaves."""
    table, scene, user_id = live.table, live.scene(), interaction.user.id
    if any(player.id == user_id for player in table.waiting):
        await leave(interaction, live)
        await answers.tell(interaction, note(scene.say("done.left")))
        return
    seat = table.seated(user_id)
    alone = table.seats(lambda player: player.present) == (seat,)
    words = text(scene.say("ask.resign"), scene.say("ask.claim_instead") if alone else None)
    claim = scene.button("mine", "claim", label="claim", style=Style.GO) if absence.claimant(table) == seat else None
    await answers.tell(interaction, screen(words, row(scene.button("resign", table.match, style=Style.DANGER), claim)))


async def resign(interaction: Interaction, live: LiveTable, number: int) -> None:
    def step(table: Table, moment: float) -> Table:
        if number != table.match or not table.at_stake:
            raise Refused("stale")
        return seating.leave(table, interaction.user.id, moment)

    await live.change(step)
    await answers.update(interaction, note(live.scene().say("done.resigned")))


async def start(interaction: Interaction, live: LiveTable, wait: int | None = None) -> None:
    granted = interaction.app_permissions
    may_react = interaction.guild_id is None or (granted.add_reactions and granted.read_message_history)

    def step(table: Table, moment: float) -> Table:
        if wait not in (None, table.wait):
            raise Refused("already_started")
        if table.options.grab_by == "reactions" and not may_react:
            table = live_race.use_buttons(table)
        return match.start(table, interaction.user.id, moment, rng)

    await live.change(step)
    if any(player.level for player in live.table.players):
        live.bot.background.spawn(live.bot.thinker.warm_up(), live.name)


def stop_step(interaction: Interaction, table: Table, moment: float) -> Table:
    moderator = interaction.channel_id == table.channel_id and interaction.permissions.manage_messages
    return seating.stop(table, interaction.user.id, moment, moderator=moderator)


async def ask_to_stop(interaction: Interaction, live: LiveTable, number: int) -> None:
    stop_step(interaction, live.table, now())  # refuses whoever could not confirm it
    scene = live.scene()
    if live.table.seat_of(interaction.user.id) in live.table.stop_votes:
        await answers.tell(interaction, _voted(scene))
    else:
        words = scene.say("ask.stop_rated" if live.table.rated else "ask.stop")
        await answers.tell(interaction, screen(text(words), row(scene.button("stop_now", number, style=Style.DANGER))))


async def stop(interaction: Interaction, live: LiveTable, number: int | None = None) -> None:
    """`number` is the match that a button was for."""

    def step(table: Table, moment: float) -> Table:
        if number not in (None, table.match) or (number and table.stage == "lobby"):
            raise Refused("stale")
        return stop_step(interaction, table, moment)

    await live.change(step)
    scene = live.scene()
    shown = note(scene.say("done.stopped")) if live.table.stage == "closed" else _voted(scene)
    await (answers.update if interaction.message else answers.tell)(interaction, shown)


def _voted(scene: Scene) -> Screen:
    words = scene.say("done.voted", votes=len(scene.table.stop_votes), needed=scene.table.votes_to_stop)
    return screen(text(words), row(scene.button("unvote")))

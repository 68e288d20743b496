"""Leaving, resigning and stopping, the same by command and by button. What is final asks first."""

from discord import Interaction

from cogs.table.lobby import is_moderator
from cogs.table.messages import TableMessages
from cogs.table.screens.scene import Scene
from cogs.transport.installs import in_own_dm
from cogs.transport.parts import Screen, Style, note, row, screen, text
from engine.refusal import Refused
from engine.table import absence, seating
from engine.table.state import RUNNING, Table


async def leave(interaction: Interaction, messages: TableMessages) -> Screen | None:
    """If that would be resigning, it returns the question instead."""
    live, user_id = messages.live, interaction.user.id
    async with live.held() as (table, now):
        if not table.at_stake or table.seat_of(user_id) is None:
            await live.commit(seating.leave(table, user_id, now))
            return None
    scene, seat = messages.screens.scene(interaction.user.id), table.seated(user_id)
    alone = table.seats(lambda player: player.present) == (seat,)
    claim = scene.button("claim", Style.GO) if absence.claimant(table) == seat else None
    return screen(
        text(scene.say("ask.resign"), scene.say("ask.claim_instead") if alone else None),
        row(scene.button("resign", Style.DANGER, table.match), claim),
    )


def ask_if_unseen(interaction: Interaction, messages: TableMessages) -> Screen | None:
    """A command finds a solo game that is out of sight, and may have been meant for a table that has just closed."""
    if not (messages.venue.solo or (messages.live.table.solo and in_own_dm(interaction))):
        return None
    scene = messages.screens.scene(interaction.user.id)
    return screen(text(scene.say("ask.leave_solo")), row(scene.button("leave", Style.DANGER)))


def farewell(interaction: Interaction, messages: TableMessages) -> Screen:
    scene = messages.screens.scene(interaction.user.id)
    playing_on = scene.table.stage in RUNNING and scene.table.seat_of(interaction.user.id) is not None
    return note(scene.say("done.walked_out" if playing_on else "done.left"))


async def resign(interaction: Interaction, messages: TableMessages, match: int) -> Screen:
    async with messages.live.held() as (table, now):
        if match != table.match or not table.at_stake:
            raise Refused("stale")
        await messages.live.commit(seating.leave(table, interaction.user.id, now))
    return note(messages.screens.scene(interaction.user.id).say("done.resigned"))


def ask_to_stop(interaction: Interaction, messages: TableMessages, match: int) -> Screen:
    table, scene = messages.live.table, messages.screens.scene(interaction.user.id)
    _stopped(interaction, messages, table, table.since)  # refuses whoever could not confirm it
    if table.seat_of(interaction.user.id) in table.stop_votes:
        return _voted(scene)
    confirm = scene.button("stop_now", Style.DANGER, match)
    return screen(text(scene.say("ask.stop_rated" if table.rated else "ask.stop")), row(confirm))


async def stop(interaction: Interaction, messages: TableMessages, match: int | None = None) -> Screen:
    """`match` is the one that a button was for."""
    async with messages.live.held() as (table, now):
        if match not in (None, table.match) or (match and table.stage == "lobby"):
            raise Refused("stale")
        await messages.live.commit(_stopped(interaction, messages, table, now))
    scene = messages.screens.scene(interaction.user.id)
    return note(scene.say("done.stopped")) if scene.table.stage == "closed" else _voted(scene)


def _stopped(interaction: Interaction, messages: TableMessages, table: Table, now: float) -> Table:
    return seating.stop(table, interaction.user.id, now, moderator=is_moderator(interaction, messages))


def _voted(scene: Scene) -> Screen:
    words = scene.say("done.voted", votes=len(scene.table.stop_votes), needed=scene.table.votes_to_stop)
    return screen(text(words), row(scene.button("unvote", about="note")))

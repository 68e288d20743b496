"""Leaving, resigning and stopping, the same by command and by button. What is final asks first."""

from discord import Interaction

from cogs.table.clicks import ConfirmStop, Resign
from cogs.table.commands.seating import is_moderator
from cogs.table.messages.table_messages import TableMessages
from cogs.table.screens.scene import Scene
from cogs.table.screens.solo import cost_of_giving_up
from cogs.transport.parts import Screen, Style, note, row, screen, text
from engine.table.events import AskedToStop, Left
from engine.table.leaving import ask_to_stop
from engine.table.outcome import is_on_leaderboards


def question_before_leaving(interaction: Interaction, messages: TableMessages) -> Screen | None:
    """None if leaving is not resigning, and so needs no question."""
    table, scene = messages.live.table, messages.context.scene(interaction.user.id)
    if not table.is_in_match(interaction.user.id):
        return None
    resign = Resign(table.id, table.match_number)
    if table.is_against_computers:
        words = f"{scene.say('ask.leave_solo')} {cost_of_giving_up(scene.say, table)}"
        return screen(text(words), row(scene.button_for(resign, "button.leave", Style.DANGER)))
    words = scene.say("ask.resign" if table.is_rated else "ask.resign_unrated")
    return screen(text(words), row(scene.button_for(resign, "button.resign", Style.DANGER)))


async def leave(interaction: Interaction, messages: TableMessages, confirmed_match: int | None = None) -> Screen:
    await messages.live.send(Left(interaction.user.id, confirmed_match))
    has_resigned = confirmed_match is not None and not messages.live.table.is_against_computers
    return note(messages.context.scene(interaction.user.id).say("done.resigned" if has_resigned else "done.left"))


def question_before_stopping(interaction: Interaction, messages: TableMessages, match_number: int) -> Screen:
    table, scene = messages.live.table, messages.context.scene(interaction.user.id)
    if scene.table.seat in table.stop_votes:
        return _voted(scene)
    # Trying it out refuses whoever could not confirm it, and shows whether it would be only a vote.
    is_vote = ask_to_stop(table, _stop_event(interaction, messages, match_number), messages.context.now).is_running
    confirm = scene.button_for(ConfirmStop(table.id, match_number), "button.stop_now", Style.DANGER)
    is_giving_up = table.is_against_computers and table.is_in_match(interaction.user.id)
    cost = cost_of_giving_up(scene.say, table) if is_giving_up else None
    return screen(text(scene.say("ask.stop" if is_vote else "ask.stop_now"), cost, *_what_stays(scene)), row(confirm))


async def stop(interaction: Interaction, messages: TableMessages, match_number: int | None = None) -> Screen:
    await messages.live.send(_stop_event(interaction, messages, match_number))
    scene = messages.context.scene(interaction.user.id)
    return _voted(scene) if scene.table.is_running else note(scene.say("done.stopped"))


def _stop_event(interaction: Interaction, messages: TableMessages, match_number: int | None) -> AskedToStop:
    user, moderator = interaction.user, is_moderator(interaction, messages)
    return AskedToStop(user.id, name=user.display_name, is_moderator=moderator, match_number=match_number)


def _voted(scene: Scene) -> Screen:
    table = scene.table
    words = scene.say("done.voted", votes=len(table.stop_votes), needed=len(table.people_playing))
    return screen(text(words, *_what_stays(scene)), row(scene.button("unvote", origin="note")))


def _what_stays(scene: Scene) -> list[str]:
    """What counts even if the match is stopped."""
    table, lines = scene.table, []
    if not (table.is_running and is_on_leaderboards(table)):
        return []
    if finished_deals := table.deal_number if table.stage == "break" else table.deal_number - 1:
        lines.append(scene.say("ask.stop_deals_stay", n=finished_deals))
    if any(seat.has_resigned and seat.counts for seat in table.seats):
        lines.append(scene.say("ask.stop_resigning_costs"))
    return lines

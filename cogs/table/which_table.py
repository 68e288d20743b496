"""Asking which table a command is for, when a person in the bot's DM could mean several."""

from collections.abc import Callable

from discord import Interaction

from cogs.table.clicks import TableClick
from cogs.table.finder import Finder, only_one
from cogs.table.messages import TableMessages
from cogs.transport.answers import Answers
from cogs.transport.parts import button, rows, screen, text, timestamp
from data.language.voice import Voice
from engine.live.table import LiveTable


async def find_or_ask(
    finder: Finder,
    answers: Answers,
    interaction: Interaction,
    click_for: Callable[[LiveTable], TableClick],
    *,
    guess: bool = True,
) -> TableMessages | None:
    """None if it has asked. Each table's button is then the click that the command stands for."""
    if len(found := finder.candidates(interaction, guess=guess)) < 2:
        return only_one(interaction, found)
    say = finder.voice(interaction)
    lines = [f"{number}. {_place(say, messages)}" for number, messages in enumerate(found, 1)]
    buttons = [button(say("ask.table", number=number), click_for(m.live).id) for number, m in enumerate(found, 1)]
    await answers.tell(interaction, screen(text(say("ask.which_table"), *lines), *rows(buttons, 3)))
    return None


def _place(say: Voice, messages: TableMessages) -> str:
    if messages.venue.solo:
        return f"{say('ask.solo_table')} · {timestamp(messages.live.table.since)}"
    return f"<#{messages.venue.channel_id}>"

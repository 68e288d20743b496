"""Asking which table a command is for, when a person in the bot's DM could mean several."""

from collections.abc import Callable

from discord import Interaction

from cogs.table.clicks import TableClick
from cogs.table.finder import Finder
from cogs.table.messages import TableMessages
from cogs.transport.answers import Answers
from cogs.transport.parts import button, rows, screen, text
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
        return finder.find(interaction, guess=guess)
    say = finder.voice(interaction)
    places = [say("ask.solo_table") if m.venue.solo else f"<#{m.venue.channel_id}>" for m in found]
    lines = [f"{number}. {place}" for number, place in enumerate(places, 1)]
    buttons = [button(say("ask.table", number=number), click_for(m.live).id) for number, m in enumerate(found, 1)]
    await answers.tell(interaction, screen(text(say("ask.which_table"), *lines), *rows(buttons, 3)))
    return None

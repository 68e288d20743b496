"""A table's channel when the bot can reach it only through interactions.

That is so in a private thread that it is not in, a voice chat that it may not connect to, a server that does not
have it, and other people's DMs. Such a table lives on the tokens of interactions, and catches up at the next press.
"""

from discord import ChannelType, Interaction, Thread

from cogs.table.messages.table_messages import TableMessages
from cogs.transport.channel import Place
from cogs.transport.installs import has_bot, token_of
from cogs.transport.transport import Transport

SETTLED_SECONDS = 15 * 60  # After this long, no edit of a closed table's message can still be on its way.


def can_shut_bot_out(channel: object) -> bool:
    """Discord's answer to a bot that is shut out of such a channel is the same as for a lost View Channel."""
    return getattr(channel, "type", None) in (ChannelType.private_thread, ChannelType.voice, ChannelType.stage_voice)


def notice_answer(interaction: Interaction, messages: TableMessages) -> None:
    """Any interaction in the channel tells what kind of channel it is, and lends its token."""
    context, channel, bot = messages.context, interaction.channel, interaction.client.user
    context.facts.can_shut_bot_out = can_shut_bot_out(channel)
    context.facts.had_bot |= has_bot(interaction)
    context.facts.is_own_thread |= isinstance(channel, Thread) and bot is not None and channel.owner_id == bot.id
    if context.facts.can_shut_bot_out or not context.channel.reachable:
        context.channel.lend(token_of(interaction, context.now))
    if not context.channel.reachable:
        messages.refresh()


async def take_over_clicked(interaction: Interaction, messages: TableMessages) -> None:
    """Once its last token has run out, only a click's own can edit or delete the public message that it was on."""
    context, clicked = messages.context, interaction.message
    if context.channel.reachable or clicked is None or interaction.channel_id != context.channel.id:
        return
    synced = context.message_at(clicked.id)
    if (synced and synced.has_token) or not await context.transport.answers.acknowledge(interaction):
        return
    place = Place(context.channel.id, clicked.id, token_of(interaction, context.now), original=True)
    if synced and context.message_at(clicked.id) is synced:
        synced.place = place
        synced.touch()
    else:
        messages.board.discard(place)


async def remove_outlived(interaction: Interaction, transport: Transport) -> None:
    """Delete a public message with a closed table's buttons, which nothing could update when the table closed."""
    clicked = interaction.message
    assert clicked
    is_settled = transport.clock.now() - (clicked.edited_at or clicked.created_at).timestamp() > SETTLED_SECONDS
    if is_settled and await transport.answers.acknowledge(interaction):
        await transport.answers.delete(interaction)

"""A table's channel when the bot can reach it only through interactions.

That is so in a private thread that it is not in, a voice chat that it may not connect to, a server that does not
have it, and other people's DMs. Such a table lives on tokens, and catches up at the next press.
"""

from discord import ChannelType, Interaction

from cogs.table.messages import TableMessages
from cogs.transport.channel import Place
from cogs.transport.installs import has_bot, token_of
from cogs.transport.transport import Transport

# Discord's answer to a bot that is shut out of one of these is the same as for a lost View Channel.
GUARDED = (ChannelType.private_thread, ChannelType.voice, ChannelType.stage_voice)
SETTLED_SECONDS = 15 * 60


def notice_answer(interaction: Interaction, messages: TableMessages, now: float) -> None:
    """Any interaction in the channel lends its token."""
    messages.kept.guarded = getattr(interaction.channel, "type", None) in GUARDED
    messages.kept.had_bot |= has_bot(interaction)
    if messages.kept.guarded or not messages.channel.reachable:
        messages.channel.lend(token_of(interaction, now))
    if not messages.channel.reachable:
        messages.live.change_soon()


async def catch_up(interaction: Interaction, messages: TableMessages, transport: Transport) -> None:
    """Only a click's own token can edit or delete the public message that it was on, once the last has run out."""
    clicked, now = interaction.message, transport.clock.now()
    if messages.channel.reachable or clicked is None or interaction.channel_id != messages.channel.id:
        return
    synced = messages.at(clicked.id)
    if synced and synced.place and synced.place.token and synced.place.token.until > now:
        return
    if await transport.answers.acknowledge(interaction):
        place = Place(messages.channel.id, clicked.id, token_of(interaction, now), original=True)
        if synced and messages.at(clicked.id) is synced:
            synced.place = place
            synced.touch()
        else:
            messages.board.discard(place)


async def remove_outlived(interaction: Interaction, transport: Transport) -> None:
    """A public message with a closed table's buttons, which nothing could update when it closed."""
    clicked = interaction.message
    assert clicked
    settled = transport.clock.now() - (clicked.edited_at or clicked.created_at).timestamp() > SETTLED_SECONDS
    if settled and await transport.answers.acknowledge(interaction):
        await transport.answers.delete(interaction)

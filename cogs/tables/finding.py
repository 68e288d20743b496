"""Which table a command is meant for."""

from cogs.answers import Interaction
from cogs.tables.live import LiveTable
from engine.refusal import Refused
from engine.table.state import RACING, Player


def person(interaction: Interaction) -> Player:
    return Player(interaction.user.id, interaction.user.display_name)


def candidates(interaction: Interaction) -> list[LiveTable]:
    """The channel's table. In a DM, the caller's only table, or the only one waiting for them, or else all."""
    hall, user_id = interaction.client.hall, interaction.user.id
    if interaction.guild_id is not None:
        live = hall.by_channel.get(interaction.channel_id or 0)
        return [live] if live else []
    tables = hall.tables_of(user_id)
    tables = [live for live in tables if live.table.deal and live.table.seat_of(user_id) is not None] or tables
    waiting = [
        live for live in tables if live.table.stage in RACING or live.table.seat_of(user_id) in live.table.awaited
    ]
    return waiting if len(waiting) == 1 else tables


def find(interaction: Interaction, tables: list[LiveTable] | None = None) -> LiveTable:
    tables = candidates(interaction) if tables is None else tables
    if not tables:
        raise Refused("no_table" if interaction.guild_id else "no_game")
    if len(tables) > 1:
        raise Refused("which_table")
    interaction.extras["table"] = tables[0]
    return tables[0]


def find_only(interaction: Interaction) -> LiveTable:
    """For leaving and stopping, where a guess between tables would do harm."""
    in_dm = interaction.guild_id is None
    return find(interaction, interaction.client.hall.tables_of(interaction.user.id) if in_dm else None)

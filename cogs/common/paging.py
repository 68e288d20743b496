"""Turning the pages of a list."""

from collections.abc import Callable

from discord import Interaction

from cogs.transport.parts import Part, button


def page_buttons(labels: tuple[str, str], number: int, pages: int, id_for: Callable[[int], str]) -> list[Part]:
    """The buttons to the previous page and to the next. A list that has one page needs none."""
    if pages == 1:
        return []
    previous, following = labels
    return [
        button(previous, id_for(number - 1), enabled=number > 0),
        button(following, id_for(number + 1), enabled=number + 1 < pages),
    ]


def is_own_message(interaction: Interaction) -> bool:
    """Whether the presser asked for this list. Someone else's list marks that person's row, so it must not change."""
    origin = interaction.message.interaction_metadata if interaction.message else None
    return origin is not None and origin.user.id == interaction.user.id

"""The card emojis, which are uploaded to the application once."""

import asyncio
from typing import TYPE_CHECKING

from cogs.delivery.budget import Urgency
from cogs.screens.markup import Faces, emoji_name
from engine.cards import DECK, Card

if TYPE_CHECKING:
    from cogs.client import Dimnjak


async def provide(bot: "Dimnjak") -> None:
    """Upload those that are missing. Cards stay text until all 52 are there."""
    ids = {emoji.name: emoji.id for emoji in await bot.fetch_application_emojis()}
    for card in DECK:
        name = emoji_name(card)
        if name not in ids:
            image = await asyncio.to_thread(_draw, card)
            await bot.budget.request(Urgency.CHORE)
            ids[name] = (await bot.create_application_emoji(name=name, image=image)).id
    bot.faces = Faces({card: ids[emoji_name(card)] for card in DECK})


def _draw(card: Card) -> bytes:
    from data.pictures.cards import card_png  # Pillow is needed on the first start only

    return card_png(card)

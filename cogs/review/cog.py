"""`/dimnjak replay` and the Review button."""

import asyncio
import re
from dataclasses import dataclass
from datetime import datetime

import discord
from discord import Interaction, app_commands

from cogs.common.clicks import OpenReview
from cogs.common.feature import StoreCog, server_of
from cogs.common.markup import Faces
from cogs.review.screen import ChooseDeal, TurnTo, game_id, listed_names, review_screen
from cogs.transport.commands import UNDER_DIMNJAK, describe_options, described
from cogs.transport.parts import Screen
from data.language.names import printable
from data.language.typed_cards import plain
from data.store.archive import Listing, find_deal, latest_deals
from engine.refusal import Refused

SEARCHED_DEALS = 100
# As the review shows it, or the name of its file.
_GAME_ID = re.compile(r"\W*(?:dimnjak-)?([\w-]{1,60})-(\d{1,3})(?:\.json)?\W*", re.ASCII)


@dataclass(eq=False)
class Replays(StoreCog):
    faces: Faces

    @app_commands.command(description=described("command.replay"), extras=UNDER_DIMNJAK)
    @describe_options("game")
    async def replay(self, interaction: Interaction, game: str | None = None) -> None:
        server_of(interaction)
        named = _GAME_ID.fullmatch(game or "")
        if named and await find_deal(self.database, named[1], int(named[2])):
            match_id, number = named[1], int(named[2])
        elif found := await self._search(interaction, game or ""):
            match_id, number = found[0][1].match_id, found[0][1].number
        else:
            raise Refused("no_such_deal" if game else "no_deals")
        await self.answers.tell(interaction, await self._screen(interaction, match_id, number))

    @replay.autocomplete("game")
    async def offer_deals(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await self._search(interaction, typed)
        choices = [(label, game_id(deal.match_id, deal.number)) for label, deal in found]
        return await self.answers.suggest(interaction, choices)

    async def on_click(self, interaction: Interaction, click: OpenReview) -> None:
        number = (isinstance(click, ChooseDeal) and click.chosen) or click.number
        shown = await self._screen(interaction, click.match_id, number, click.position if type(click) is TurnTo else 0)
        await (self.answers.tell if type(click) is OpenReview else self.answers.update)(interaction, shown)

    async def _search(self, interaction: Interaction, typed: str) -> list[tuple[str, Listing]]:
        """This channel's latest deals of the typed player or day, the best matches first, with their labels."""
        guild_id = interaction.guild_id
        say, zone = self.voice(interaction), self.servers.settings(guild_id).zone

        def label(deal: Listing) -> str:
            seats = sorted(zip(listed_names(say, deal), deal.points, strict=True), key=lambda seat: -seat[1])
            scores = ", ".join(f"{printable(name, 16)} {points}" for name, points in seats)
            return printable(f"{datetime.fromtimestamp(deal.finished_at, zone):%Y-%m-%d %H:%M} · {scores}", 100)

        deals = await latest_deals(
            self.database, guild_id or 0, interaction.channel_id or 0, SEARCHED_DEALS if typed else 25
        )
        wanted = " ".join(plain(typed[:100]).split()).removeprefix("@")

        def closeness(deal: Listing) -> int:
            names = [" ".join(plain(name).split()) for name in deal.names]
            if not wanted or wanted in names or ("-" in wanted and plain(label(deal)).startswith(wanted)):
                return 2
            return any(f" {wanted}" in f" {name}" for name in names)

        return [(label(deal), deal) for deal in sorted(filter(closeness, deals), key=closeness, reverse=True)]

    async def _screen(self, interaction: Interaction, match_id: str, number: int, position: int = 0) -> Screen:
        found = await find_deal(self.database, match_id, number)
        # One answer for both, so that it does not tell whether a hidden channel has such a deal.
        if found is None or not _can_see(interaction, found.listing.channel_id):
            raise Refused("no_such_deal")
        return await asyncio.to_thread(review_screen, self.voice(interaction), self.faces, found, position)


def _can_see(interaction: Interaction, channel_id: int) -> bool:
    if channel_id == interaction.channel_id:
        return True
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id)
    # Discord does not tell a bot who is in a private thread, so those deals open only there.
    if not channel or (isinstance(channel, discord.Thread) and channel.is_private()):
        return False
    return isinstance(interaction.user, discord.Member) and channel.permissions_for(interaction.user).view_channel

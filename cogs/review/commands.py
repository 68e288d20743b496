"""Finding a finished deal, and answering a review's clicks."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

import discord
from discord import Interaction, app_commands

from cogs.common.clicks import OpenReview
from cogs.common.markup import CardFaces
from cogs.common.places import server_of
from cogs.common.result_label import result_label
from cogs.common.sharing import Sharing, server_name
from cogs.common.store_cog import StoreCog
from cogs.review.clicks import ChooseDeal, Seat, ShareReport, ShowReport, ShowVerdict, TryAgain, TurnTo
from cogs.review.position import fitting, listed_names
from cogs.review.report import ReportScreens
from cogs.review.retry import Question
from cogs.review.stepper import stepper_screen
from cogs.transport.commands import UNDER_DIMNJAK, describe_options, described
from cogs.transport.installs import in_own_dm
from cogs.transport.parts import Screen
from data.language.narration import explain
from data.language.typed_cards import plain
from data.language.voice import Voice
from data.store.games.archive import GAME_ID, ArchivedDeal, Listing, find_deal, latest_deals, latest_deals_of
from engine.live.reports import Reports
from engine.refusal import Refused

SEARCHED_DEALS = 100
OFFERED_DEALS = 25  # as many as Discord's autocomplete shows
PROMPT_SECONDS = 1.5  # slower work is acknowledged first, since Discord wants an answer within 3 s


@dataclass(eq=False)
class Replays(StoreCog):
    faces: CardFaces
    reports: Reports
    sharing: Sharing

    @app_commands.command(description=described("command.replay"), extras=UNDER_DIMNJAK)
    @describe_options("game")
    async def replay(self, interaction: Interaction, game: str | None = None) -> None:
        named = GAME_ID.fullmatch(game or "")
        found = await self._find(interaction, named[1], int(named[2])) if named else None
        if found is None and (matches := await self._search(interaction, game or "")):
            _, closest = matches[0]
            found = await self._find(interaction, *closest.key)
        if found is None:
            raise Refused("no_such_deal" if game else "no_deals")
        await self._open(interaction, found)

    @replay.autocomplete("game")
    async def offer_deals(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await self._search(interaction, typed)
        choices = [(label, deal.game_id) for label, deal in found]
        return await self.answers.suggest(interaction, choices)

    async def on_click(self, interaction: Interaction, click: OpenReview) -> None:
        number = click.chosen if isinstance(click, ChooseDeal) and click.chosen else click.number
        found = await self._find(interaction, click.match_id, number)
        if found is None:
            raise Refused("no_such_deal")
        chosen = click.seat if isinstance(click, TurnTo | ShowReport | ShowVerdict | TryAgain) else ""
        seat = chosen if chosen in range(len(found.listing.names)) else _own_seat(interaction, found)
        if isinstance(click, TurnTo):
            say = self._voice_for(interaction, found)
            shown = await asyncio.to_thread(stepper_screen, say, self.faces, found, click.position, seat)
            await self.answers.update(interaction, shown)
        elif isinstance(click, ShareReport):
            await self._share(interaction, found)
        elif type(click) is OpenReview:
            await self._open(interaction, found)
        else:
            report = self._report(interaction, found, seat, click)
            await self.answers.update(interaction, await _in_time(interaction, report, self.answers.acknowledge))

    async def _open(self, interaction: Interaction, found: ArchivedDeal) -> None:
        report = self._report(interaction, found, _own_seat(interaction, found))
        shown = await _in_time(interaction, report, self.answers.defer)
        await self.answers.deliver(interaction, shown)

    async def _report(
        self, interaction: Interaction, found: ArchivedDeal, seat: Seat, click: OpenReview | None = None
    ) -> Screen:
        """The screen of the move that the click names, or else the overview."""
        say = self._voice_for(interaction, found)
        try:
            screens = await self._screens(say, found, seat)
            verdict = screens.verdict_on(click.action) if isinstance(click, ShowVerdict | TryAgain) else None
            if verdict is None:
                png, opens_here = await self._picture(interaction, say, found), _opens_here(interaction, found)
                return await self._draw(say, partial(screens.overview, png=png, shares_review=opens_here))
            retry = None
            if isinstance(click, TryAgain) and verdict.is_correction:
                question = await asyncio.to_thread(Question, say, self.faces, found, verdict, click.picks)
                if move := question.press(click):
                    retry = await self.reports.retry(found.listing.key, question.view, verdict, move)
                elif question.fits:
                    return question.draw()
        except Refused as refusal:
            return ReportScreens(say, found, seat).unavailable(explain(say, refusal))
        return await self._draw(say, partial(screens.verdict, verdict=verdict, retry=retry))

    async def _draw(self, say: Voice, draw: Callable[[CardFaces], Screen]) -> Screen:
        """Drawing replays the deal, which may be long."""
        return await asyncio.to_thread(fitting, draw, say, self.faces)

    async def _share(self, interaction: Interaction, found: ArchivedDeal) -> None:
        say = self.public_voice(interaction, found.language)
        seat = _own_seat(interaction, found)
        opens_here = _opens_here(interaction, found)

        async def draw() -> Screen:
            screens = await self._screens(say, found, seat)
            return screens.shared(await self._picture(interaction, say, found), with_review=opens_here)

        subject = f"report {found.listing.game_id} {seat}"
        await self.sharing.share(
            interaction, say, subject, lambda: _in_time(interaction, draw(), self.answers.acknowledge)
        )

    def _voice_for(self, interaction: Interaction, found: ArchivedDeal) -> Voice:
        return self.voice(interaction, found.language if interaction.user.id in found.user_ids else None)

    async def _screens(self, say: Voice, found: ArchivedDeal, seat: Seat) -> ReportScreens:
        if seat == "":
            return ReportScreens(say, found, seat)
        assessment = await self.reports.assessment(found.listing.key, found.record, seat, found.unattended)
        return ReportScreens(say, found, seat, assessment)

    async def _picture(self, interaction: Interaction, say: Voice, found: ArchivedDeal) -> bytes:
        listing, zone = found.listing, self.servers.settings(server_of(interaction)).zone
        moments = await self.reports.timeline(listing.key, found.record)
        day = datetime.fromtimestamp(listing.finished_at, zone).date().isoformat()
        subtitle = f"{say('review.deal', number=listing.number)} · {day}" if len(found.numbers) > 1 else day
        server = server_name(interaction) if _can_see(interaction, listing.channel_id) else ""

        def draw() -> bytes:
            from data.pictures.chances import chances_png  # Pillow is loaded only when first needed

            return chances_png(say, server, subtitle, listed_names(say, listing), moments)

        return await asyncio.to_thread(draw)

    async def _search(self, interaction: Interaction, typed: str) -> list[tuple[str, Listing]]:
        """The latest deals of the typed player or day, the best matches first, with their labels.

        They are this channel's, or in the bot's DM the person's own from anywhere.
        """
        guild_id = server_of(interaction)
        say, zone = self.voice(interaction), self.servers.settings(guild_id).zone

        def label(deal: Listing) -> str:
            seats = sorted(zip(listed_names(say, deal), deal.points, strict=True), key=lambda seat: -seat[1])
            return result_label(deal.finished_at, zone, seats)

        limit = SEARCHED_DEALS if typed else OFFERED_DEALS
        if in_own_dm(interaction):
            deals = await latest_deals_of(self.database, interaction.user.id, limit)
        else:
            deals = await latest_deals(self.database, guild_id, interaction.channel_id or 0, interaction.user.id, limit)
        wanted = " ".join(plain(typed[:100]).split()).removeprefix("@")

        exact, near = [], []
        for deal in deals:
            names = [" ".join(plain(name).split()) for name in deal.names]
            is_that_day = "-" in wanted and plain(label(deal)).startswith(wanted)
            if not wanted or wanted in names or is_that_day:
                exact.append(deal)
            elif any(f" {wanted}" in f" {name}" for name in names):  # a word of a name begins so
                near.append(deal)
        return [(label(deal), deal) for deal in exact + near]

    async def _find(self, interaction: Interaction, match_id: str, number: int) -> ArchivedDeal | None:
        """Its own players may open a deal from anywhere. To anyone who cannot see its channel it does not exist."""
        found = await find_deal(self.database, match_id, number)
        if found is None or interaction.user.id in found.user_ids:
            return found
        found = await find_deal(self.database, match_id, number, server_of(interaction))
        return found if found and _can_see(interaction, found.listing.channel_id) else None


async def _in_time(
    interaction: Interaction, drawing: Coroutine[Any, Any, Screen], promise: Callable[[Interaction], Awaitable[object]]
) -> Screen:
    """Waits for the screen. If it is slow to come, `promise` tells Discord that an answer will follow."""
    task = asyncio.create_task(drawing)
    await asyncio.wait([task], timeout=PROMPT_SECONDS)
    if not task.done():
        await promise(interaction)
    return await task


def _own_seat(interaction: Interaction, found: ArchivedDeal) -> Seat:
    return found.user_ids.index(interaction.user.id) if interaction.user.id in found.user_ids else ""


def _opens_here(interaction: Interaction, found: ArchivedDeal) -> bool:
    """Whether a report that is shared here gets a Review button, with which others can open it."""
    return _can_see(interaction, found.listing.channel_id) and not in_own_dm(interaction)


def _can_see(interaction: Interaction, channel_id: int) -> bool:
    if channel_id == interaction.channel_id:
        return True
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id)
    # Discord does not tell a bot who is in a private thread, so those deals open only there.
    if not channel or (isinstance(channel, discord.Thread) and channel.is_private()):
        return False
    return isinstance(interaction.user, discord.Member) and channel.permissions_for(interaction.user).view_channel

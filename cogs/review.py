"""`/dimnjak replay` and the Review button: a finished deal step by step, with every hand open."""

import asyncio
from dataclasses import dataclass
from typing import Literal, TypeAlias

import discord
from discord import Interaction, app_commands
from msgspec.structs import replace

from cogs.common.clicks import OpenReview
from cogs.common.feature import StoreCog, server_of, standings_of
from cogs.common.markup import Faces, literal
from cogs.common.result_label import result_label
from cogs.transport.commands import UNDER_DIMNJAK, describe_options, described
from cogs.transport.parts import (
    MAX_LENGTH,
    Accent,
    Part,
    Screen,
    Style,
    box,
    button,
    divider,
    download,
    length,
    menu,
    row,
    screen,
    text,
)
from data.language.names import player_name
from data.language.narration import narrate
from data.language.typed_cards import plain
from data.language.voice import Voice
from data.store.archive import GAME_ID, ArchivedDeal, Listing, find_deal, latest_deals
from engine.combinations import POINTS, kind_of
from engine.deal import Deal
from engine.record import write_record
from engine.refusal import Refused
from engine.review import Chance, LeftInPool, MissedSwap, review

Direction: TypeAlias = Literal["start", "back", "next", "chance", "end"]

POOL_WIDTH = 8
NAME_LIMIT = 14  # so that a hand and its owner share one line of a phone
SEARCHED_DEALS = 100


class TurnTo(OpenReview, frozen=True):
    verb: Direction  # which button, since two may lead to the same step
    position: int


class ChooseDeal(OpenReview, frozen=True):
    ID = "review:{}:{}:deal"
    chosen: int | Literal[""] = ""


@dataclass(eq=False)
class Replays(StoreCog):
    faces: Faces

    @app_commands.command(description=described("command.replay"), extras=UNDER_DIMNJAK)
    @describe_options("game")
    async def replay(self, interaction: Interaction, game: str | None = None) -> None:
        server_of(interaction)
        named = GAME_ID.fullmatch(game or "")
        if named and await find_deal(self.database, named[1], int(named[2]), server_of(interaction)):
            match_id, number = named[1], int(named[2])
        elif found := await self._search(interaction, game or ""):
            match_id, number = found[0][1].match_id, found[0][1].number
        else:
            raise Refused("no_such_deal" if game else "no_deals")
        await self.answers.tell(interaction, await self._screen(interaction, match_id, number))

    @replay.autocomplete("game")
    async def offer_deals(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await self._search(interaction, typed)
        choices = [(label, _game_id(deal.match_id, deal.number)) for label, deal in found]
        return await self.answers.suggest(interaction, choices)

    async def on_click(self, interaction: Interaction, click: OpenReview) -> None:
        number = (isinstance(click, ChooseDeal) and click.chosen) or click.number
        shown = await self._screen(interaction, click.match_id, number, click.position if type(click) is TurnTo else 0)
        await (self.answers.tell if type(click) is OpenReview else self.answers.update)(interaction, shown)

    async def _search(self, interaction: Interaction, typed: str) -> list[tuple[str, Listing]]:
        """This channel's latest deals of the typed player or day, the best matches first, with their labels."""
        guild_id = standings_of(interaction)
        say, zone = self.voice(interaction), self.servers.settings(guild_id).zone

        def label(deal: Listing) -> str:
            seats = sorted(zip(_listed_names(say, deal), deal.points, strict=True), key=lambda seat: -seat[1])
            return result_label(deal.finished_at, zone, seats)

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
        found = await find_deal(self.database, match_id, number, server_of(interaction))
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


def review_screen(say: Voice, faces: Faces, found: ArchivedDeal, position: int) -> Screen:
    page = _Page(say, found, position)
    shown = _drawn(page, faces)
    # A card's emoji takes 30 characters.
    return shown if length(shown.parts) + len(shown.without_files) < MAX_LENGTH else _drawn(page, Faces())


def _drawn(page: "_Page", faces: Faces) -> Screen:
    say, found, (heading, cards, happened) = page.say, page.found, page.blocks(faces)
    name = f"dimnjak-{_game_id(found.listing.match_id, found.listing.number)}.json"
    record = replace(found.record, players=tuple(name or say("word.erased") for name in found.record.players))
    return screen(
        box(
            text(*heading),
            text(*cards),
            divider(),
            text(*happened),
            accent=Accent.GOLD if page.step.missed else Accent.GREY,
        ),
        *page.controls(),
        download(name),
        files=((name, write_record(record)),),
        without_files=say("refused.file"),
    )


def _listed_names(say: Voice, listing: Listing) -> list[str]:
    return [player_name(say, name, computer=seat in listing.computers) for seat, name in enumerate(listing.names)]


def _game_id(match_id: str, number: int) -> str:
    return f"{match_id}-{number}"


class _Page:
    def __init__(self, say: Voice, found: ArchivedDeal, position: int) -> None:
        self.say, self.found = say, found
        self.names = [literal(name, NAME_LIMIT) for name in _listed_names(say, found.listing)]
        self.last = len(found.record.actions)
        self.position = max(0, min(position, self.last))
        self.chances: list[tuple[int, Chance]] = []
        for index, step in enumerate(review(found.record)):
            self.chances += [(index, chance) for chance in step.missed]
            if index == self.position:
                self.step = step

    def blocks(self, faces: Faces) -> tuple[list[str], list[str], list[str]]:
        say, deal, listing = self.say, self.step.deal, self.found.listing
        title = say("review.title_of" if len(self.found.numbers) > 1 else "review.title", number=listing.number)
        where = say("review.position", number=self.position, of=self.last)
        void = [f"-# {say('review.void')}"] if self.found.is_void else []
        happened = [narrate(say, event, self.names, faces) for event in self.step.events] or self._summary()
        return (
            [f"### {title}", f"-# {where} · `{_game_id(listing.match_id, listing.number)}`", *void],
            [*self._table(faces), *(self._seat(faces, seat) for seat in range(deal.seats))],
            [*happened, *(f"💡 {self._missed(faces, deal, chance)}" for chance in self.step.missed)],
        )

    def controls(self) -> list[Part | None]:
        say, at, listing = self.say, self.position, self.found.listing
        ahead = sorted({index for index, _ in self.chances if index > at})

        def go(key: Direction, target: int, style: Style = Style.PLAIN) -> Part:
            click = TurnTo(listing.match_id, listing.number, key, target).id
            return button(say(f"review.go.{key}"), click, style, enabled=target != at)

        deals = [(str(number), say("review.deal", number=number)) for number in self.found.numbers]
        chooser = ChooseDeal(listing.match_id, listing.number).id
        return [
            row(go("start", 0), go("back", max(0, at - 1)), go("next", min(self.last, at + 1), Style.PRIMARY)),
            row(go("chance", ahead[0] if ahead else at), go("end", self.last)),
            row(menu(chooser, deals, say("option.game"), str(listing.number))) if len(deals) > 1 else None,
        ]

    def _table(self, faces: Faces) -> list[str]:
        say, deal = self.say, self.step.deal
        if deal.centre:
            return [
                f"{faces(deal.centre)} {say('word.centre')}",
                "-# " + say("review.reserve", n=len(deal.reserve)),
            ]
        starts = range(0, len(deal.pool), POOL_WIDTH)
        return [f"**{say('word.grabac')}**", *(faces(deal.pool[start : start + POOL_WIDTH]) for start in starts)]

    def _seat(self, faces: Faces, seat: int) -> str:
        deal = self.step.deal
        acted = any(getattr(event, "seat", None) == seat for event in self.step.events[:1])
        name = f"**{self.names[seat]}**" if acted else self.names[seat]
        if deal.hands[seat]:
            return f"{faces(deal.hands[seat])} {name} ({deal.scores[seat]})"
        return f"{name} · {self.say('unit.points', n=deal.scores[seat])}"

    def _summary(self) -> list[str]:
        seats = [chance.seat for _, chance in self.chances if not isinstance(chance, LeftInPool)]
        counts = [f"{name} {seats.count(seat)}" for seat, name in enumerate(self.names) if seat in seats]
        if left := len(self.chances) - len(seats):
            counts.append(self.say("review.in_pool", n=left))
        return [
            self.say("review.dealt", name=self.names[self.found.record.dealer]),
            self.say("review.chances", counts=" · ".join(counts)) if counts else self.say("review.flawless"),
        ]

    def _missed(self, faces: Faces, deal: Deal, chance: Chance) -> str:
        kind = kind_of(chance.cards, deal.rules.ace)
        assert kind
        made = f"{faces(chance.cards)} {self.say(f'kind.{kind}')}, +{POINTS[kind]}"
        if isinstance(chance, LeftInPool):
            return self.say("review.missed.pool", made=made)
        name = self.names[chance.seat]
        if isinstance(chance, MissedSwap):
            return self.say(
                "review.missed.swap", name=name, give=faces((chance.give,)), take=faces((chance.take,)), made=made
            )
        return self.say("review.missed.sulundar", name=name, made=made)

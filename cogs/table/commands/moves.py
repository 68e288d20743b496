"""The moves as slash commands, with their autocomplete."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.table.clicks import MakeMove, Press, TableClick
from cogs.table.commands.finder import Finder
from cogs.transport.answers import Answers
from cogs.transport.commands import describe_options, described
from cogs.transport.installs import in_own_dm
from cogs.transport.parts import note
from data.language.names import card_name
from data.language.typed_cards import read_cards
from engine.cards import HAND_SIZE, Card, Cards, label, labels
from engine.live.table import LiveTable
from engine.options import Language
from engine.refusal import Refused
from engine.table.events import Moved, SaidReady
from engine.table.taps import Verb
from engine.view import View


@dataclass(eq=False)
class MoveCommands(commands.Cog):
    finder: Finder
    answers: Answers

    @app_commands.command(description=described("command.swap"))
    @describe_options("give", "take")
    async def swap(self, interaction: Interaction, give: str, take: str) -> None:
        await self._move(interaction, "swap", give, take)

    @app_commands.command(description=described("command.dalje"))
    async def dalje(self, interaction: Interaction) -> None:
        await self._move(interaction, "dalje")

    @app_commands.command(description=described("command.sulundar"))
    async def sulundar(self, interaction: Interaction) -> None:
        await self._move(interaction, "sulundar")

    @app_commands.command(description=described("command.odzacar"))
    @describe_options("card")
    async def odzacar(self, interaction: Interaction, card: str | None = None) -> None:
        if card is None:
            await self._move(interaction, "odzacar")
        else:
            await self._move(interaction, "odzacar", card)

    @app_commands.command(description=described("command.remont"))
    @describe_options("first", "second")
    async def remont(self, interaction: Interaction, first: str, second: str) -> None:
        await self._move(interaction, "remont", first, second)

    @app_commands.command(description=described("command.grabac"))
    @describe_options("cards")
    async def grabac(self, interaction: Interaction, cards: str | None = None) -> None:
        if cards is not None:
            await self._move(interaction, "grab", cards)
        else:
            await self._ready(interaction)

    @swap.autocomplete("give")
    @odzacar.autocomplete("card")
    async def offer_hand(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await self._offer(interaction, typed, lambda view: view.hand)

    @swap.autocomplete("take")
    @remont.autocomplete("first")
    @remont.autocomplete("second")
    async def offer_centre(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await self._offer(interaction, typed, lambda view: view.centre)

    async def _move(self, interaction: Interaction, verb: Verb, *typed: str) -> None:
        user_id, say = interaction.user.id, self.finder.voice(interaction)

        def click_for(live: LiveTable) -> TableClick:
            view = live.view(live.table.seat_of(user_id))
            return MakeMove(view.id, verb, view.stamp(verb), _read(verb, typed, say.language))

        if messages := await self.finder.find_or_ask(interaction, click_for):
            await messages.live.send(Moved(user_id, verb, _read(verb, typed, say.language)))
            await messages.answer_with_panel(interaction, new=True, notice="")

    async def _ready(self, interaction: Interaction) -> None:
        if messages := await self.finder.find_or_ask(interaction, lambda live: Press(live.table.id, "ready", "panel")):
            await messages.live.send(SaidReady(interaction.user.id))
            if messages.context.venue.solo or in_own_dm(interaction):  # There is no board to watch.
                await messages.answer_with_panel(interaction, new=True)
            else:
                await self.answers.tell(interaction, note(self.finder.voice(interaction)("done.ready")))

    async def _offer(
        self, interaction: Interaction, typed: str, place: Callable[[View], Cards]
    ) -> list[app_commands.Choice[str]]:
        """The cards that fit what has been typed so far, or all of them if none does."""
        cards: list[Card] = []
        say = self.finder.voice(interaction)
        for messages in self.finder.candidates(interaction):
            view = messages.live.view(messages.live.table.seat_of(interaction.user.id))
            if view.deal and view.stage == "play":
                there = place(view.deal)
                fitting = tuple(card for card in there if label(card).startswith(typed.strip().upper()))
                with suppress(Refused):
                    fitting = tuple(card for card in there if card in read_cards(typed, say.language)) or fitting
                cards += fitting or there
        names = {label(card): card_name(say, card) if say.cards_as_words else label(card) for card in cards}
        return await self.answers.suggest(interaction, [(name, value) for value, name in names.items()])


def _read(verb: Verb, typed: Sequence[str], language: Language) -> Cards:
    groups = [read_cards(piece, language) for piece in typed]
    for cards in groups:
        if verb == "grab" and len(cards) != HAND_SIZE:
            raise Refused("need_four")
        if verb != "grab" and len(cards) != 1:
            raise Refused("one_card", typed=labels(cards) or "–")
    return tuple(card for cards in groups for card in cards)

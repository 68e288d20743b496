"""The moves as slash commands, with their autocomplete."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from discord import app_commands
from discord.ext import commands

from cogs import answers
from cogs.answers import Interaction
from cogs.commands import describe_options, described
from cogs.screens.parts import button, note, rows, screen, text
from cogs.tables import playing
from cogs.tables.finding import candidates, find
from cogs.tables.live import LiveTable
from data.language.typed_cards import read_cards
from engine.cards import HAND_SIZE, Cards, label, labels
from engine.options import Language
from engine.refusal import Refused
from engine.table.taps import Verb, stamp
from engine.view import View


class MoveCommands(commands.Cog):
    @app_commands.command(description=described("command.swap"))
    @describe_options("give", "take")
    async def swap(self, interaction: Interaction, give: str, take: str) -> None:
        await _move(interaction, "swap", give, take)

    @app_commands.command(description=described("command.dalje"))
    async def dalje(self, interaction: Interaction) -> None:
        await _move(interaction, "dalje")

    @app_commands.command(description=described("command.sulundar"))
    async def sulundar(self, interaction: Interaction) -> None:
        await _move(interaction, "sulundar")

    @app_commands.command(description=described("command.odzacar"))
    @describe_options("card")
    async def odzacar(self, interaction: Interaction, card: str | None = None) -> None:
        await _move(interaction, "odzacar", *([] if card is None else [card]))

    @app_commands.command(description=described("command.remont"))
    @describe_options("first", "second")
    async def remont(self, interaction: Interaction, first: str, second: str) -> None:
        await _move(interaction, "remont", first, second)

    @app_commands.command(description=described("command.grabac"))
    @describe_options("cards")
    async def grabac(self, interaction: Interaction, cards: str | None = None) -> None:
        if cards is not None:
            await _move(interaction, "grab", cards)
        else:
            await playing.say_ready(find(interaction), interaction.user.id)
            await answers.tell(interaction, note(interaction.client.voice(interaction)("done.ready")))

    @swap.autocomplete("give")
    @odzacar.autocomplete("card")
    async def offer_hand(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await _offer(interaction, typed, lambda view: view.hand)

    @swap.autocomplete("take")
    @remont.autocomplete("first")
    @remont.autocomplete("second")
    async def offer_centre(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await _offer(interaction, typed, lambda view: view.centre)


async def ask_which_table(interaction: Interaction, offers: Sequence[tuple[LiveTable, Sequence[str]]]) -> None:
    """Each offer is a table, and the click on its panel that the command stands for."""
    say = interaction.client.voice(interaction)
    lines, buttons = [say("ask.which_table")], []
    for number, (live, click) in enumerate(offers, 1):
        lines.append(f"{number}. <#{live.table.channel_id}>")
        buttons.append(button(say("ask.table", number=number), live.scene().click(*click)))
    await answers.tell(interaction, screen(text(*lines), *rows(buttons, 3)))


async def _move(interaction: Interaction, verb: Verb, *typed: str) -> None:
    user_id, tables = interaction.user.id, candidates(interaction)
    if len(tables) > 1:
        offers = []
        for live in tables:
            view = live.view(live.table.seat_of(user_id))
            offers.append((live, (verb, stamp(view, verb), *_read(verb, typed, view.language))))
        return await ask_which_table(interaction, offers)
    live = find(interaction, tables)
    await playing.make_move(live, user_id, verb, _read(verb, typed, live.table.language))
    live.drafts.notify(live.view(live.table.seat_of(user_id)), "")
    return await live.display.answer_with_panel(interaction, new=True)


def _read(verb: Verb, typed: Sequence[str], language: Language) -> Cards:
    groups = [read_cards(piece, language) for piece in typed]
    for cards in groups:
        if verb == "grab" and len(cards) != HAND_SIZE:
            raise Refused("need_four")
        if verb != "grab" and len(cards) != 1:
            raise Refused("one_card", typed=labels(cards) or "–")
    return tuple(card for cards in groups for card in cards)


async def _offer(
    interaction: Interaction, typed: str, place: Callable[[View], Cards]
) -> list[app_commands.Choice[str]]:
    """The cards that fit what has been typed so far, or all of them if none does."""
    cards: list[str] = []
    for live in candidates(interaction):
        view = live.view(live.table.seat_of(interaction.user.id))
        if view.deal and view.stage == "play":
            there = place(view.deal)
            fitting = tuple(card for card in there if label(card).startswith(typed.strip().upper()))
            with suppress(Refused):
                fitting = tuple(card for card in there if card in read_cards(typed, view.language)) or fitting
            cards += map(label, fitting or there)
    await answers.suggest(interaction, [(card, card) for card in dict.fromkeys(cards)])
    return []

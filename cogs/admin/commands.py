"""`/dimnjak-admin`. A command only asks whether the admin is sure, and the button under its question acts."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from msgspec.structs import replace

from cogs.admin import match_search, screens
from cogs.admin.clicks import AdminClick, Bar, ChooseUndo, Reset, ShowLog, Undo, Void
from cogs.common.places import server_of
from cogs.common.store_cog import StoreCog
from cogs.transport.budget import Urgency
from cogs.transport.commands import described
from cogs.transport.errors import FAILURES
from cogs.transport.installs import has_bot, is_installed_here
from cogs.transport.parts import MAX_CHOICES, Screen, note
from cogs.transport.rest import Rest, message
from data.store.core.people import People
from data.store.league.bars import bar_on
from data.store.league.matches import FinishedMatch, Person, match_to_void, matches_in_channel
from data.store.league.moderation import Author, Moderation, player_to_reset, require_unbarred
from data.store.league.moderation_log import Action, action_in_force, log_page
from data.store.league.tournament_history import is_tournament_table
from engine.live.tables import Tables
from engine.refusal import Refused


@dataclass(eq=False)
class Admin(StoreCog):
    moderation: Moderation
    tables: Tables
    people: People
    rest: Rest

    group = app_commands.Group(
        name="dimnjak-admin",
        description=described("command.admin"),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        default_permissions=discord.Permissions(manage_guild=True),
    )

    @group.command(description=described("command.admin_void"))
    @app_commands.describe(match=described("option.match_to_void"))
    async def void(self, interaction: Interaction, match: str | None = None) -> None:
        guild_id, channel_id = _administered_server(interaction), interaction.channel_id or 0
        if match:
            found = await self._search(interaction, match, void=False)
        else:
            here = await self.database.query(lambda db: matches_in_channel(db, guild_id, channel_id, MAX_CHOICES))
            found = self._ended(here)
        if not found:
            raise Refused("no_such_match" if match else "no_match_here")
        chosen = await self.database.query(lambda db: match_to_void(db, guild_id, found[0].match_id))
        question = screens.void_question(self.voice(interaction), chosen, await self._is_in_tournament(chosen))
        await self.answers.tell(interaction, question)

    @group.command(description=described("command.admin_restore"))
    @app_commands.describe(match=described("option.match_to_restore"))
    async def restore(self, interaction: Interaction, match: str | None = None) -> None:
        found = await self._search(interaction, match or "", void=True)
        if not found or not found[0].voided_by:
            raise Refused("no_void_match")
        await self.answers.tell(interaction, await self._undo_question(interaction, found[0].voided_by))

    @void.autocomplete("match")
    @restore.autocomplete("match")
    async def offer_matches(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        try:
            found = await self._search(interaction, typed, void=interaction.command is self.restore)
        except Refused:
            found = []
        say, zone = self.voice(interaction), self.servers.settings(interaction.guild_id).zone
        choices = [(match_search.label(say, zone, match), match.match_id) for match in found]
        return await self.answers.suggest(interaction, choices)

    @group.command(description=described("command.admin_bar"))
    @app_commands.describe(player=described("option.player_to_bar"))
    async def bar(self, interaction: Interaction, player: discord.User) -> None:
        guild_id = _administered_server(interaction)
        if player.bot:
            raise Refused("bar_a_person")
        await self.database.query(lambda db: require_unbarred(db, guild_id, player.id))
        question = screens.bar_question(self.voice(interaction), player.id, player.display_name)
        await self.answers.tell(interaction, question)

    @group.command(description=described("command.admin_unbar"))
    @app_commands.describe(player=described("option.player_to_unbar"))
    async def unbar(self, interaction: Interaction, player: discord.User) -> None:
        guild_id = _administered_server(interaction)
        number = await self.database.query(lambda db: bar_on(db, guild_id, player.id))
        if number is None:
            raise Refused("not_barred")
        await self.answers.tell(interaction, await self._undo_question(interaction, number, _person(player)))

    @group.command(description=described("command.admin_reset"))
    @app_commands.describe(player=described("option.player_to_reset"))
    async def reset(self, interaction: Interaction, player: discord.User | None = None) -> None:
        guild_id = _administered_server(interaction)
        person = _person(player) if player else None
        await self.database.query(lambda db: player_to_reset(db, guild_id, player.id if player else None))
        question = screens.reset_question(self.voice(interaction), person, interaction.user.id)
        await self.answers.tell(interaction, question)

    @group.command(description=described("command.admin_log"))
    async def log(self, interaction: Interaction) -> None:
        await self.answers.tell(interaction, await self._log(interaction, 0))

    async def on_click(self, interaction: Interaction, click: AdminClick) -> None:
        user, moderation = interaction.user, self.moderation
        by = Author(_administered_server(interaction), user.id, user.display_name, self.clock.now())
        match click:
            case Void(match_id):
                await self._carry_out(interaction, moderation.void(by, match_id))
            case Bar(user_id):
                await self._carry_out(interaction, moderation.bar(by, user_id, click.name))
            case Reset(user_id):
                await self._carry_out(interaction, moderation.reset(by, user_id or None))
            case Undo("do", number):
                await self._carry_out(interaction, moderation.undo(by, number))
            case Undo(_, number) | ChooseUndo(int(number)):
                await self.answers.update(interaction, await self._undo_question(interaction, number))
            case ShowLog(page):
                await self.answers.update(interaction, await self._log(interaction, page))
            case _:
                await self.answers.update(interaction, note(self.voice(interaction)("admin.cancelled")))

    async def _carry_out(self, interaction: Interaction, committing: Awaitable[Action]) -> None:
        """Reports an action when it is committed, and again when the standings have caught up with it."""
        action = await committing
        say = self.voice(interaction)
        recomputing = action.kind != "bar"
        await self.answers.update(interaction, screens.outcome(say, action, recomputing=recomputing))
        if action.match:
            await self._tell_players(interaction, action, action.match)
        elif announcement := screens.announcement(self.public_voice(interaction), action):
            await self.answers.tell(interaction, announcement, public=True)
        if recomputing:
            await self.moderation.recomputations.finished(server_of(interaction))
            await self.answers.update(interaction, screens.outcome(say, action))

    async def _tell_players(self, interaction: Interaction, action: Action, match: FinishedMatch) -> None:
        """Tells them in the channel where they played, and failing that in the admin's."""
        pings = [each.user_id for each in match.people if each.user_id and self.people[each.user_id].pings]
        notice = screens.void_notice(self.public_voice(interaction), action, pings, await self._is_in_tournament(match))
        if match.channel_id and match.channel_id != interaction.channel_id and has_bot(interaction):
            with suppress(*FAILURES):
                await self.rest.post(match.channel_id, message(notice), urgency=Urgency.NORMAL)
                return
        await self.answers.tell(interaction, notice, public=True)

    async def _search(self, interaction: Interaction, typed: str, *, void: bool) -> list[FinishedMatch]:
        guild_id = _administered_server(interaction)
        say, zone = self.voice(interaction), self.servers.settings(guild_id).zone
        wanted = match_search.read_wanted(typed, self.clock.now(), zone)
        found = await self.database.query(lambda db: match_search.search(db, say, zone, guild_id, wanted, void=void))
        return self._ended(found)

    def _ended(self, matches: list[FinishedMatch]) -> list[FinishedMatch]:
        """By its stored deals alone, a running match cannot be told from a stopped one."""
        running = {live.table.match_id for live in self.tables.by_id.values() if live.table.is_running}
        return [match for match in matches if match.match_id not in running]

    async def _is_in_tournament(self, match: FinishedMatch) -> bool:
        return await self.database.query(lambda db: is_tournament_table(db, match.guild_id, match.table_id))

    async def _undo_question(self, interaction: Interaction, number: int, named: Person | None = None) -> Screen:
        """`named` is whom the admin asked about, since the log has no name for someone who was erased."""
        guild_id = _administered_server(interaction)
        action = await self.database.query(lambda db: action_in_force(db, guild_id, number))
        action = replace(action, player=named or action.player)
        return screens.undo_question(self.voice(interaction), action, interaction.user.id)

    async def _log(self, interaction: Interaction, number: int) -> Screen:
        guild_id = _administered_server(interaction)
        page = await self.database.query(lambda db: log_page(db, guild_id, number))
        return screens.log_screen(self.voice(interaction), page)


def _administered_server(interaction: Interaction) -> int:
    """Discord's own check is not enough: a server can offer a command to anyone, and a button outlasts a role."""
    guild_id = server_of(interaction)
    if not is_installed_here(interaction):
        raise Refused("admin_needs_install")
    if not interaction.permissions.manage_guild:
        raise Refused("admins_only")
    return guild_id


def _person(user: discord.User) -> Person:
    return Person(None, user.id, user.display_name)

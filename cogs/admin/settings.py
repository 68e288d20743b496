"""`/dimnjak-settings`: a server's language, time zone, table defaults and seasons."""

from dataclasses import dataclass
from typing import Literal

from discord import Interaction, app_commands

from cogs.admin.time_zones import read_zone, zones_like
from cogs.common.languages import LANGUAGE_CHOICES
from cogs.common.managing import SettingsClick, managed_server, zone_line
from cogs.common.markup import shown_name
from cogs.common.places import server_of
from cogs.common.store_cog import StoreCog
from cogs.common.table_options import chosen_options, options_in_words, with_table_options
from cogs.daily.clicks import MorningClick
from cogs.league.clicks import LeagueClick
from cogs.league.upkeep import Upkeep
from cogs.transport.commands import describe_options, described
from cogs.transport.parts import Accent, Screen, Style, box, button, menu, row, screen, text
from data.language.voice import Voice, language_names, languages
from data.store.league.champions import Medallist
from data.store.league.seasons import close_season, current_season, podium_now
from engine.rating import MATCHES_TO_RANK


class ChooseLanguage(SettingsClick, frozen=True):
    ID = "settings:language"
    language: str = ""


class CloseSeason(SettingsClick, frozen=True):
    verb: Literal["ask", "close"]
    number: int


@dataclass(eq=False)
class Settings(StoreCog):
    upkeep: Upkeep

    @app_commands.command(name="dimnjak-settings", description=described("command.settings"))
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.default_permissions(manage_guild=True)
    @describe_options("language", "time_zone")
    @app_commands.choices(language=LANGUAGE_CHOICES)
    @with_table_options
    async def settings(
        self,
        interaction: Interaction,
        /,
        language: str | None = None,
        time_zone: str | None = None,
        **typed: str | None,
    ) -> None:
        servers, guild_id = self.servers, managed_server(interaction)
        zone = await read_zone(time_zone, self.clock.now()) if time_zone else None
        usual = servers.settings(guild_id).options
        options = chosen_options(usual, typed)
        given = {"language": language, "time_zone": zone, "options": None if options == usual else options}
        if changes := {name: value for name, value in given.items() if value}:
            await servers.change(guild_id, **changes)
        await self.answers.tell(interaction, await self._overview(interaction, "settings.saved" if changes else None))

    @settings.autocomplete("time_zone")
    async def offer_zones(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        zones = await zones_like(typed or "Europe", self.clock.now())
        return await self.answers.suggest(interaction, [(zone, zone) for zone in zones])

    async def on_click(self, interaction: Interaction, click: SettingsClick) -> None:
        guild_id = managed_server(interaction)
        match click:
            case ChooseLanguage(language) if language in languages():
                await self.servers.change(guild_id, language=language)
                shown = await self._overview(interaction, "settings.saved")
            case CloseSeason("ask", number):
                podium = await self.database.query(lambda db: podium_now(db, guild_id))
                shown = _confirmation(self.managers_voice(interaction), number, podium)
            case CloseSeason("close", number):
                was_open = await close_season(self.database, guild_id, number, self.clock.now())
                await self.answers.update(interaction, await self._overview(interaction, "settings.closed"))
                if was_open:
                    await self.upkeep.announce_close(interaction, number)
                return
            case _:
                shown = await self._overview(interaction)
        await self.answers.update(interaction, shown)

    async def _overview(self, interaction: Interaction, news: str | None = None) -> Screen:
        """Draws the first page. `news` is the key of a text that says what has just been done."""
        guild_id = server_of(interaction)
        say = self.managers_voice(interaction)
        settings = self.servers.settings(guild_id)
        season = await current_season(self.database, guild_id)
        return screen(
            box(
                text(f"### {say('settings.title')}", f"✅ {say(news)}" if news else None),
                text(zone_line(say, settings.zone, self.clock.now()), f"-# {say('settings.zone_hint')}"),
                text(
                    say("settings.tables", options=options_in_words(say, settings.options)),
                    f"-# {say('settings.tables_hint')}",
                ),
                text(say("settings.season", number=season), f"-# {say('settings.league_hint')}"),
                accent=Accent.GREY,
            ),
            row(
                menu(
                    ChooseLanguage().id,
                    language_names().items(),
                    say("option.language"),
                    self.servers.language(guild_id),
                )
            ),
            row(
                button(say("settings.ask", number=season), CloseSeason("ask", season).id),
                button(say("settings.league"), LeagueClick().id),
            ),
            row(button(say("settings.morning"), MorningClick().id)),
        )


def _confirmation(say: Voice, season: int, podium: list[Medallist]) -> Screen:
    champions = ", ".join(f"**{shown_name(say, each.name)}**" for each in podium if each.rank == 1)
    return screen(
        box(
            text(
                f"### {say('settings.sure', number=season)}",
                say("settings.champion", names=champions)
                if champions
                else say("season.no_champion", n=MATCHES_TO_RANK),
                say("settings.consequences", number=season, next=season + 1),
            )
        ),
        row(
            button(say("privacy.cancel"), SettingsClick().id),
            button(say("settings.close", number=season), CloseSeason("close", season).id, Style.DANGER),
        ),
    )

"""An admin's set-up, by taps alone: the server's language, its time zone and a weekly night."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from discord import Interaction

from cogs.common.days import clock_in, day_at, moment_of
from cogs.common.managing import SettingsClick, managed_server, zone_line
from cogs.common.store_cog import StoreCog
from cogs.common.zones import ZONES
from cogs.home import clicks
from cogs.home.nights import Nights
from cogs.home.screens import back_button
from cogs.home.visit import Visit
from cogs.table.threads import require_threads
from cogs.transport.parts import Accent, Screen, Style, box, button, menu, row, screen, text, timestamp
from data.language.narration import explain
from data.language.voice import Voice, language_names, languages
from data.store.core.venues import read_venue
from engine.puzzle.days import WEEK, weekday
from engine.refusal import Refused

USUAL_WEEKDAY, USUAL_HOUR = 4, 20  # Friday evening


@dataclass(eq=False)
class SetUp(StoreCog):
    nights: Nights
    open_weekly: Callable[[Interaction, float], Awaitable[None]]

    async def on_click(self, interaction: Interaction, click: clicks.SetUpClick) -> None:
        guild_id = managed_server(interaction)
        match click:
            case clicks.SetServerLanguage(language) if language in languages():
                await self.servers.change(guild_id, language=language)
                shown = self._first_page(interaction, guild_id)
            case clicks.SetZone(region, zone) if zone in ZONES.get(region, ()):
                await self.servers.change(guild_id, time_zone=zone)
                shown = self._first_page(interaction, guild_id)
            case clicks.ShowZones():
                shown = self._zones(self.managers_voice(interaction), guild_id)
            case clicks.PlanNight():
                shown = self._night(interaction, guild_id, USUAL_WEEKDAY, USUAL_HOUR)
            case clicks.ChooseDay(int(hour), int(day)) | clicks.ChooseHour(int(day), int(hour)):
                shown = self._night(interaction, guild_id, day, hour)
            case clicks.PostNight(day, hour):
                await self.open_weekly(interaction, self._first_night(guild_id, day, hour))
                return
            case _:
                shown = self._first_page(interaction, guild_id)
        await self.answers.update(interaction, shown)

    def _first_night(self, guild_id: int, day: int, hour: int) -> float:
        zone, now = self.servers.settings(guild_id).zone, self.clock.now()
        today = day_at(now, zone)
        nearest = today + (day - weekday(today)) % WEEK
        starts_at = moment_of(nearest, zone, hour)
        return starts_at if starts_at > now else moment_of(nearest + WEEK, zone, hour)

    def _zone_line(self, say: Voice, guild_id: int) -> str:
        return zone_line(say, self.servers.settings(guild_id).zone, self.clock.now())

    def _first_page(self, interaction: Interaction, guild_id: int) -> Screen:
        say, language = self.managers_voice(interaction), self.servers.language(guild_id)
        night = self.nights.weekly_for(Visit.of(interaction, say))
        weekly = f"<#{read_venue(night.venue).channel_id}>" if night else None
        return screen(
            box(
                text(f"### {say('button.set_up')}", say("set_up.language")),
                row(menu(clicks.SetServerLanguage().id, language_names().items(), say("option.language"), language)),
                text(self._zone_line(say, guild_id)),
                row(button(say("set_up.change_zone"), clicks.ShowZones().id)),
                text(say("set_up.night_in", channel=weekly) if weekly else say("set_up.night")),
                row(None if weekly else button(say("set_up.plan_night"), clicks.PlanNight().id, Style.PRIMARY)),
                accent=Accent.GREY,
            ),
            row(back_button(say), button(say("set_up.more"), SettingsClick().id)),
        )

    def _zones(self, say: Voice, guild_id: int) -> Screen:
        def choice(zone: str) -> tuple[str, str]:
            city = zone.split("/")[-1].replace("_", " ")
            return zone, f"{city} · {clock_in(ZoneInfo(zone), self.clock.now())}"

        menus = [
            row(menu(clicks.SetZone(region).id, map(choice, zones), say(f"set_up.region.{region}")))
            for region, zones in ZONES.items()
        ]
        words = text(self._zone_line(say, guild_id), say("set_up.choose_zone"))
        return screen(
            box(words, *menus, accent=Accent.GREY), row(button(say("privacy.cancel"), clicks.SetUpClick().id))
        )

    def _obstacle_to_night(self, interaction: Interaction, say: Voice) -> Refused | None:
        try:
            require_threads(interaction)
        except Refused as refusal:
            return refusal
        return Refused("tournament_exists") if self.nights.is_channel_taken(Visit.of(interaction, say)) else None

    def _night(self, interaction: Interaction, guild_id: int, day: int, hour: int) -> Screen:
        say = self.managers_voice(interaction)
        obstacle = self._obstacle_to_night(interaction, say)
        days = [(str(number), name) for number, name in enumerate(say("daily.weekdays").split())]
        hours = [(str(number), f"{number:02}:00") for number in range(24)]
        first = timestamp(self._first_night(guild_id, day, hour), "F")
        return screen(
            box(
                text(f"### {say('set_up.plan_night')}", self._zone_line(say, guild_id)),
                row(menu(clicks.ChooseDay(hour).id, days, say("daily.choose_day"), str(day))),
                row(menu(clicks.ChooseHour(day).id, hours, say("set_up.choose_hour"), str(hour))),
                text(f"⚠️ {explain(say, obstacle)}" if obstacle else say("set_up.first_night", when=first)),
                accent=Accent.GREY,
            ),
            row(
                button(say("privacy.cancel"), clicks.SetUpClick().id),
                button(say("set_up.post"), clicks.PostNight(day, hour).id, Style.GO, enabled=not obstacle),
            ),
        )

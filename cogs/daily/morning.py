"""The morning post, which opens today's puzzle and lists yesterday's solvers, and its page of the settings."""

import logging
from dataclasses import dataclass
from typing import Literal

from discord import Interaction, Thread

from cogs.common.daily_link import MorningClick, day_at, moment_of
from cogs.common.managing import SettingsClick, managed_server
from cogs.common.places import FindGuild, joined_guild
from cogs.common.roster import Roster
from cogs.common.scheduler import Scheduler
from cogs.common.store_cog import StoreCog
from cogs.daily.daily_list import morning_id, morning_screen
from cogs.league.access import TO_POST, missing_permissions
from cogs.league.announcing import post_once
from cogs.league.league_settings import access_lines
from cogs.league.upkeep import LOOK_EVERY, PAUSE, RETRY_SECONDS
from cogs.transport.errors import FAILURES, describe, is_passing
from cogs.transport.parts import Accent, Screen, Style, box, button, row, screen, text
from cogs.transport.rest import SILENT, message
from cogs.transport.transport import Transport
from data.language.voice import Voice
from data.store.puzzle import morning_posts
from data.store.puzzle.puzzle_lists import DayList, day_list
from engine.refusal import Refused

log = logging.getLogger(__name__)

MORNING_HOUR = 8
ACCESS_SECONDS = 600  # between looks at a channel that is closed to the bot, which cost no request


class SetMorning(MorningClick, frozen=True):
    ID = "morning:set"
    verb: Literal["here", "off"]


@dataclass(eq=False)
class MorningPosts(StoreCog):
    """Each run starts from the database, so one that is missed or repeated does no harm."""

    transport: Transport
    find_guild: FindGuild
    roster: Roster

    def __post_init__(self) -> None:
        super().__post_init__()
        self._runs = Scheduler("a morning post", self._run, self.transport.clock, self.transport.background, PAUSE)

    async def cog_load(self) -> None:
        for guild_id in await morning_posts.servers_with_morning_posts(self.database):
            self._runs.plan(guild_id, RETRY_SECONDS)  # by when the gateway has told of the server

    async def cog_unload(self) -> None:
        self._runs.close()

    async def on_click(self, interaction: Interaction, click: MorningClick) -> None:
        guild_id = managed_server(interaction)
        if isinstance(click, SetMorning):
            channel_id = self._fit_channel(interaction, guild_id) if click.verb == "here" else None
            await morning_posts.set_morning_channel(self.database, guild_id, channel_id, self.clock.now())
            self._runs.plan(guild_id, PAUSE)
        await self.answers.update(interaction, await self._overview(interaction, guild_id))

    def _fit_channel(self, interaction: Interaction, guild_id: int) -> int:
        if (guild := joined_guild(self.find_guild, guild_id)) is None:
            raise Refused("needs_the_bot")
        if isinstance(interaction.channel, Thread):
            raise Refused("not_in_a_thread")
        if missing := missing_permissions(guild, interaction.channel_id or 0, TO_POST):
            raise Refused("missing_permissions", names=", ".join(missing))
        return interaction.channel_id or 0

    async def _overview(self, interaction: Interaction, guild_id: int) -> Screen:
        say, guild = self.voice(interaction), joined_guild(self.find_guild, guild_id)
        channel_id, _ = await morning_posts.morning_post_of(self.database, guild_id)
        explained = say("morning.explained", hour=MORNING_HOUR, zone=self.servers.settings(guild_id).time_zone)
        state = say("morning.on", channel=f"<#{channel_id}>") if channel_id else say("morning.off")
        warnings = access_lines(say, guild, channel_id, TO_POST) if guild and channel_id else []
        is_here = channel_id == interaction.channel_id
        return screen(
            box(text(f"### {say('morning.title')}", explained), text(f"**{state}**", *warnings), accent=Accent.GREY),
            row(
                button(say("morning.post_here"), SetMorning("here").id, Style.PRIMARY, enabled=not is_here),
                button(say("morning.stop"), SetMorning("off").id, enabled=bool(channel_id)),
            ),
            row(button(say("league.back"), SettingsClick().id)),
        )

    async def _run(self, guild_id: int) -> None:
        zone, now = self.servers.settings(guild_id).zone, self.clock.now()
        today = day_at(now, zone)
        is_morning_past = now >= moment_of(today, zone, MORNING_HOUR)
        until_next = moment_of(today + is_morning_past, zone, MORNING_HOUR) - now
        self._runs.plan(guild_id, min(LOOK_EVERY, until_next + 1))
        channel_id, posted_day = await morning_posts.morning_post_of(self.database, guild_id)
        if channel_id is None:
            self._runs.cancel(guild_id)
        elif today > posted_day and (is_morning_past or until_next <= LOOK_EVERY):
            yesterday = await day_list(self.database, guild_id, today - 1)
            if is_morning_past:
                await self._post(guild_id, channel_id, yesterday)
            else:  # in time to leave out whoever has left
                self.roster.check_shown(guild_id, yesterday.rows)

    async def _post(self, guild_id: int, channel_id: int, yesterday: DayList) -> None:
        guild = joined_guild(self.find_guild, guild_id)
        if guild is None or missing_permissions(guild, channel_id, TO_POST) != []:
            self._runs.plan(guild_id, ACCESS_SECONDS)
            return
        body = message(morning_screen(Voice(self.servers.language(guild_id)), yesterday), SILENT)
        try:
            await post_once(self.transport, guild, channel_id, body, morning_id(yesterday))
        except FAILURES as error:
            log.warning("Cannot make the morning post in server %d yet: %s", guild_id, describe(error))
            if is_passing(error):
                self._runs.plan(guild_id, RETRY_SECONDS)
        else:
            await morning_posts.note_morning_posted(self.database, guild_id, yesterday.day + 1)

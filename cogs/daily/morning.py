"""The morning post, which opens today's puzzle and lists yesterday's solvers, and its page of the settings."""

import logging
from dataclasses import dataclass

from discord import Interaction

from cogs.common.days import day_at, moment_of
from cogs.common.managing import SettingsClick, lasting_channel, managed_server, require_bot
from cogs.common.permissions import TO_POST, access_warning, has_permissions, require_permissions
from cogs.common.places import FindGuild, joined_guild
from cogs.common.posting import post_once
from cogs.common.roster import Roster
from cogs.common.scheduler import LOOK_EVERY, RETRY_SECONDS, SERVER_PAUSE, Scheduler
from cogs.common.store_cog import StoreCog
from cogs.daily.clicks import MorningClick, SetMorning
from cogs.daily.daily_list import morning_id, morning_screen
from cogs.transport.errors import FAILURES, describe, is_passing
from cogs.transport.parts import Accent, Screen, Style, box, button, row, screen, text
from cogs.transport.rest import SILENT, message
from cogs.transport.transport import Transport
from data.language.voice import Voice
from data.store.puzzle import morning_posts
from data.store.puzzle.puzzle_lists import DayList, day_list

log = logging.getLogger(__name__)

MORNING_HOUR = 8
ACCESS_SECONDS = 600  # between looks at a channel that is closed to the bot, which cost no request


@dataclass(eq=False)
class MorningPosts(StoreCog):
    """Each run starts from the database, so one that is missed or repeated does no harm."""

    transport: Transport
    find_guild: FindGuild
    roster: Roster

    def __post_init__(self) -> None:
        super().__post_init__()
        self._runs = Scheduler(
            "a morning post", self._run, self.transport.clock, self.transport.background, SERVER_PAUSE
        )

    async def cog_load(self) -> None:
        for guild_id in await morning_posts.servers_with_morning_posts(self.database):
            self._runs.plan(guild_id, RETRY_SECONDS)  # by then the gateway has told of the server

    async def cog_unload(self) -> None:
        self._runs.close()

    async def on_click(self, interaction: Interaction, click: MorningClick) -> None:
        guild_id = managed_server(interaction)
        if isinstance(click, SetMorning):
            channel_id = self._fit_channel(interaction, guild_id) if click.verb == "here" else None
            await morning_posts.set_morning_channel(self.database, guild_id, channel_id, self.clock.now())
            self._runs.plan(guild_id, SERVER_PAUSE)
        await self.answers.update(interaction, await self._overview(interaction, guild_id))

    def _fit_channel(self, interaction: Interaction, guild_id: int) -> int:
        """Returns this channel's id, and refuses if the post could not go there."""
        guild = require_bot(joined_guild(self.find_guild, guild_id))
        channel_id = lasting_channel(interaction)
        require_permissions(guild, channel_id, TO_POST)
        return channel_id

    async def _overview(self, interaction: Interaction, guild_id: int) -> Screen:
        say, guild = self.voice(interaction), joined_guild(self.find_guild, guild_id)
        channel_id, _ = await morning_posts.morning_post_of(self.database, guild_id)
        explained = say("morning.explained", hour=MORNING_HOUR, zone=self.servers.settings(guild_id).time_zone)
        state = say("morning.on", channel=f"<#{channel_id}>") if channel_id else say("morning.off")
        warning = access_warning(say, guild, channel_id, TO_POST) if guild and channel_id else None
        is_here = channel_id == interaction.channel_id
        return screen(
            box(text(f"### {say('morning.title')}", explained), text(f"**{state}**", warning), accent=Accent.GREY),
            row(
                button(say("morning.post_here"), SetMorning("here").id, Style.PRIMARY, enabled=not is_here),
                button(say("morning.stop"), SetMorning("off").id, enabled=bool(channel_id)),
            ),
            row(button(say("league.back"), SettingsClick().id)),
        )

    async def _run(self, guild_id: int) -> None:
        """Makes today's post if it is due, and plans the next look."""
        zone, now = self.servers.settings(guild_id).zone, self.clock.now()
        today = day_at(now, zone)
        is_morning_past = now >= moment_of(today, zone, MORNING_HOUR)
        next_day = today + 1 if is_morning_past else today
        until_next = moment_of(next_day, zone, MORNING_HOUR) - now
        self._runs.plan(guild_id, min(LOOK_EVERY, until_next + 1))
        channel_id, posted_day = await morning_posts.morning_post_of(self.database, guild_id)
        if channel_id is None:
            self._runs.cancel(guild_id)
        elif today > posted_day and (is_morning_past or until_next <= LOOK_EVERY):
            yesterday = await day_list(self.database, guild_id, today - 1)
            if is_morning_past:
                await self._post(guild_id, channel_id, yesterday)
            else:  # the post is due soon, so find out now who has left the server
                self.roster.check_shown(guild_id, yesterday.rows)

    async def _post(self, guild_id: int, channel_id: int, yesterday: DayList) -> None:
        guild = joined_guild(self.find_guild, guild_id)
        if guild is None or not has_permissions(guild, channel_id, TO_POST):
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

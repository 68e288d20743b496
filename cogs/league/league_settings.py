"""The league's page of `/dimnjak-settings`: live leaderboards, monthly seasons and the champion's role."""

import logging
from dataclasses import dataclass
from typing import get_args

from discord import Guild, Interaction, Member, Thread
from msgspec.structs import replace

from cogs.common.managing import SettingsClick, lasting_channel, managed_server, require_bot
from cogs.common.permissions import TO_EDIT, TO_POST, access_warning, require_permissions
from cogs.common.store_cog import StoreCog
from cogs.league.clicks import ChooseRole, DraftLive, LeagueClick, MakeRole, SetLeague
from cogs.league.live import LiveLeaderboard
from cogs.league.role_faults import RoleFault, choice_fault, giving_fault, making_fault
from cogs.league.upkeep import Upkeep
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, describe
from cogs.transport.parts import (
    Accent,
    Part,
    Screen,
    Style,
    box,
    button,
    divider,
    menu,
    note,
    role_menu,
    row,
    screen,
    text,
    timestamp,
)
from cogs.transport.rest import Rest
from data.language.voice import Voice
from data.store.league.leaderboard import Measure
from data.store.league.leagues import League, Posting, change_league, league_of, make_monthly
from data.store.league.periods import Period

log = logging.getLogger(__name__)


@dataclass(eq=False)
class LeagueSettings(StoreCog):
    upkeep: Upkeep
    rest: Rest

    async def on_click(self, interaction: Interaction, click: LeagueClick) -> None:
        guild_id, now = managed_server(interaction), self.clock.now()
        say = self.voice(interaction)
        match click:
            case DraftLive():
                await self._draft(interaction, say, guild_id, click)
                return
            case MakeRole():
                await self._make_role(interaction, say, guild_id)
                return
            case SetLeague("monthly"):
                channel = interaction.channel
                here = channel.parent_id if isinstance(channel, Thread) else interaction.channel_id
                await make_monthly(self.database, guild_id, here or 0, now)
            case SetLeague("by_hand"):
                await change_league(self.database, guild_id, now, open_month=None)
            case SetLeague("announce_here"):
                await change_league(self.database, guild_id, now, channel_id=lasting_channel(interaction))
            case SetLeague("no_role"):
                await change_league(self.database, guild_id, now, role_id=None, chooser_role_id=None)
            case ChooseRole(role_id) if role_id.isdecimal():
                if fault := await self._choose_role(interaction, guild_id, int(role_id)):
                    await self.answers.tell(interaction, _refusal(say, fault))
                    return
        if isinstance(click, SetLeague | ChooseRole):
            self.upkeep.league_changed(guild_id)
        await self.answers.update(interaction, await self._overview(say, guild_id, interaction.channel_id))

    async def _choose_role(self, interaction: Interaction, guild_id: int, role_id: int) -> RoleFault | None:
        """Stores the choice, or returns why it is refused. What the bot lacks is no reason: the page says that."""
        guild = require_bot(self.upkeep.guild(guild_id))
        admin, role = interaction.user, guild.get_role(role_id)
        assert isinstance(admin, Member)
        league = await league_of(self.database, guild_id) or League()
        fault = choice_fault(role, admin, league) if role else "deleted"
        if fault is None:
            await self._store_role(guild, admin, role_id)
        return fault

    async def _make_role(self, interaction: Interaction, say: Voice, guild_id: int) -> None:
        """A new role is safe without a look at the channels, since none of them can list it yet."""
        guild, admin = require_bot(self.upkeep.guild(guild_id)), interaction.user
        assert isinstance(admin, Member)
        if fault := making_fault(guild, admin):
            await self.answers.tell(interaction, _refusal(say, fault))
            return
        await self.answers.update(interaction, note(say("role.making")))  # The button goes, so no tap makes a second.
        name = Voice(self.servers.language(guild_id))("role.name")
        try:
            role_id = await self.rest.create_role(guild_id, name, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            log.warning("Cannot make a role in server %d: %s", guild_id, describe(error))
            await self.answers.update(interaction, note(say("role.not_made")))
            return
        await self._store_role(guild, admin, role_id)
        self.upkeep.league_changed(guild_id)
        await self.answers.update(interaction, note(say("role.made", role=f"<@&{role_id}>")))

    async def _store_role(self, guild: Guild, admin: Member, role_id: int) -> None:
        limit = None if admin.id == guild.owner_id else admin.top_role.id
        await change_league(self.database, guild.id, self.clock.now(), role_id=role_id, chooser_role_id=limit)

    async def _draft(self, interaction: Interaction, say: Voice, guild_id: int, click: DraftLive) -> None:
        """Handles the page on which an admin chooses a live leaderboard, and posts it."""
        guild = require_bot(self.upkeep.guild(guild_id))
        channel_id = lasting_channel(interaction)
        require_permissions(guild, channel_id, TO_EDIT)
        if click.verb == "post":
            await change_league(self.database, guild_id, self.clock.now())  # only a league is kept up to date
            league = await league_of(self.database, guild_id) or League()
            await self.upkeep.live.post(interaction, Posting(guild_id, channel_id, click.by, click.period), league)
            self.upkeep.league_changed(guild_id)
        else:
            # A menu's verb is the name of the field that it sets.
            draft = click if click.verb == "show" else replace(click, **{click.verb: click.choice})
            await self.answers.update(interaction, _draft_screen(say, draft.by, draft.period))

    async def _overview(self, say: Voice, guild_id: int, here: int | None) -> Screen:
        guild = self.upkeep.guild(guild_id)
        league = await league_of(self.database, guild_id) or League()
        closes_at = league.closes_at(self.servers.settings(guild_id).zone)
        if closes_at:
            seasons = say("league.monthly", when=timestamp(closes_at, "f")) + f"\n-# {say('league.monthly_hint')}"
            switch = button(say("league.set_by_hand"), SetLeague("by_hand").id)
        else:
            seasons = say("league.by_hand")
            switch = button(say("league.set_monthly"), SetLeague("monthly").id)
        title = text(f"### {say('league.title')}")
        back = row(button(say("league.back"), SettingsClick().id))
        if guild is None:
            return screen(
                box(title, text(seasons), row(switch), text(say("league.without_bot")), accent=Accent.GREY), back
            )
        posted = [line for live in self.upkeep.live.of(guild_id) for line in _live_lines(say, guild, live)]
        move = button(say("league.announce_here"), SetLeague("announce_here").id, enabled=league.channel_id != here)
        remove_role = button(say("league.no_role"), SetLeague("no_role").id)
        return screen(
            box(
                title,
                text(say("league.live"), *posted, f"-# {say('league.live_stop' if posted else 'league.live_hint')}"),
                row(button(say("league.draft"), DraftLive("show").id)),
                divider(),
                text(seasons, *_announcing_lines(say, guild, league)),
                row(switch, move),
                divider(),
                text(*_role_lines(say, guild, league)),
                row(role_menu(ChooseRole().id, say("league.choose_role"))),
                row(remove_role if league.role_id else _make_role_button(say)),
                accent=Accent.GREY,
            ),
            back,
        )


def _refusal(say: Voice, fault: RoleFault) -> Screen:
    return screen(text(say(f"role.{fault}")), row(_make_role_button(say) if fault == "unchecked" else None))


def _make_role_button(say: Voice) -> Part:
    return button(say("role.make"), MakeRole().id)


def _live_lines(say: Voice, guild: Guild, live: LiveLeaderboard) -> list[str | None]:
    posting = live.posting
    name = f"{say(f'standings.by.{posting.by}')} · {say(f'standings.period.{posting.period}')}"
    url = f"https://discord.com/channels/{guild.id}/{posting.channel_id}/{live.message_id}"
    return [f"[{name}]({url}) · <#{posting.channel_id}>", access_warning(say, guild, posting.channel_id, TO_EDIT)]


def _announcing_lines(say: Voice, guild: Guild, league: League) -> list[str | None]:
    if league.channel_id is None:
        return [f"-# {say('league.announced_in_place')}"]
    where = say("league.announced_in", channel=f"<#{league.channel_id}>")
    return [where, access_warning(say, guild, league.channel_id, TO_POST)]


def _role_lines(say: Voice, guild: Guild, league: League) -> list[str]:
    if league.role_id is None:
        return [say("league.role_unset"), f"-# {say('league.role_hint')}"]
    fault = giving_fault(guild, league)
    return [say("league.role", role=f"<@&{league.role_id}>"), f"⚠️ {say(f'role.{fault}')}" if fault else ""]


def _draft_screen(say: Voice, by: Measure, period: Period) -> Screen:
    measures = [(value, say(f"standings.by.{value}")) for value in get_args(Measure)]
    periods = [(value, say(f"standings.period.{value}")) for value in get_args(Period)]
    return screen(
        box(text(f"### {say('live.title')}", say("live.explained")), accent=Accent.GREY),
        row(menu(DraftLive("by", by, period).id, measures, say("option.by"), by)),
        row(menu(DraftLive("period", by, period).id, periods, say("option.period"), period)),
        row(
            button(say("league.back"), LeagueClick().id),
            button(say("live.post"), DraftLive("post", by, period).id, Style.PRIMARY),
        ),
    )

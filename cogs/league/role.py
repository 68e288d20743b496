"""The role that follows the champion."""

import logging

from discord import Guild

from cogs.common.roster import Roster
from cogs.league.role_faults import bot_fault, giving_fault
from cogs.transport.budget import Turn, Urgency
from cogs.transport.errors import FAILURES, NOT_A_MEMBER, code_of, describe
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.league.champions import Holder, delete_holder, reigning, role_holders, save_holder
from data.store.league.leagues import League

log = logging.getLogger(__name__)


class ChampionRole:
    """A holder is stored before the role is given and deleted after it is taken, so no crash leaves a stray one."""

    def __init__(self, database: Database, transport: Transport, roster: Roster) -> None:
        self._database = database
        self._transport = transport
        self._roster = roster

    async def hand_over(self, guild: Guild, league: League) -> None:
        """Takes the role from whoever is no longer champion, and gives it to whoever is. Raises if Discord refuses."""
        holders = await role_holders(self._database, guild.id)
        podium = await reigning(self._database, guild.id) if league.role_id else None
        champions = [champion.user_id for champion in podium.champions if champion.user_id] if podium else []
        rightful = [Holder(guild.id, user_id, league.role_id or 0) for user_id in champions]
        for holder in holders:
            if holder not in rightful:
                await self._take(guild, holder)
        for holder in rightful:
            is_given = holders.get(holder, False)
            if not is_given and not giving_fault(guild, league):
                await self._give(guild, league, holder)

    async def take_from_erased(self, guild: Guild, holder: Holder) -> None:
        """There is one attempt, since nothing may be kept to try again with."""
        try:
            await self._take(guild, holder)
        except FAILURES as error:
            log.warning("An erased player keeps the champion's role in server %d: %s", guild.id, describe(error))

    async def _give(self, guild: Guild, league: League, holder: Holder) -> None:
        turn = await self._transport.rest.wait_for_turn(Urgency.BACKGROUND)
        # The wait may have been long, so the role is looked at once more.
        if not await save_holder(self._database, holder, given=False) or giving_fault(guild, league):
            return
        if not await self._set_role(holder, held=True, urgency=turn):
            await self._roster.note_departed(holder.guild_id, holder.user_id)
        elif not await save_holder(self._database, holder, given=True):  # they have been erased meanwhile
            await self.take_from_erased(guild, holder)

    async def _take(self, guild: Guild, holder: Holder) -> None:
        if role := guild.get_role(holder.role_id):
            if bot_fault(role):
                return
            await save_holder(self._database, holder, given=False)
            await self._set_role(holder, held=False, urgency=Urgency.BACKGROUND)
        await delete_holder(self._database, holder)

    async def _set_role(self, holder: Holder, *, held: bool, urgency: Urgency | Turn) -> bool:
        """Gives or takes the role, and returns False if the person has left the server."""
        try:
            await self._transport.rest.set_role(
                holder.guild_id, holder.user_id, holder.role_id, held=held, urgency=urgency
            )
        except FAILURES as error:
            if code_of(error) not in NOT_A_MEMBER:
                raise
            return False
        return True

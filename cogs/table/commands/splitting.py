"""Split and start: the host's table stays in the channel, the others go to threads, and all are dealt."""

from dataclasses import dataclass, field

from discord import Interaction

from cogs.table import threads
from cogs.table.commands.seating import can_react, is_moderator
from cogs.table.limits import Limits
from cogs.table.messages.table_messages import TableMessages
from cogs.transport.transport import Transport
from data.store.core.venues import Venue
from engine.live.errors import StorageError
from engine.live.tables import Tables
from engine.refusal import Refused
from engine.table.events import Split
from engine.table.lobby import draw_split, split_off_table


@dataclass
class Splitting:
    tables: Tables
    limits: Limits
    transport: Transport
    _under_way: set[str] = field(default_factory=set, init=False)  # the lobbies whose threads are being opened

    async def split(self, interaction: Interaction, messages: TableMessages) -> None:
        live, user_id, services = messages.live, interaction.user.id, self.tables.services
        lobby, moderator = live.table, is_moderator(interaction, messages)
        staying, *leaving = draw_split(lobby, user_id, services.rng, is_moderator=moderator)
        threads.require_threads(interaction)
        if lobby.id in self._under_way:
            raise Refused("already_started")
        self.limits.count_opening(user_id, at=live)
        for _ in leaving:
            self.limits.count_thread(user_id)
        rooms: list[Venue] = []
        self._under_way.add(lobby.id)
        try:
            await self.transport.answers.acknowledge(interaction)
            for seats in leaving:
                rooms.append(
                    await threads.open_for_table(self.transport, messages.context.venue, seats[0].player, lobby)
                )
            reacts = can_react(interaction, messages)
            others = [
                split_off_table(lobby, str(room), seats, services.clock.now(), services.rng, can_react=reacts)
                for room, seats in zip(rooms, leaving, strict=True)
            ]
            split = Split(
                user_id, is_moderator=moderator, can_react=reacts, drawn_from=lobby.seats, staying=tuple(staying)
            )
            await self.tables.split(live, split, others)
        except (Refused, StorageError):
            services.background.spawn(threads.archive(self.transport, rooms), live.name)
            raise
        finally:
            self._under_way.remove(lobby.id)

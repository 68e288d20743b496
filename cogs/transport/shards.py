"""Which servers the bot can hear and answer now."""

from collections.abc import Callable

from discord.ext import commands

from cogs.transport.ban import Ban

DM_SHARD = 0


class Shards(commands.Cog):
    """Nothing counts as heard while Discord bans this host, or once the bot is stopping."""

    def __init__(self, count: Callable[[], int], ban: Ban) -> None:
        self.listeners: list[Callable[[], None]] = []  # They are told whenever `hears` may have changed.
        self._count = count
        self._ban = ban
        self._up: set[int] = set()
        self._is_stopping = False
        ban.on_change = self._tell_listeners

    def hears(self, server_id: int) -> bool:
        return self._is_up((server_id >> 22) % self._count())  # This is Discord's formula for a server's shard.

    @property
    def hears_dms(self) -> bool:
        return self._is_up(DM_SHARD)

    @property
    def all_up(self) -> bool:
        return len(self._up) == self._count() and not self._is_stopping

    def stop(self) -> None:
        self._is_stopping = True
        self._tell_listeners()

    @commands.Cog.listener("on_shard_connect")
    @commands.Cog.listener("on_shard_resumed")
    async def on_up(self, shard_id: int) -> None:
        self._up.add(shard_id)
        self._tell_listeners()

    @commands.Cog.listener("on_shard_disconnect")
    async def on_down(self, shard_id: int) -> None:
        self._up.discard(shard_id)
        self._tell_listeners()

    def _is_up(self, shard_id: int) -> bool:
        return shard_id in self._up and not self._is_stopping and not self._ban.seconds_left

    def _tell_listeners(self) -> None:
        for listener in self.listeners:
            listener()

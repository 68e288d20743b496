"""Time under simcord, which passes only when a test lets it."""

from collections import deque

import discord
import simcord

from cogs.transport.clock import SteadyClock


class VirtualClock(SteadyClock):
    """simcord gives its time only to the bot's own tasks. This one keeps it when a test calls into the bot, too."""

    def __init__(self, env):
        super().__init__(lambda: env.now().timestamp(), 0)
        self._env = env

    def call_later(self, seconds, callback):
        with self._env._bot_scope():
            return super().call_later(seconds, callback)


class VirtualEnv(simcord.Env):
    """Only `Club.wait` lets time pass, and a slow machine fails nothing."""

    def __init__(self):
        stand_in = discord.AutoShardedClient(intents=discord.Intents.default())  # The bot needs this clock first.
        super().__init__(stand_in, shard_count=1, settle_timeout=120)
        self.backend.transcript = deque(maxlen=0)  # Nothing reads it, and it would keep every payload alive.

    def _schedule_timer(self, *_):
        """simcord would also let each timer fire in real time."""

    async def _settle_internal(self, *, timeout=None, idle=None, **how):
        """simcord would give a start only five real seconds, and poll every 50 ms."""
        await super()._settle_internal(idle=0.001, **how)

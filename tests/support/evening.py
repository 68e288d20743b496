"""A tournament at the club."""

import discord
from msgspec.structs import replace
from simcord.builders import ChannelHandle

from data.store.core.venues import read_venue


class Evening:
    def __init__(self, club):
        self.club, self.friends = club, []
        role = club.guild.create_role("Organisers", permissions=discord.Permissions(manage_events=True))
        self.organiser = club.friend("Gazda", roles=[role])

    @property
    def live(self):
        return next(iter(self.club.bot.tournaments.by_venue.values()))

    @property
    def state(self):
        return self.live.tournament

    def message(self):
        """The newest tournament's. Pings and notices of threads have plain content, which it has not."""
        return [shown for shown in self.club.public() if not shown.content][-1]

    def pings(self):
        return [shown for shown in self.club.public() if "<@" in shown.content]

    def ping(self):
        (ping,) = self.pings()
        return ping

    def champions(self):
        """Those whom the message names."""
        (title,) = [line for line in self.message().text.splitlines() if line.startswith("## 🏆")]
        return [friend for friend in self.friends if friend.name in title]

    async def press(self, friend, verb):
        return await friend.press_stale(self.message(), f"cup:{self.state.id}:{verb}:0")

    async def sign_up(self, size, names=None, **options):
        await self.organiser.command("dimnjak tournament", **options)
        for number in range(size):
            self.friends.append(self.club.friend(names and names(number)))
            await self.press(self.friends[-1], "join")

    async def start(self, size, **options):
        await self.sign_up(size, **{"deals": "1"} | options)
        await self.press(self.organiser, "start")

    async def start_final(self, size, **options):
        """With no round before it, which the command does not offer."""
        await self.sign_up(size, **{"deals": "1"} | options)
        self.live.state = replace(self.state, rounds=0)
        await self.press(self.organiser, "start")

    def thread(self, number):
        thread = self.club.env.backend.get_channel(read_venue(self.state.rooms[number]).channel_id)
        return ChannelHandle(self.club.env, self.club.guild, thread)

    def thread_of(self, friend):
        return self.thread(self.state.game_of(friend.id).number)

    def seated_at(self, thread):
        return [friend for friend in self.friends if friend.id in self.club.table(thread).people]

    async def end_round(self):
        menu = await self.press(self.organiser, "organise")
        await self.organiser.press_stale(menu, f"cup:{self.state.id}:end_round:{self.state.round}")

    async def play(self, thread):
        await self.club.play_until("result", self.seated_at(thread), channel=thread)

    async def play_round(self):
        for game in self.state.playing:
            await self.play(self.thread(game.number))

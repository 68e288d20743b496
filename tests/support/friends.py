"""People under simcord, who act only on what Discord shows them."""

from typing import NamedTuple

import simcord

from tests.support import strategy
from tests.support.player import Player
from tests.support.screens import pool_on, verbs
from tests.support.shown import Shown


class Friend:
    def __init__(self, club, member):
        self.club, self.member, self.id, self.name = club, member, member.id, member.name

    async def command(self, name, /, *, channel=None, **options):
        """Returns the answer, which there must be."""
        result = await self.member.slash(channel or self.club.channel, name, **options)
        return await self.club.answered(result)

    async def dm_command(self, name, /, **options):
        return await self.club.answered(await self.member.user.slash(name, **options))

    async def press(self, message, name):
        return await self.click(message, message.id_of(name))

    async def click(self, message, custom_id):
        return await self.club.answered(await self._actor(message).click(message, custom_id=custom_id))

    async def press_stale(self, message, custom_id):
        """A button that this friend's client still shows, whatever the message has become."""
        data = {"custom_id": custom_id, "component_type": 2}
        result = await simcord.actors._component_interaction(self._actor(message), message._message, data)
        return await self.club.answered(result)

    async def choose(self, message, value, custom_id=None):
        """From the menu with this id, or else from the one that has this value."""
        if custom_id is None:
            menus = [part for part in message.parts if "options" in part]
            (custom_id,) = [menu["custom_id"] for menu in menus if any(o["value"] == value for o in menu["options"])]
        return await self.club.answered(await self._actor(message).select(message, [value], custom_id=custom_id))

    @property
    def dms(self):
        channel_id = self.club.env.backend.dm_channels.get(self.id)
        return self.club.messages(channel_id) if channel_id else []

    def panel(self, channel=None):
        """The DM panel of this channel's table, or else the newest private one in the channel."""
        channel = channel or self.club.channel
        own = [shown for shown in self.club.messages(channel.id, self) + self.dms if not shown.content]  # not the pings
        panels = [shown for shown in own if any(f"/{channel.id}" in b.get("url", "") for b in shown.buttons)]
        return panels[-1] if panels else None

    @property
    def hand(self):
        return strategy.centre_and_hand(self.panel().buttons)[1]

    async def move(self, verb, cards=(), *, by="buttons", channel=None, on=None):
        player = ClubPlayer(self.club, [self], by, channel)
        return (await player.move(self, on or self.panel(channel), verb, cards)).message

    async def grab(self, cards, *, by="buttons", channel=None):
        """Returns the last answer, or None on reactions."""
        player = ClubPlayer(self.club, [self], by, channel)
        await (player.type_grab(self, cards) if by == "commands" else player.grab(self, cards, player.pool()))
        return player.last_shown

    async def pick(self, cards, *, channel=None):
        """Tap these cards of the pool, and nothing else."""
        player = ClubPlayer(self.club, [self], "buttons", channel)
        await player.pick(self, cards, player.pool())
        return player.last_shown

    async def resign(self):
        return await self.press(await self.command("dimnjak leave"), "Resign")

    def own_sheets(self, channel=None):
        """Of a race alone that was opened in the channel."""
        own = self.club.messages((channel or self.club.channel).id, self)
        return [shown for shown in own if "pool" in verbs(shown)]

    def own_pool(self, channel=None):
        return list(pool_on(self.own_sheets(channel)))

    async def grab_alone(self, cards, channel=None):
        player = ClubPlayer(self.club, [self], "buttons", channel)
        return (await player.grab(self, cards, pool_on(self.own_sheets(channel)))).message

    async def race_alone(self, seconds=1, channel=None):
        """To the end of their pool, taking so many seconds for each grab."""
        player = ClubPlayer(self.club, [self], "buttons", channel)
        await player.open_own_pool(self)
        while self.own_pool(channel):
            await self.club.wait(seconds)
            if not await player.race_alone(self):
                break

    def _actor(self, message):
        in_dm = self.club.env.backend.get_channel(message.channel_id).guild_id is None
        return self.member.user if in_dm else self.member


class Answer(NamedTuple):
    message: Shown | None
    missed: bool = False  # never, since `Club.answered` fails the test


class ClubPlayer(Player):
    """The simulated player on simcord. It chooses nothing at random, and takes no time over a move."""

    def __init__(self, club, friends, by="buttons", channel=None):
        super().__init__(friends, by)
        self.club, self.channel = club, channel or club.channel
        self.last_shown = None  # in answer to a press or a command

    def board(self):
        return self.club.board(self.channel)

    def panel(self, friend):
        return friend.panel(self.channel)

    def public(self):
        return self.club.public(self.channel)

    def private(self, friend):
        return self.club.messages(self.channel.id, friend)

    async def press(self, friend, message, button, role):
        self.last_shown = await friend.click(message, button["custom_id"])
        return Answer(self.last_shown)

    async def command(self, friend, name, role, /, **options):
        self.last_shown = await friend.command(name, channel=self.channel, **options)
        return Answer(self.last_shown)

    async def toggle_reaction(self, friend, message, letter):
        reacted = friend.id in getattr(message._message.reaction_for(letter), "user_ids", ())
        await friend.member.set_reaction(message, letter, reacted=not reacted)

    async def think(self):
        pass

    def choose_racer(self, racers, pool):
        return racers[len(pool) // 4 % len(racers)]

    def note(self, friend, answer, verb, cards):
        pass

    async def race_alone_for(self, friends):
        """A second passes before each grab, since those who race alone are ranked by their times."""
        await self.club.wait(1)
        return await super().race_alone_for(friends)

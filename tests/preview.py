"""Opens the real bot in a browser, in simcord's imitation of Discord. It needs no token, and keeps nothing.

uv run --group screenshots python -m tests.preview
"""

import argparse
import asyncio
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import discord

from data.language.voice import languages
from engine.options import CLOCK_OFF, Options
from tests.support.card_assets import card_assets
from tests.support.club import open_club

TICK = 0.25  # seconds
INSTRUCTIONS = """\
Dimnjak is open at {url}
Press Play now, or type /dimnjak new and change "Viewing as" to join as the others. Hands are under My cards.
Ctrl-C ends it."""


async def furnish(club):
    """Returns the people, of whom the first may set up the server. The preview shows no DMs, so none are sent."""
    club.env.backend.bot_user.name = "Dimnjak"
    admin = club.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
    friends = [club.friend(roles=[admin]), club.friend(), club.friend(), club.friend()]
    for friend in friends:
        await club.bot.people.change(friend.id, hands_by_dm=False)
    await club.announce_joining(club.guild)
    await club.servers.change(club.guild.id, options=Options(turn_seconds=CLOCK_OFF))
    return friends


class LivePreview:
    """simcord's clock stands still and its pages show a snapshot, so this moves the one and renews the other."""

    def __init__(self, club, preview):
        self._club, self._preview = club, preview
        self._shown = self._messages()
        # simcord fails a click that arrives while time passes, and has no public way to make it wait.
        self._one_at_a_time = asyncio.Lock()
        self._act, preview._action = preview._action, self._act_in_turn

    async def keep_time(self):
        then = time.monotonic()
        while True:
            await asyncio.sleep(TICK)
            now = time.monotonic()
            await self.pass_time(now - then)
            then = now

    async def pass_time(self, seconds):
        async with self._one_at_a_time:
            await self._club.wait(seconds)
            await self._refresh_if_changed()

    async def _act_in_turn(self, *action):
        async with self._one_at_a_time:
            result = await self._act(*action)
            await self._refresh_if_changed()  # Left to the next tick, it would reject a quick second click.
            return result

    async def _refresh_if_changed(self):
        """A refresh rejects any click that was made on the snapshot before it."""
        if self._messages() != self._shown:
            await self._preview.refresh()
            self._shown = self._messages()

    def _messages(self):
        return repr(self._club.env.backend.messages.get(self._club.channel.id))


async def main(language, seed, opens_browser):
    with TemporaryDirectory() as folder:
        async with open_club(Path(folder), seed, language) as club:
            viewers = [friend.member for friend in await furnish(club)]
            # simcord listens on 127.0.0.1 alone, and the address holds a secret that each request must show.
            opening = club.env.preview(club.channel, viewers=viewers, layout="channel", assets=card_assets(club.env))
            async with opening as preview, asyncio.TaskGroup() as tasks:
                clock = tasks.create_task(LivePreview(club, preview).keep_time())
                print(INSTRUCTIONS.format(url=preview.url), flush=True)
                if opens_browser:
                    await asyncio.to_thread(webbrowser.open, preview.url)
                await preview.wait_closed()
                clock.cancel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=languages(), default="en")
    parser.add_argument("--seed", type=int, help="the same seed deals the same cards")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args()
    with suppress(KeyboardInterrupt):
        asyncio.run(main(arguments.language, arguments.seed, opens_browser=not arguments.no_browser))

"""How long each kind of interaction takes, from reaching the bot until its answer leaves."""

import asyncio
import time
from collections import defaultdict
from statistics import median

from tests.support.wire import until


class Timings:
    def __init__(self, wire):
        self._wire, self._interactions, self._seconds = wire, [], defaultdict(list)

    def add(self, name, seconds):
        self._seconds[name].append(seconds)

    def watch(self, party, prefix=""):
        party.on_interaction.append(lambda _, each, __: self._interactions.append((prefix + _name_of(each), each)))
        return party

    async def use(self, interaction, name=None):
        self._interactions.append((name or _name_of(interaction), interaction))
        await asyncio.sleep(0.2)  # within the flood limit
        return (await interaction).message

    async def use_until_finished(self, interaction):
        """For a job whose answer only promises the result."""
        edit = await self.next_edit(lambda request: request.params.get("token") == interaction.token)
        self.add(f"{_name_of(interaction)}, finished", edit.at - interaction.dispatched_at)
        await self.use(interaction)

    async def use_until_shown(self, interaction, name, is_shown):
        """Until the screen has it, the way there included."""
        await interaction
        await until(lambda: is_shown(interaction.message.latest), 90)
        self.add(f"{name}, on screen", time.monotonic() - interaction.dispatched_at)
        return (await self.use(interaction, name)).latest

    async def next_edit(self, matches):
        found = []

        def look(request):
            if request.method == "PATCH" and matches(request):
                found.append(request)

        self._wire.on_request.append(look)
        await until(lambda: found, 60)
        self._wire.on_request.remove(look)
        return found[0]

    def report(self):
        for name, interaction in self._interactions:
            assert not interaction.missed, name
            self.add(name, interaction.callback_at - interaction.dispatched_at)
        return {
            name: [len(seconds), round(1000 * median(seconds), 1), round(1000 * max(seconds), 1)]
            for name, seconds in sorted(self._seconds.items())
        }


def _name_of(interaction):
    data = interaction.data
    if "custom_id" in data:
        prefix, *rest = data["custom_id"].split(":")
        if prefix == "t":
            return f"button {rest[1]}"
        return f"button {prefix} {rest[0]}" if prefix in ("standings", "settings", "forget") else f"button {prefix}"
    inner = [option["name"] for option in data.get("options", ()) if option["type"] == 1]
    return f"{'autocomplete' if interaction.trigger == 4 else 'command'} {' '.join([data['name'], *inner])}"

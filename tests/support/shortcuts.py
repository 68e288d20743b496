"""Work that every test at the club would repeat, done once in a process or in a cheaper way."""

import asyncio
import pickle
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import simcord.components
import simcord.env
import simcord.gateway
import simcord.http.router
from discord import app_commands

from data.language import voice
from data.store.core.database import migrate, migrations
from engine.live import search

SHIPPED_CATALOGUES = voice.CATALOGUES
LONGEST_WAIT = 0.05  # seconds
MOST_TURNS = 100  # of the event loop, between two of simcord's looks


def install():
    # Copying each message several times with `copy.deepcopy` took a fifth of a test's time.
    simcord.components.deepcopy = _copy
    simcord.gateway.copy = simcord.http.router.copy = SimpleNamespace(deepcopy=_copy)
    simcord.env.asyncio = SimpleNamespace(**vars(asyncio) | {"wait": _wait_for_progress})
    for kind in (app_commands.Command, app_commands.Group):
        kind.get_translated_payload = _once_for_each_command(kind.get_translated_payload)
    search.SearchProcess = SearchInThread


def _copy(value):
    return pickle.loads(pickle.dumps(value))


async def _wait_for_progress(futures, *, timeout, return_when=asyncio.ALL_COMPLETED):
    """While it settles, simcord polls until each task has ended or is parked. This wakes it when one has moved on."""
    if return_when != asyncio.FIRST_COMPLETED:
        return await asyncio.wait(futures, timeout=timeout)
    ready = asyncio.get_running_loop()._ready
    if not ready:  # so they wait for a thread
        awaited = [future._fut_waiter for future in futures if getattr(future, "_fut_waiter", None)]
        await asyncio.wait((*futures, *awaited), timeout=LONGEST_WAIT, return_when=return_when)
    for _ in range(MOST_TURNS):
        if not ready:
            break
        await asyncio.sleep(0)
    return None


def _once_for_each_command(translate):
    """Each start translates every command into each of Discord's thirty locales, twice."""
    payloads = {}

    async def remembered(command, tree, translator):
        if voice.CATALOGUES != SHIPPED_CATALOGUES or command.parent:
            return await translate(command, tree, translator)
        untranslated = repr(command.to_dict(tree))
        if untranslated not in payloads:
            payloads[untranslated] = await translate(command, tree, translator)
        return _copy(payloads[untranslated])

    return remembered


class SearchInThread:
    """A new search process takes half a second to load its tables, and on a busy machine waits long for a core.

    The process itself, its death and its replacement are tested on the wire.
    """

    def call(self, function, *arguments):
        return pickle.loads(_answer(pickle.dumps((function, arguments))))

    def kill(self):
        pass

    def end(self):
        pass


@cache
def _answer(request):
    """A search depends on nothing but its arguments, and many tests play the same deal."""
    function, arguments = pickle.loads(request)
    return pickle.dumps(function(*arguments))


@cache
def empty_database():
    """The bytes of a file that has been through every migration."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "empty.db"
        migrate(path, migrations())
        return path.read_bytes()

"""Work that every test at the club would repeat, done once in a process or in a cheaper way."""

import asyncio
import pickle
import sqlite3
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import aiosqlite
import orjson
import simcord.components
import simcord.env
import simcord.gateway
import simcord.http.router
from discord import app_commands

from data.language import voice
from data.store.core.database import Database, migrate, migrations
from engine.live import search

SHIPPED_CATALOGUES = voice.CATALOGUES
LONGEST_WAIT = 0.05  # seconds
MOST_TURNS = 100  # of the event loop, between two of simcord's looks
TURNS_IN_DATABASE = 3  # of the event loop, in which other tasks run as they would beside a thread

_migrations = cache(migrations)


def install():
    # Copying each message several times with `copy.deepcopy` took a fifth of a test's time.
    simcord.components.deepcopy = _copy
    simcord.components.validate_components = _once_for_each_screen(simcord.components.validate_components)
    simcord.gateway.copy = simcord.http.router.copy = SimpleNamespace(deepcopy=_copy)
    simcord.env.asyncio = SimpleNamespace(**vars(asyncio) | {"wait": _wait_for_progress})
    for kind in (app_commands.Command, app_commands.Group):
        kind.get_translated_payload = _once_for_each_command(kind.get_translated_payload)
    search.SearchProcess = SearchInThread


def _copy(value):
    return orjson.loads(orjson.dumps(value))


def _once_for_each_screen(validate):
    """simcord validates an edit twice, and many tests show the same screens. A refusal is never remembered."""

    @lru_cache(maxsize=4096)
    def validated(components_json, flags):
        normalised = validate(orjson.loads(components_json), flags=flags)
        return orjson.dumps(normalised).decode()

    def remembered(components, *, flags=0):
        # Text is kept, since the bytes that orjson returns hold on to much spare room.
        return orjson.loads(validated(orjson.dumps(components).decode(), flags))

    return remembered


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


class ConnectionInLoop(aiosqlite.Connection):
    """It works in the event loop's own thread, which is cheaper and gives the same order of events in every run.

    Connections on threads of their own are tested in tests/data and on the wire.
    """

    def __init__(self, path, **options):
        super().__init__(partial(sqlite3.connect, path, check_same_thread=False, **options), iter_chunk_size=64)

    async def _execute(self, function, *arguments, **options):
        try:
            return function(*arguments, **options)
        finally:
            for _ in range(TURNS_IN_DATABASE):
                await asyncio.sleep(0)


async def open_database(path):
    if not path.exists():
        path.write_bytes(_empty_database())
    with patch("aiosqlite.connect", ConnectionInLoop), patch("data.store.core.database.migrations", _migrations):
        database = await Database.open(path)
    await database.write("PRAGMA synchronous=OFF")  # nothing here cuts the power
    return database


@cache
def _empty_database():
    """The bytes of a file that has been through every migration."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "empty.db"
        migrate(path, _migrations())
        return path.read_bytes()

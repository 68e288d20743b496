import asyncio
import copy
import shutil
from types import SimpleNamespace

import pytest

from tests.support.wire import BotProcess, Wire, until


@pytest.fixture(scope="session")
def first_start(tmp_path_factory):
    """What the bot's first start leaves at Discord and on disk."""
    folder = tmp_path_factory.mktemp("first-start")

    async def start():
        async with Wire(rate_limits=False) as wire, BotProcess(wire, folder) as bot:
            await until(lambda: wire.commands and len(wire.emojis) == 52, 60)
            await bot.terminate()
            bot.output_path.unlink()
            return SimpleNamespace(folder=folder, bot=wire.bot, commands=wire.commands, emojis=wire.emojis)

    return asyncio.run(start())


@pytest.fixture
async def wire(first_start, tmp_path, request):
    """A host with nothing to fix, whose files are in `tmp_path`."""
    shutil.copytree(first_start.folder, tmp_path, dirs_exist_ok=True)
    async with Wire(rate_limits=False, **getattr(request, "param", {})) as wire:
        wire.bot, wire.commands, wire.emojis = copy.deepcopy(
            (first_start.bot, first_start.commands, first_start.emojis)
        )
        yield wire

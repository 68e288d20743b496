import socket
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from tests.support.wire import BotProcess

ODD_HOST = Path(__file__).with_name("odd_host.py")
PAGE = 4096


@asynccontextmanager
async def starting(wire, folder, *script, **how):
    """A bot that is not expected to connect, or not yet."""
    bot = BotProcess(wire, folder, *script, **how)
    bot.output_path.unlink(missing_ok=True)
    await bot.start(wait=False)
    try:
        yield bot
    finally:
        await bot.close()


async def outcome(wire, folder, *script, **how):
    """The exit code and the last line of a run that ends by itself, without a traceback."""
    async with starting(wire, folder, *script, **how) as bot:
        code = await bot.wait_exit(60)
    assert "Traceback" not in bot.output and "Unclosed" not in bot.output, bot.output
    return code, bot.output.splitlines()[-1]


@contextmanager
def closed_port():
    """It is ours, and nothing listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def zero_page(path, number):
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE)
        file.write(bytes(PAGE))

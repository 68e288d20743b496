"""bot.py on a machine with something missing. It is started by the wire's launcher, like bot.py itself."""

import os
import runpy
import socket
import sys
from pathlib import Path

import discord

BOT = Path(__file__).parents[2] / "bot.py"


def no_such_name(*_, **__):
    raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")


if __name__ == "__main__":
    sys.modules["uvloop"] = None  # its sockets would also escape the launcher's guard
    if address := os.environ.get("DISCORD_AT"):
        discord.http.Route.BASE = f"{address}/api/v10"
    if os.environ.get("NO_DNS"):
        socket.getaddrinfo = no_such_name
    sys.path[0] = str(BOT.parent)
    runpy.run_path(str(BOT), run_name="__main__")

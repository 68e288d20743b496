"""Runs a bot's script, unmodified, against the wire: `python -P launcher.py PORT SCRIPT [ARGS]`.

It imports nothing else from this package, so that the bot's measured memory is the bot's own.
"""

import ipaddress
import runpy
import sys
from pathlib import Path

SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode(errors="replace")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def leaves_machine(event, args):
    """Whether an audit event connects to, or looks up, anything but loopback."""
    if event in SENDS:
        address = args[1]  # a path for a Unix socket, and None on one that is already connected
        return isinstance(address, tuple) and not is_loopback(address[0])
    if event in LOOKUPS:
        return args[0] is not None and not is_loopback(args[0])
    return event == "socket.getnameinfo" and not is_loopback(args[0][0])


def allow_only_loopback():
    """Guard this process for the rest of its life."""

    def guard(event, args):
        if event.startswith("socket.") and leaves_machine(event, args):
            # Not an OSError, which network code would swallow and retry.
            raise RuntimeError(f"Tests may reach only loopback, but tried {event}{args}")

    sys.addaudithook(guard)


def main():
    allow_only_loopback()
    import discord
    import yarl

    port, script, *args = sys.argv[1:]
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    sys.argv = [script, *args]
    sys.path.insert(0, str(Path(script).parent))
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main()

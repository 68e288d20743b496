"""A loopback Discord, gateway and REST, against which an unmodified bot runs as its own process.

    async with Wire(latency=0.05, seed=7) as wire, BotProcess(wire, tmp_path) as bot:
        channel = wire.add_channel()
        ana = wire.add_user("ana")
        boris = wire.add_user("boris", nickname="**B**", dms_closed=True)
        requests = []
        wire.on_request.append(requests.append)
        await until(lambda: wire.commands)

        lobby = (await ana.command(channel, "dimnjak new", deals=1)).message
        wire.weather.fail("POST", "/callback", 502, after_effect=True)
        join = await boris.click(lobby, "Join")
        assert not join.missed

        await bot.restart()  # kill -9
        await ana.click(lobby.latest, "Start")
        await wire.settle()
        print(ana.dm.messages[-1].text, boris.ephemerals(channel), wire.counts.under_global_limit)

Start reading at `wire`, `places`, `members` and `person`. What Discord leaves unpublished is in `assumptions` and
`limits`. With WIRE_RECORD set to a file's path, every request of a test run is appended to it.
"""

from tests.support.wire.errors import NotOffered
from tests.support.wire.interaction import TOKEN_PREFIX, Answer, Interaction
from tests.support.wire.launcher import allow_only_loopback
from tests.support.wire.limits import Rule
from tests.support.wire.message import NOBODY, PUBLIC, Message
from tests.support.wire.permissions import Permission
from tests.support.wire.person import Person
from tests.support.wire.process import BotProcess
from tests.support.wire.proxy import Proxy
from tests.support.wire.routing import Request
from tests.support.wire.waiting import happens, until
from tests.support.wire.wire import Wire

__all__ = [
    "NOBODY",
    "PUBLIC",
    "TOKEN_PREFIX",
    "Answer",
    "BotProcess",
    "Interaction",
    "Message",
    "NotOffered",
    "Permission",
    "Person",
    "Proxy",
    "Request",
    "Rule",
    "Wire",
    "allow_only_loopback",
    "happens",
    "until",
]

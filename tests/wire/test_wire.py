"""The wire against a real discord.py process."""

import signal

import pytest

from tests.support.wire import PUBLIC, Answer, BotProcess, NotOffered, Wire, until
from tests.support.wire.launcher import leaves_machine
from tests.support.wire.samples import TINY_BOT


async def test_people_use_a_bot_on_two_shards(tmp_path):
    async with Wire(shards=2, latency=0.04) as wire, BotProcess(wire, tmp_path, TINY_BOT) as bot:
        channel, thread = wire.add_channel(), wire.add_thread(wire.add_channel())
        assert wire.gateway.session_for(channel.guild) is not wire.gateway.session_for(thread.guild)
        ana, boris = wire.add_user("ana"), wire.add_user("boris", nickname="Bora")
        requests = []
        wire.on_request.append(requests.append)

        for place in channel, thread, ana.dm:
            first = (await ana.command(place, "tiny count", start=4)).message
            click = await ana.click(first, "More")
            assert (click.type, first.text, first.latest.text) == (Answer.UPDATE, "4", "5")
            assert click.made_at + 0.019 < click.dispatched_at < click.callback_at < click.answered_at - 0.019
        assert [request.audience for request in requests] == [PUBLIC] * 4 + [ana.id] * 2
        assert not any(request.under_global_limit for request in requests)

        typing = await ana.autocomplete(channel, "tiny greet", "word", word="zdr")
        await ana.command(channel, "tiny greet", who=boris, word=typing.choices[0]["value"])
        (letter,) = await until(lambda: boris.dm.messages)
        assert letter.files == {"card.png": b"\x00card"}
        assert [message.text for message in ana.ephemerals(channel)] == ["zdravo Bora"]
        assert boris.sees(channel) == channel.messages
        with pytest.raises(NotOffered):
            ana.command(channel, "tiny greet", who=boris)

        ana.chat(ana.dm, "needs the DM intent")
        ana.react(ana.chat(channel, "needs the content intent"), "🇦")
        await until(lambda: "reaction 🇦" in bot.output)
        assert bot.output.count("message from ana") == bot.output.count("message from ana: ''") == 1
        assert bot.output.count("message from Dimnjak") == 2

        loading = (await ana.command(channel, "tiny work")).message
        assert await until(lambda: loading.latest.text) == f"worker of {bot.pid}"
        assert "Traceback" not in bot.output
        assert await bot.interrupt() == 0


async def test_a_resume_replays_events_and_a_new_login_does_not(tmp_path):
    async with Wire() as wire:
        thread, ana = wire.add_thread(wire.add_channel()), wire.add_user("ana")
        async with BotProcess(wire, tmp_path, TINY_BOT) as bot:
            counter = (await ana.command(thread, "tiny count")).message

            await wire.drop_gateway(hold=0.3)
            click = await ana.click(counter, "More")
            assert click.dispatched_at - click.made_at > 0.2
            assert (wire.gateway.logins, wire.gateway.resumes, counter.latest.text) == (1, 1, "1")

            wire.weather.repeat_share = 1
            await ana.click(counter, "More")
            await until(lambda: wire.counts.by_error_code[40060])
            assert counter.latest.text == "1"  # the stale button asked for 1 again
            wire.weather.clear()

            await wire.drop_gateway(resumable=False)
            await until(lambda: wire.gateway.logins == 2)

            assert await bot.kill() == -signal.SIGKILL
            await until(lambda: not wire.gateway.all_connected())
            wire.answer_deadline = 0.1
            lost = await ana.click(counter.latest, "More")
            wire.answer_deadline = 3
            await bot.start()
            wire.weather.fail("POST", "/callback", 429)
            await ana.click(counter.latest, "More")
            assert (lost.missed, lost.dispatched_at, counter.latest.text) == (True, None, "2")
            assert await bot.terminate() == -signal.SIGTERM


async def test_a_moderator_removes_reactions(tmp_path):
    async with Wire() as wire, BotProcess(wire, tmp_path, TINY_BOT) as bot:
        ana, boris = wire.add_user("ana"), wire.add_user("boris")
        message = ana.chat(wire.add_channel(), "hello")
        for emoji in "🇦🇧":
            ana.react(message, emoji)
            boris.react(message, emoji)
        wire.remove_reaction(message, ana, "🇦")
        wire.clear_reactions(message, "🇧")
        assert message.reactions == {"🇦": {boris.id}}
        wire.clear_reactions(message)
        assert not message.reactions
        await until(lambda: f"removed 🇦 of {ana.id}\ncleared 🇧\ncleared all of {message.id}" in bot.output)


async def test_one_shard_is_down_while_the_other_answers(tmp_path):
    async with Wire(shards=2) as wire, BotProcess(wire, tmp_path, TINY_BOT):
        healthy, cut, ana = wire.add_channel(), wire.add_channel(), wire.add_user("ana")
        await ana.command(cut, "tiny count")
        await wire.drop_gateway(hold=1, shard=1)
        late = ana.command(cut, "tiny count")
        assert not (await ana.command(healthy, "tiny count")).missed
        assert not late.done
        assert (await late).dispatched_at - late.made_at > 0.8
        assert (wire.gateway.logins, wire.gateway.resumes) == (2, 1)


@pytest.mark.parametrize(
    ("event", "args", "leaves"),
    [
        ("socket.connect", (None, ("127.0.0.1", 80)), False),
        ("socket.connect", (None, ("::1", 80, 0, 0)), False),
        ("socket.connect", (None, "worker.sock"), False),
        ("socket.connect", (None, ("192.0.2.1", 443)), True),
        ("socket.sendto", (None, ("192.0.2.1", 53)), True),
        ("socket.getaddrinfo", (b"localhost", 80), False),
        ("socket.getaddrinfo", (None, 80), False),
        ("socket.getaddrinfo", ("127.0.0.1.example", 443), True),
        ("socket.gethostbyname", ("discord.example",), True),
        ("socket.getnameinfo", (("192.0.2.1", 80),), True),
    ],
)
def test_the_guard_knows_loopback(event, args, leaves):
    assert leaves_machine(event, args) is leaves

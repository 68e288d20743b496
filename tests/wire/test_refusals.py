"""Refusals and limits that a test switches on."""

import aiohttp
import pytest

from tests.support.wire import BotProcess, NotOffered, until
from tests.support.wire.gateway import Intent
from tests.support.wire.samples import (
    EMOJI,
    HELLO,
    TINY_BOT,
    board,
    callback,
    emojis,
    messages,
    path_of,
    row,
    text,
    v2,
    webhook,
)


async def test_a_dm_is_refused_at_either_step(wire, api):
    ana = wire.add_user("ana")

    async def steps():
        opened = await api("POST", "/users/@me/channels", {"recipient_id": str(ana.id)})
        return [(each.status, each.code) for each in (opened, await api("POST", messages(ana.dm), HELLO))]

    ana.refuse_dms(40003, at="open")
    assert await steps() == [(400, 40003), (200, None)]
    ana.refuse_dms(None, at="open")
    ana.refuse_dms(50278)
    assert await steps() == [(200, None), (403, 50278)]


async def test_the_tokens_of_a_channel_share_the_webhook_limit(wire, api):
    wire.assumed.webhook_limit = True
    message = board(wire)
    first, second = (wire.add_user(name).click(message, "Tap") for name in ("ana", "boris"))
    for click in first, second:
        await api("POST", callback(click), {"type": 6})
    edits = [await api("PATCH", webhook(wire, first, "@original"), HELLO) for _ in range(31)]
    assert [edit.status for edit in edits] == [200] * 30 + [429]
    assert (await api("POST", webhook(wire, second), HELLO)).json["retry_after"] > 30
    assert (await api("PATCH", path_of(message), HELLO)).status == 200


async def test_a_blocked_address_reaches_nothing(wire, api):
    click = wire.add_user("ana").click(board(wire), "Tap")
    wire.weather.block(3600)
    for reply in await api("GET", "/users/@me"), await api("POST", callback(click), {"type": 6}):
        assert (reply.status, reply.json, "Via" in reply.headers) == (429, {}, False)
        assert 3590 < int(reply.headers["Retry-After"]) <= 3600
    async with aiohttp.ClientSession() as session:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await session.ws_connect(wire.gateway.url)
    assert (wire.counts.rate_limited, wire.gateway.blocked_handshakes) == ({"cloudflare": 2}, 1)
    wire.clock.ahead = 3600
    assert (await api("GET", "/users/@me")).status == 200


async def test_an_upload_is_refused(wire, api):
    path = messages(wire.add_channel())

    async def upload(size):
        form = aiohttp.FormData()
        form.add_field("files[0]", b"x" * size, filename="export.json")
        reply = await api("POST", path, data=form)
        return reply.status, reply.code

    wire.upload_limit = 10
    assert [await upload(10), await upload(11)] == [(200, None), (413, 40005)]
    wire.weather.refuses_uploads = True
    assert await upload(1) == (413, 40005)


async def test_labels_may_count_as_text(wire, api):
    path, body = messages(wire.add_channel()), v2(text(3998), row("a", label="Tap"))
    assert (await api("POST", path, body)).status == 200
    wire.assumed.labels_count_as_text = True
    assert (await api("POST", path, body)).code == 50035


async def test_the_user_agent_is_checked(wire, api):
    click, other = wire.add_user("ana").click(board(wire), "Tap"), {"User-Agent": "Python"}
    assert (await api("GET", "/users/@me", headers=other)).code == 40333
    assert (await api("POST", callback(click), {"type": 6}, other)).status == 204
    wire.assumed.user_agent_with_interaction_token = True
    assert (await api("POST", webhook(wire, click), HELLO, other)).code == 40333


async def test_only_known_emojis_go_on_buttons_and_reactions(wire, api):
    id = (await api("POST", emojis(wire), EMOJI)).json["id"]
    buttons = row("a")
    buttons["components"][0]["emoji"] = {"id": id, "name": "ace"}

    async def codes():
        path = path_of(board(wire))
        edit = await api("PATCH", path, {"components": [buttons]})
        return edit.code, (await api("PUT", f"{path}/reactions/ace:{id}/@me")).code

    assert await codes() == (None, None)
    await api("DELETE", f"{emojis(wire)}/{id}")
    assert await codes() == (50035, 10014)


async def test_one_persons_taps_may_be_kept_apart(wire, api):
    wire.assumed.taps_overlap = False
    message, ana = board(wire), wire.add_user("ana")
    first = ana.click(message, "Tap")
    with pytest.raises(NotOffered):
        ana.click(message, "Tap")
    assert wire.add_user("boris").click(message, "Tap").id != first.id
    await api("POST", callback(first), {"type": 6})
    assert ana.click(message, "Tap").id != first.id


async def test_the_gateway_closes_with_a_code(wire, tmp_path):
    async with BotProcess(wire, tmp_path, TINY_BOT) as bot:
        await wire.close_gateway(4008)
        await until(lambda: wire.gateway.resumes)
        await wire.close_gateway(4004)
        assert await bot.wait_exit() == 1
        assert "closed with 4004" in bot.output


async def test_a_login_is_closed_for_a_privileged_intent_or_by_a_lasting_refusal(wire):
    async def log_in(intents):
        async with aiohttp.ClientSession() as session, session.ws_connect(wire.gateway.url) as socket:
            await socket.receive()
            await socket.send_json({"op": 2, "d": {"token": wire.token, "intents": intents}})
            answer = await socket.receive()
            return answer.json()["t"] if answer.type is aiohttp.WSMsgType.TEXT else answer.data

    assert await log_in(Intent.GUILD_MEMBERS) == 4014
    wire.application.flags = 1 << 15
    assert await log_in(Intent.GUILD_MEMBERS) == "READY"
    await wire.close_gateway(4011, lasting=True)
    assert await log_in(0) == 4011

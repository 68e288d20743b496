"""The wire's REST rules, asked directly."""

import asyncio

import pytest

from tests.support.wire import NOBODY, Permission, Rule, until
from tests.support.wire.samples import HELLO, board, callback, messages, path_of, row, text, v2, webhook


@pytest.mark.parametrize(
    ("fits", "too_much"),
    [
        (v2(*[text(1)] * 40), v2({"type": 17, "components": [text(1)] * 40})),
        (v2(text(2000), text(2000)), v2(text(2000), text(2001))),
        (v2(row(*"abcde")), v2(row(*"abcdef"))),
        (v2(row("a"), row("b")), v2(row("a"), row("a"))),
        (v2(row("x" * 100)), v2(row("x" * 101))),
        (v2(row("a", label="x" * 80)), v2(row("a", label="x" * 81))),
        ({"content": "x" * 2000}, {"content": "x" * 2001}),
        (v2(text(1)), v2(text(1)) | HELLO),
        ({"components": [row("a")]}, {"components": [text(1)]}),
        (v2(text(1)), v2({"type": 13, "file": {"url": "attachment://absent.json"}})),
    ],
)
async def test_size_limits(wire, api, fits, too_much):
    path = messages(wire.add_channel())
    assert (await api("POST", path, fits)).status == 200
    assert (await api("POST", path, too_much)).code == 50035


async def test_a_token_lives_from_its_answer_until_it_expires(wire, api):
    message, requests = board(wire), []
    wire.on_request.append(requests.append)
    click = wire.add_user("ana").click(message, "Tap")
    original = webhook(wire, click, "@original")
    assert (await api("PATCH", original, HELLO)).code == 10015
    assert (await api("POST", callback(click), {"type": 6})).status == 204
    assert (await api("POST", callback(click), {"type": 6})).code == 40060
    await api("PATCH", original, {"content": "edited"})
    assert message.latest.text == "edited"

    secret = (await api("POST", webhook(wire, click), HELLO | {"flags": 64})).json["id"]
    assert (await api("PATCH", f"{messages(message.channel)}/{secret}", HELLO)).code == 10008
    assert (await api("DELETE", webhook(wire, click, secret))).status == 204
    assert requests[-1].audience == click.user.id

    wire.token_lifetime = 0
    assert (await api("PATCH", original, HELLO)).code == 50027
    wire.prune()
    assert (await api("PATCH", original, HELLO)).code == 50027
    assert requests[-1].audience == NOBODY


async def test_a_late_answer_is_refused(wire, api):
    wire.answer_deadline = 0.01
    click = await wire.add_user("ana").click(board(wire), "Tap")
    assert click.missed
    assert (await api("POST", callback(click), {"type": 6})).code == 10062


async def test_places_that_refuse_the_bot(wire, api):
    async def send(place):
        return (await api("POST", messages(place), HELLO)).code

    assert await send(wire.add_user("ana", dms_closed=True).dm) == 50007
    channel = wire.add_channel()
    thread = wire.add_thread(channel)
    message = wire.post(thread, HELLO, {})
    wire.set_archived(thread)
    assert (await api("PATCH", path_of(message), HELLO)).code == 50083
    wire.deny(channel, Permission.SEND_MESSAGES)
    assert (await send(channel), await send(thread), thread.archived) == (50013, None, False)
    wire.delete_channel(thread)
    assert await send(thread) == 10003
    wire.remove_bot(channel.guild)
    assert await send(channel) == 50001
    assert (await api("GET", "/users/@me", headers={"Authorization": "Bot another"})).status == 401


async def test_caps_on_reactions_and_old_edits(wire, api):
    path = path_of(board(wire))
    codes = [(await api("PUT", f"{path}/reactions/{chr(0x1F1E6 + n)}/@me")).code for n in range(21)]
    assert codes == [None] * 20 + [30010]
    wire.limits.old_message_age = 0
    edits = [await api("PATCH", path, HELLO) for _ in range(4)]
    assert [(edit.status, edit.code) for edit in edits] == [(200, None)] * 3 + [(429, 30046)]


async def test_rate_limits(wire, api):
    wire.limits.enabled = True
    wire.limits.rules["global"] = Rule(7, 60)
    message = board(wire)
    replies = [await api("POST", messages(message.channel), HELLO) for _ in range(6)]
    assert [reply.headers["X-RateLimit-Remaining"] for reply in replies] == list("432100")
    assert (replies[-1].status, "Via" in replies[-1].headers) == (429, True)
    assert (await api("POST", messages(wire.add_channel()), HELLO)).status == 200
    assert (await api("GET", "/users/@me")).json["global"] is True
    click = wire.add_user("ana").click(message, "Tap")
    assert (await api("POST", callback(click), {"type": 6})).status == 204
    assert wire.counts.rate_limited == {"user": 1, "global": 1}


async def test_a_nonce_survives_a_failure_after_the_effect(wire, api):
    channel, body = wire.add_channel(), HELLO | {"nonce": "n", "enforce_nonce": True}
    wire.weather.fail("POST", "/messages$", 502, after_effect=True)
    assert (await api("POST", messages(channel), body)).status == 502
    (posted,) = channel.messages
    assert (await api("POST", messages(channel), body)).json["id"] == str(posted.id)
    assert channel.messages == [posted]


async def test_a_slow_edit_lands_last(wire, api):
    message = board(wire)
    slow = wire.weather.delay("PATCH", "/messages/", 0.4)
    first = asyncio.create_task(api("PATCH", path_of(message), {"content": "first"}))
    await until(lambda: not slow.times)
    await api("PATCH", path_of(message), {"content": "second"})
    await first
    assert message.latest.text == "first"

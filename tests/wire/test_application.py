"""The application's settings, and a change to another application."""

import pytest

from tests.support.wire import NotOffered
from tests.support.wire.samples import EMOJI, HELLO, board, commands, emojis, events, messages, path_of, register


async def test_the_settings_are_reported(wire, api):
    wire.application.privacy_policy_url = None
    wire.application.bot_public = False
    found = (await api("GET", "/applications/@me")).json
    assert "privacy_policy_url" not in found
    assert (found["bot_public"], found["interactions_endpoint_url"]) == (False, None)
    assert "bot" in found["integration_types_config"]["0"]["oauth2_install_params"]["scopes"]


async def test_an_endpoint_takes_interactions_off_the_gateway(wire):
    message = board(wire)
    heard = events(wire)
    wire.application.interactions_endpoint_url = "https://example.invalid/interactions"
    wire.answer_deadline = 0.01
    assert (await wire.add_user("ana").click(message, "Tap")).missed
    assert not heard


async def test_an_emoji_is_deleted_once(wire, api):
    path = f"{emojis(wire)}/{(await api('POST', emojis(wire), EMOJI)).json['id']}"
    assert [(await api("DELETE", path)).code for _ in range(2)] == [None, 10014]
    assert not wire.emojis


@pytest.mark.parametrize(("old_dms_exist", "code"), [(False, 10003), (True, 50001)])
async def test_another_application_has_nothing_of_the_old_one(wire, api, old_dms_exist, code):
    message, ana = board(wire), wire.add_user("ana")
    await register(wire, api)
    await api("POST", emojis(wire), EMOJI)
    old_dm, old_commands, old_token = ana.dm, commands(wire), wire.token
    await wire.switch_application(old_dms_exist=old_dms_exist)

    assert (await api("GET", "/users/@me", headers={"Authorization": f"Bot {old_token}"})).status == 401
    assert (await api("GET", old_commands)).code == 50001
    assert wire.commands == wire.emojis == {}
    assert [(await api("POST", messages(dm), HELLO)).code for dm in (old_dm, ana.dm)] == [code, None]
    assert (await api("PATCH", path_of(message), HELLO)).code == 50005
    with pytest.raises(NotOffered):
        ana.click(message, "Tap")

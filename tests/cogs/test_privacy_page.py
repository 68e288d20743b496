"""The way from the bot to its privacy policy, and the page's claim about chat."""

import pytest

from cogs.account.privacy_page import PAGE
from cogs.host.client import Client
from tests.support.privacy_page import privacy_buttons, read_privacy_page
from tests.support.wire import BotProcess, Wire


async def test_the_hosts_own_policy_is_linked(tmp_path):
    async with Wire(rate_limits=False) as wire, BotProcess(wire, tmp_path):
        buttons = await privacy_buttons(wire, wire.add_user("ana"))
    assert [button["url"] for _, button in buttons] == [wire.application.privacy_policy_url] * 2


@pytest.mark.parametrize("url", [None, "https://example.invalid/" + "too-long" * 70], ids=["none", "unusable"])
async def test_otherwise_the_whole_page_is_read_in_discord(tmp_path, url):
    async with Wire(rate_limits=False) as wire:
        wire.application.privacy_policy_url = url
        async with BotProcess(wire, tmp_path):
            shown = await read_privacy_page(wire)
    assert "|" not in shown and ".md)" not in shown
    for line in PAGE.read_text("utf-8").splitlines():
        if (
            line.startswith("| ")
            and "---" not in line
            and "](" not in line
            and not line.startswith(("| About", "| Data"))
        ):
            assert all(cell.strip() in shown for cell in line.split("|")), line
        elif not line.startswith("|") and "](" not in line:
            assert line.strip("# ") in shown


def test_the_bot_does_not_ask_for_the_text_of_chat():
    intents = Client(None, None).intents
    assert (intents.guild_messages, intents.dm_messages, intents.message_content) == (True, True, False)

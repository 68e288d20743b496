"""Following the tutorial."""

import re

from cogs.transport.parts import Style
from data.language.voice import Voice
from tests.support.wire.message import walk

TAPS = 18


def coach(shown):
    return next(part["content"] for part in walk(shown.components) if part["type"] == 10)


def card_on(button):
    return button.get("emoji", {}).get("name", "").removeprefix("card_")


def pressable(shown):
    return [button for button in shown.buttons if not button.get("disabled")]


def asked(shown):
    """The buttons that the coach's words ask for and that can be pressed now."""
    words = coach(shown)
    order = re.search("👉 (.*)", words)[1]
    unpicked = [button for button in pressable(shown) if button["style"] != Style.PRIMARY]
    named = [button for button in pressable(shown) if f"**{button.get('label')}**" in order]
    is_race = any(button["custom_id"].endswith(":grab") for button in named)
    if is_race and shown.text.partition("✋")[2].count(":card_") < 4:
        named = []  # The cards come first.
    if named or "card_" in order:
        return named or [button for button in unpicked if f":card_{card_on(button)}:" in order]
    cards = [button for button in unpicked if card_on(button)]
    if run := re.search(r"\*\*(\d{4})", words):
        in_hand = shown.text.partition("✋")[2]
        return [button for button in cards if card_on(button)[0] in run[1] and f"_{card_on(button)}:" not in in_hand]
    return cards


def is_over(shown):
    return "/dimnjak new" in shown.text


async def press(friend, shown, button):
    answer = await friend.press_stale(shown, button["custom_id"])
    assert answer is None or answer.id == shown.id


async def begin(friend, language="en", *, in_dm=False):
    shown = await (friend.dm_command if in_dm else friend.command)("dimnjak rules")
    await friend.press(shown, Voice(language)("button.tutorial"))
    return shown


async def follow(friend, shown, *, until=is_over, choice=0):
    """Returns the text of each screen that was pressed."""
    seen = []
    while not until(shown):
        seen.append(shown.text)
        assert len(seen) <= TAPS
        await press(friend, shown, asked(shown)[choice])
    return seen

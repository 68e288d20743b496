"""The contributors' questionnaire, with a person who answers by what the wire shows them."""

import re
from pathlib import Path

import pytest

from tests.support.doctor import findings, reporting
from tests.support.wire import Permission, until

SCRIPT = Path(__file__).parents[1] / "questionnaire" / "__main__.py"
ANSWERS = {"Start", "Show it", "Yes", "Ping me now", "Send it", "Skip"}


class Host:
    """No client runs on the wire, so `notified` and `sees_deletion` say what theirs would do."""

    def __init__(self, wire, *, notified, sees_deletion):
        self.person, self.channel = wire.add_user("Ljubinka"), wire.add_channel()
        self.thread = wire.add_thread(self.channel, private=True)
        self.notified, self.sees_deletion = notified, sees_deletion
        self._answered = set()

    def question(self):
        for message in self.channel.messages[:1]:
            for button in message.buttons:
                if button["label"] in ANSWERS and button["custom_id"] not in self._answered:
                    return message, button
        return None

    async def answer(self, process):
        while await until(lambda: process.exit_code is not None or self.question(), 60) is not True:
            message, button = self.question()
            self._answered.add(button["custom_id"])
            if button["label"] == "Skip":
                self.person.command(self.thread, "dimnjak rules")
            else:
                no = button["label"] == "Yes" and not self._agrees(message)
                await self.person.click(message, "No" if no else button)

    def _agrees(self, question):
        if "picture" in question.text:
            return bool(question.files)
        if "grey button" in question.text:
            return bool(re.search(r"<:\w+:\d+>", question.text))
        if "ping" in question.text:
            return self.notified and self.channel.messages[-1].pings == {self.person.id}
        return self.sees_deletion


# By subject: what is reported if Discord behaves as the wire assumes, and if it does the opposite.
OBSERVATIONS = {
    "Token edits": ("all 35 were taken", "X-RateLimit-Scope shared"),
    "Button labels": ("do not count", "they count"),
    "Repeated nonce": ("returned the first", "a second message"),
    "File by token edit": ("attached and shown", "refused"),
    "File by update": ("attached and shown", "refused"),
    "Emoji by token edit": ("it survived", "it was lost"),
    "Follow-up's ping": ("it notified", "did not notify"),
    "Follow-up to a deleted message": ("original is gone", "like any other"),
    "Private thread": ("lacks nothing", "is 0x0, which lacks"),
    "Emoji upload": ("52 took", "52 took"),
}


@pytest.mark.parametrize("is_contrary", [False, True])
async def test_it_reports_how_discord_behaved_and_leaves_nothing(wire, first_start, tmp_path, is_contrary):
    host, assumed = Host(wire, notified=not is_contrary, sees_deletion=not is_contrary), wire.assumed
    if is_contrary:
        assumed.files_by_token_edit = assumed.files_by_update = False
        assumed.emojis_survive_token_edit = assumed.nonce_returns_first = False
        assumed.labels_count_as_text = True
        assumed.app_permissions_outside_thread = Permission.NONE
        wire.weather.fail("PATCH", "/webhooks/", 429, retry_after=0.01)
    async with reporting(wire, tmp_path, script=SCRIPT, args=[host.channel.id]) as process:
        await host.answer(process)
    assert process.exit_code == 0, process.output
    seen = findings(process.output, "seen")
    for subject, (usual, contrary) in OBSERVATIONS.items():
        assert (contrary if is_contrary else usual) in seen[subject]
    assert (host.channel.messages, wire.emojis) == ([], first_start.emojis)

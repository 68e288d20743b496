"""`bot.py doctor --channel`, with a person who answers by what the wire shows them."""

import re

import pytest

from cogs.host.doctor.channel_name import read_channel_id
from cogs.host.doctor.dialogue import PATIENCE
from data.settings import BadSetting
from tests.support.doctor import doctor, examined, findings
from tests.support.wire import TOKEN_PREFIX, BotProcess, Permission, Proxy, Rule, until
from tests.support.wire.limits import NO_LIMIT
from tests.support.wire.permissions import BOT_PERMISSIONS

ANSWERS = {"Start", "Show it", "Yes", "Ping me now", "Send it", "Skip"}


class Host:
    """No client runs on the wire, so `notified` and `sees_deletion` say what theirs would do."""

    def __init__(self, wire, channel=None, *, thread=None, notified=True, sees_deletion=True):
        self.person, self.channel, self.thread = wire.add_user("Ljubinka"), channel or wire.add_channel(), thread
        self.notified, self.sees_deletion = notified, sees_deletion
        self.presses = []
        self._answered = set()

    def question(self):
        for message in self.channel.messages[:1]:
            for button in message.buttons:
                if button["label"] in ANSWERS and button["custom_id"] not in self._answered:
                    return message, button
        return None

    async def answer(self, process, stop_at=None):
        while await until(lambda: process.exit_code is not None or self.question(), 60) is not True:
            message, button = self.question()
            if stop_at and stop_at in message.text:
                return
            self._answered.add(button["custom_id"])
            if button["label"] == "Skip" and self.thread:
                self.person.command(self.thread, "dimnjak rules")
            else:
                no = button["label"] == "Yes" and not self._agrees(message)
                self.presses.append(await self.person.click(message, "No" if no else button))

    def _agrees(self, question):
        if "picture" in question.text:
            return bool(question.files)
        if "grey button" in question.text:
            return bool(re.search(r"<:\w+:\d+>", question.text))
        if "ping" in question.text:
            return self.notified and self.channel.messages[-1].pings == {self.person.id}
        return self.sees_deletion


def assert_left_as_found(wire, first_start, channel):
    assert (channel.messages, wire.emojis, wire.commands) == ([], first_start.emojis, first_start.commands)


def assert_seen(report, expected):
    seen = findings(report, "seen")
    assert not {subject: seen.get(subject) for subject in expected if expected[subject] not in seen.get(subject, "")}


async def test_beside_a_running_bot_it_settles_everything_and_leaves_nothing(wire, first_start, tmp_path):
    channel = wire.add_channel()
    host = Host(wire, channel, thread=wire.add_thread(channel, private=True))
    wire.weather.repeat_share = 0.5
    link = f"https://discord.com/channels/{channel.guild.id}/{channel.id}"
    async with BotProcess(wire, tmp_path) as bot, doctor(wire, tmp_path, "--channel", link) as process:
        await host.answer(process)
        await until(lambda: host.person.ephemerals(host.thread))  # the doctor may end before the bot has answered
        report = process.output
        assert (process.exit_code, "WARNING" in bot.output) == (0, False), report + bot.output
    assert_seen(
        report,
        {
            "Token edits": "all 35 were taken",
            "39 components": "taken",
            "Button labels": "do not count",
            "Repeated nonce": "returned the first",
            "File by token edit": "attached and shown",
            "File by update": "attached and shown",
            "Emoji by token edit": "it survived",
            "Follow-up's ping": "it notified",
            "Follow-up to a deleted message": "original is gone",
            "Private thread": "lacks nothing",
            "Emoji upload": "52 took",
        },
    )
    assert "X-RateLimit-Remaining 999999 " in report
    assert_left_as_found(wire, first_start, channel)
    assert not any(press.missed for press in host.presses)
    assert not host.person.ephemerals(channel)  # the bot answered none of the doctor's buttons
    assert len(host.person.ephemerals(host.thread)) == 1  # and the doctor left the command to it
    secrets = wire.token, TOKEN_PREFIX, host.person.name, channel.guild.name, r"\d{17}"
    assert not [secret for secret in secrets if re.search(secret, report)]


async def test_through_a_proxy_each_finding_can_come_out_the_other_way(wire, first_start, tmp_path):
    channel, assumed = wire.add_channel(), wire.assumed
    host = Host(wire, channel, thread=wire.add_thread(channel, private=True), notified=False, sees_deletion=False)
    assumed.files_by_token_edit = assumed.files_by_update = False
    assumed.emojis_survive_token_edit = assumed.nonce_returns_first = False
    assumed.labels_count_as_text = assumed.webhook_limit = True
    assumed.most_components, assumed.app_permissions_outside_thread = 38, Permission.NONE
    wire.limits.rules["webhook"] = Rule(3, 1)

    def lift_the_limit_once_met(request):
        assumed.webhook_limit &= request.status != 429

    wire.on_request.append(lift_the_limit_once_met)
    wire.weather.fail("POST", "/emojis", 429, retry_after=0.01)
    async with Proxy(wire) as proxy, doctor(wire, tmp_path, "--channel", f"<#{channel.id}>", env=proxy.env) as process:
        await host.answer(process)
    assert (len(proxy.requests), proxy.websockets) == (wire.counts.requests, 1)
    assert process.exit_code == 0, process.output
    assert_seen(
        process.output,
        {
            "Token edits": "X-RateLimit-Scope shared",
            "39 components": "refused",
            "Button labels": "they count",
            "Repeated nonce": "a second message",
            "File by token edit": "refused",
            "File by update": "refused",
            "Emoji by token edit": "it was lost",
            "Follow-up's ping": "did not notify",
            "Follow-up to a deleted message": "like any other",
            "Private thread": "is 0x0, which lacks",
        },
    )
    assert_left_as_found(wire, first_start, channel)
    assert not any(press.missed for press in host.presses)


async def test_what_it_cannot_settle_it_does_not_claim(wire, first_start, tmp_path):
    guild = wire.add_guild(bot_permissions=BOT_PERMISSIONS | Permission.USE_EXTERNAL_EMOJIS)
    host = Host(wire, wire.add_thread(wire.add_channel(guild)))
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await host.answer(process, stop_at="private thread")
        stranger = await wire.add_user("boris").click(host.question()[0], "Skip")
        assert stranger.message.ephemeral and host.question()
        wire.weather.fail("POST", "/emojis", 400, code=30008, after_effect=True)
        await host.answer(process)
    assert (process.exit_code, list(findings(process.output, "?"))) == (3, ["Emoji upload"])
    assert findings(process.output, "note").keys() >= {"Emoji by token edit", "Private thread"}
    assert_left_as_found(wire, first_start, host.channel)


@pytest.mark.parametrize("how", ["interrupt", "terminate"])
async def test_a_signal_cleans_up_even_a_message_that_is_on_its_way(wire, first_start, tmp_path, how):
    host = Host(wire)
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await host.answer(process, stop_at="Next comes a ping")
        wire.weather.delay("POST", "/webhooks/", 1)
        await host.person.click(host.question()[0], "Ping me now")
        await until(lambda: len(host.channel.messages) == 2)
        assert len(wire.emojis) == 53
        assert await getattr(process, how)() == 130
    assert "Cleaning up" in findings(process.output, "ok")
    assert_left_as_found(wire, first_start, host.channel)


@pytest.mark.parametrize("wire", [{"movable_time": True, "shards": 2}], indirect=True)
async def test_it_gives_up_when_nobody_presses(wire, first_start, tmp_path):
    wire.add_guild()
    host = Host(wire)
    wire.emojis["doctor_0123456789ab"] = {"id": "1", "name": "doctor_0123456789ab"}  # of a run that was killed
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await until(host.question, 60)
        while process.exit_code is None and host.question():
            await wire.pass_time(PATIENCE + 1, quiet=0.5)
        assert await process.wait_exit() == 3
    assert "no button was pressed" in findings(process.output, "?")["Trials"]
    assert list(wire.gateway.sessions) == [1]
    assert_left_as_found(wire, first_start, host.channel)


async def test_posts_that_seemed_to_fail_are_deleted_too(wire, first_start, tmp_path):
    host = Host(wire)
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await until(host.question, 60)
        wire.weather.fail("POST", "/messages$", 503, after_effect=True)
        wire.weather.fail("POST", "/webhooks/", 502, after_effect=True)
        await host.answer(process)
    assert (process.exit_code, list(findings(process.output, "?"))) == (3, ["39 components"])
    assert_left_as_found(wire, first_start, host.channel)


async def test_a_press_is_answered_while_the_edit_that_asked_for_it_waits_out_a_rate_limit(wire, tmp_path):
    host = Host(wire)
    wire.limits.enabled, wire.limits.rules = True, {"other": NO_LIMIT, "global": NO_LIMIT, "edit": Rule(1, 600)}
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await host.answer(process, stop_at="Next comes a picture")
        assert not (await host.person.click(*host.question())).missed


async def test_it_says_what_it_could_not_delete(wire, tmp_path):
    host = Host(wire)
    wire.weather.fail("DELETE", "/messages/", 403, code=50001)
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await until(host.question, 60)
        await process.interrupt()
    assert "Delete the doctor's messages" in findings(process.output, "FIX")["Cleaning up"]


def denied(permissions):
    def make(wire):
        wire.deny(channel := wire.add_channel(), permissions)
        return channel.id

    return make


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda wire: 10**17, "no such channel"),
        (denied(Permission.VIEW_CHANNEL), "cannot see"),
        (denied(Permission.SEND_MESSAGES), "Send Messages"),
        (lambda wire: wire.add_voice_channel(connect=False).id, "Connect"),
        (lambda wire: wire.add_forum().id, "no chat"),
    ],
)
async def test_it_names_what_keeps_it_out_of_a_channel(wire, tmp_path, make, words):
    code, report = await examined(wire, tmp_path, "--channel", make(wire))
    (problem,) = findings(report, "FIX").values()
    assert code == 2
    assert words in problem
    assert {method for method, _ in wire.counts.by_route} == {"GET"}


@pytest.mark.parametrize(
    "pasted", ["{}", " <#{}> ", "'{}'", "https://canary.discord.com/channels/1/{}/2", "<discordapp.com/channels/1/{}/>"]
)
def test_a_channel_is_taken_as_people_paste_it(pasted):
    assert read_channel_id(pasted.format(10**18)) == 10**18


@pytest.mark.parametrize("pasted", ["", "#cards", "12", f"<@{10**18}>", f"https://discord.com/channels/{10**18}"])
def test_anything_else_gets_advice(pasted):
    with pytest.raises(BadSetting, match="Copy Link"):
        read_channel_id(pasted)

"""`bot.py doctor --channel`, with a host who presses what the screens ask for."""

import re

import pytest

from cogs.host.doctor.channel import read_channel_id
from cogs.host.doctor.findings import Verdict
from cogs.host.doctor.trial import PATIENCE, judge_speed
from data.settings import BadSetting
from tests.support.doctor import doctor, examined, findings
from tests.support.wire import TOKEN_PREFIX, BotProcess, Permission, Proxy, until

STEPS = ["Board", "Hand", "Fullest screen", "Last press", "Picture", "Hand by DM", "Cleaning up"]


class Host:
    def __init__(self, wire, channel=None):
        self.person, self.channel = wire.add_user("Ljubinka"), channel or wire.add_channel()
        self.pressed = []  # the ids of the buttons

    def asked_for(self):
        """The newest screen and a button on it, unless that has been pressed."""
        for message in self.person.sees(self.channel)[-1:]:
            for button in message.buttons[:1]:
                if button["custom_id"] not in self.pressed:
                    return message, button
        return None

    async def follow(self, process):
        while await until(lambda: process.exit_code is not None or self.asked_for(), 60) is not True:
            message, button = self.asked_for()
            self.pressed.append(button["custom_id"])
            self.person.click(message, button)


def passed(report):
    """On a busy machine, an answer's speed earns a note."""
    return [
        step for step in STEPS if step in findings(report, "ok") or "answered" in findings(report, "note").get(step, "")
    ]


async def waits_for_a_press(process):
    await until(lambda: "press My cards" in process.output, 60)


async def test_beside_a_running_bot_every_screen_arrives_and_nothing_is_left(wire, first_start, tmp_path):
    host = Host(wire)
    channel = host.channel
    wire.weather.repeat_share = 0.5
    link = f"https://discord.com/channels/{channel.guild.id}/{channel.id}"
    async with BotProcess(wire, tmp_path) as bot, doctor(wire, tmp_path, "--channel", link) as process:
        await waits_for_a_press(process)
        assert "<:card_" in channel.messages[0].text
        await host.follow(process)
        report = process.output
        assert (process.exit_code, passed(report), "WARNING" in bot.output) == (0, STEPS, False), report + bot.output
    (farewell,) = host.person.sees(channel)
    assert (farewell.ephemeral, bool(farewell.files), farewell.buttons) == (True, True, [])
    assert (len(host.pressed), host.person.dm.messages) == (3, [])
    assert (wire.emojis, wire.commands) == (first_start.emojis, first_start.commands)
    secrets = wire.token, TOKEN_PREFIX, host.person.name, channel.guild.name, r"\d{17}"
    assert not [secret for secret in secrets if re.search(secret, report)]


async def test_through_a_proxy_it_names_a_refused_picture_and_closed_dms(wire, tmp_path):
    host = Host(wire, wire.add_thread(wire.add_channel()))
    wire.emojis.pop("card_AS")
    wire.assumed.files_by_token_edit = False
    host.person.refuse_dms(50007)
    async with Proxy(wire) as proxy, doctor(wire, tmp_path, "--channel", host.channel.id, env=proxy.env) as process:
        await host.follow(process)
    assert (len(proxy.requests), proxy.websockets) == (wire.counts.requests, 2)
    assert (process.exit_code, list(findings(process.output, "FIX"))) == (2, ["Picture"]), process.output
    assert "Privacy Settings" in findings(process.output, "note")["Hand by DM"]


def failing(path, status, code):
    return lambda wire: wire.weather.fail("POST", path, status, code=code)


@pytest.mark.parametrize(
    ("plant", "step", "words"),
    [
        (lambda wire: setattr(wire.assumed, "most_components", 39), "Fullest screen", "Upgrade Dimnjak"),
        (failing("/callback", 404, 10062), "Hand", "within the 3 s"),
        (failing("/messages$", 400, 200000), "Board", "AutoMod"),
        (failing("/messages$", 403, 50013), "Board", "Permissions"),
    ],
)
async def test_it_stops_at_the_screen_that_is_refused_and_says_what_to_do(wire, tmp_path, plant, step, words):
    host = Host(wire)
    plant(wire)
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await host.follow(process)
    assert (process.exit_code, passed(process.output)) == (2, [*STEPS[: STEPS.index(step)], "Cleaning up"])
    assert words in findings(process.output, "FIX")[step]
    assert not host.channel.messages


def test_a_slow_answer_earns_a_note():
    assert [judge_speed(seconds).verdict for seconds in (0.2, 1.5)] == [Verdict.OK, Verdict.ADVICE]


@pytest.mark.parametrize("how", ["interrupt", "terminate"])
async def test_a_second_press_is_acknowledged_and_a_signal_cleans_up(wire, tmp_path, how):
    host, stranger = Host(wire), wire.add_user("Boris")
    async with doctor(wire, tmp_path, "--channel", host.channel.id) as process:
        await waits_for_a_press(process)
        (board,) = host.channel.messages
        await host.person.click(board, "My cards")
        assert not (await stranger.click(board, "My cards")).missed
        assert await getattr(process, how)() == 130
    assert "Cleaning up" in findings(process.output, "ok")
    assert not stranger.sees(host.channel)


@pytest.mark.parametrize("wire", [{"movable_time": True, "shards": 2}], indirect=True)
async def test_it_gives_up_when_nobody_presses_and_says_what_it_could_not_delete(wire, tmp_path):
    wire.add_guild()
    wire.weather.fail("DELETE", "/messages/", 403, code=50001)
    async with doctor(wire, tmp_path, "--channel", wire.add_channel().id) as process:
        await waits_for_a_press(process)
        while "no button was pressed" not in process.output:
            await wire.pass_time(PATIENCE + 1)
        await process.wait_exit()
    assert list(findings(process.output, "?")) == ["Trial"]
    assert "delete it" in findings(process.output, "FIX")["Cleaning up"]
    assert list(wire.gateway.sessions) == [1]


async def test_it_tells_of_a_post_that_seemed_to_fail(wire, tmp_path):
    wire.weather.fail("POST", "/messages$", 503, after_effect=True)
    _, report = await examined(wire, tmp_path, "--channel", wire.add_channel().id)
    assert (list(findings(report, "?")), list(findings(report, "FIX"))) == (["Board"], ["Cleaning up"])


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

"""Bans, kicks and time-outs."""

from datetime import datetime

import pytest

from tests.support.wire import NotOffered, Permission
from tests.support.wire.gateway import Intent
from tests.support.wire.samples import HELLO, board, events, messages, names


def member(guild, person):
    return f"/guilds/{guild.id}/members/{person.id}"


@pytest.mark.parametrize("removal", ["ban", "kick"])
async def test_someone_who_is_removed_keeps_only_the_buttons_in_their_dm(wire, api, removal):
    message, ana = board(wire), wire.add_user("ana")
    guild, panel = message.channel.guild, board(wire, ana.dm)
    assert (await api("GET", member(guild, ana))).json["communication_disabled_until"] is None
    getattr(wire, removal)(guild, ana)
    assert (await api("GET", member(guild, ana))).code == 10007
    with pytest.raises(NotOffered):
        ana.click(message, "Tap")
    assert ana.click(panel, "Tap").owners == {"0": "0"}
    assert (await api("POST", messages(ana.dm), HELLO)).code == 50278
    wire.remove_bot(guild)
    assert (await api("GET", member(guild, ana))).code == 10004


@pytest.mark.parametrize(
    ("intents", "permissions", "expected"),
    [
        (0, Permission.BAN_MEMBERS, []),
        (Intent.GUILD_MODERATION, Permission.NONE, []),
        (Intent.GUILD_MODERATION, Permission.VIEW_AUDIT_LOG, ["GUILD_BAN_ADD"]),
        (Intent.GUILD_MEMBERS, Permission.NONE, ["GUILD_MEMBER_REMOVE"]),
    ],
)
async def test_who_hears_of_a_ban(wire, intents, permissions, expected):
    guild = wire.add_guild(bot_permissions=permissions)
    heard = events(wire, intents)
    wire.ban(guild, wire.add_user("ana"))
    assert names(heard) == expected


async def test_a_time_out_lasts_until_its_end(wire, api):
    message, ana = board(wire), wire.add_user("ana")
    guild, heard = message.channel.guild, events(wire)
    wire.time_out(guild, ana, 600)
    end = (await api("GET", member(guild, ana))).json["communication_disabled_until"]
    assert datetime.fromisoformat(end).timestamp() == pytest.approx(wire.clock.now() + 600, abs=5)
    for act in (lambda: ana.click(message, "Tap"), lambda: ana.react(message, "🇦")):
        with pytest.raises(NotOffered):
            act()
    assert (await api("POST", messages(ana.dm), HELLO)).status == 200

    wire.assumed.clicks_while_timed_out = True
    ana.click(message, "Tap")
    ((_, event),) = heard
    assert event["member"]["communication_disabled_until"] == end
    assert int(event["member"]["permissions"]) == Permission.VIEW_CHANNEL | Permission.READ_MESSAGE_HISTORY
    wire.clock.ahead = 601
    assert ana.chat(message.channel, "back").latest

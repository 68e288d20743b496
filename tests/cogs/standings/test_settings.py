import pytest

from data.store.core.servers import ServerSettings
from tests.support.standings import manager


async def test_settings_outlast_a_restart_and_reach_new_tables(club):
    boss = manager(club)
    await boss.command("dimnjak-settings", language="sr", deals="3", ace="low")
    await boss.command("dimnjak-settings", turn_time="2min")
    await club.restart()
    await boss.command("dimnjak new")
    assert "3 deljenja · 2 min po potezu · Grabac na dugmadima · kec samo dole" in club.board().text


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("europe/belgrade", "Europe/Belgrade"),
        ("Београд", "Europe/Belgrade"),
        (" new york ", "America/New_York"),
        ("Beč", "Europe/Vienna"),
    ],
)
async def test_a_time_zone_is_read_by_its_name_or_its_city(club, typed, zone):
    boss = manager(club)
    assert f"`{zone}`" in (await boss.command("dimnjak-settings", time_zone=typed)).text
    offered = await boss.member.autocomplete(club.channel, "dimnjak-settings", "time_zone", typed)
    assert offered[0]["value"] == zone


@pytest.mark.parametrize(
    "bad",
    [
        {"time_zone": "Mars"},
        {"time_zone": "../x"},
        {"time_zone": "Etc/GMT+1"},
        {"deals": "99"},
    ],
)
async def test_one_bad_option_changes_nothing(club, bad):
    refusal = await manager(club).command("dimnjak-settings", language="sr", **bad)
    assert refusal.ephemeral
    assert refusal.text.startswith(("I know no time zone", "I cannot use"))
    assert club.servers.settings(club.guild.id) == ServerSettings()


async def test_settings_need_manage_server_at_every_click(club):
    boss, ana = manager(club), club.friend()
    assert "dimnjak-settings" not in ana.member.available_commands(club.channel)
    board = await ana.command("leaderboard")
    for custom_id in ("settings:close:1", "settings:language:sr"):
        assert "Manage Server" in (await ana.press_stale(board, custom_id)).text
    assert "**Season:** 1" in (await boss.command("dimnjak-settings")).text

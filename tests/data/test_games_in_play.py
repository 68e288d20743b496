"""Games that 2.0.0 left running go on through the real cogs, from the buttons that it had posted.

The fixture is what 2.0.0 wrote under simcord: its database, and the people, channels and messages of its server.
Each channel is named for the state of its table.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from simcord.builders import ChannelHandle

from data.store.core.migrating import migrate, migrations
from engine.options import DAY
from engine.rules import Rules
from engine.table.seat import Away, Present, Resigned
from tests.support.shown import Shown

FIXTURE = Path(__file__).parents[1] / "fixtures" / "in_play" / "2.0.0"
WORLD = json.loads((FIXTURE / "discord.json").read_text("utf-8"))


class Upgraded:
    """The server as 2.0.0 left it, a day later."""

    def __init__(self, club):
        self.club, self.backend = club, club.env.backend
        self.friends, self.channels = {}, {}
        self.backend.advance_clock(WORLD["saved_at"] + DAY - club.now)
        club.guild = club.env.create_guild("Kafana", id=WORLD["server"])
        for person in WORLD["people"]:
            self._add_person(person)
        for channel in WORLD["channels"]:
            self._add_channel(channel)

    def _next_id_is(self, value):
        ids, fresh = [value], self.backend.snowflake
        return patch.object(self.backend, "snowflake", lambda: ids.pop() if ids else fresh())

    def _add_person(self, person):
        with self._next_id_is(person["id"]):
            self.friends[person["name"]] = self.club.friend(person["name"])
        if person["dm"]:
            with self._next_id_is(person["dm"]):
                self.backend.get_dm_channel(person["id"])

    def _add_channel(self, channel):
        guild = self.club.guild
        with self._next_id_is(channel["id"]):
            if channel["parent"]:
                thread = self.backend.create_thread(channel["parent"], channel["name"], self.backend.bot_user.id)
                self.channels[channel["id"]] = ChannelHandle(self.club.env, guild, thread)
            else:
                self.channels[channel["name"]] = guild.create_text_channel(channel["name"])

    def _post(self, message):
        parts = {"components": message["components"], "flags": message["flags"], "broadcast": False}
        with self._next_id_is(message["id"]):
            return self.backend.create_message(
                message["channel"], self.backend.bot_user.id, message["content"], **parts
            )

    async def start(self, folder, *names):
        """Only these channels' tables are kept, since redrawing all of them for each test would be slow."""
        club, kept = self.club, [self.channels[name].id for name in names]
        if "cup" in names:
            kept += [channel["id"] for channel in WORLD["channels"] if channel["parent"]]
        club.channel = self.channels[names[0]]
        club.path = Path(shutil.copy(FIXTURE / "dimnjak.db", folder / "upgraded.db"))
        with closing(sqlite3.connect(club.path)) as db, db:
            for rows in ("live_tables", "live_tournaments"):
                db.execute(f"DELETE FROM {rows} WHERE channel_id NOT IN ({', '.join(map(str, kept))})")
        shown = [Shown(club.env, self._post(message)) for message in WORLD["messages"]]
        self.old_buttons = [(message, button) for message in shown for button in message.buttons]
        now = club.now
        with patch("time.time", lambda: now):
            migrate(club.path, migrations())
        await club.restart()
        await club.wait(1)

    async def press_old(self, name, label, channel_id=None):
        """A button as 2.0.0 drew it, in the channel or in this person's DMs."""
        friend = self.friends[name]
        places = (channel_id or self.club.channel.id, self.backend.dm_channels.get(friend.id))
        message, button = next(
            (message, button)
            for message, button in self.old_buttons
            if message.channel_id in places
            and (button.get("label") == label or button.get("custom_id", "").endswith(f":{label}"))
        )
        return await friend.press_stale(message, button["custom_id"])

    def people_at(self, channel=None):
        return [friend for friend in self.friends.values() if self.club.table(channel).is_playing(friend.id)]

    async def play_to_the_result(self, channel=None):
        await self.club.play_until("result", self.people_at(channel), channel=channel)
        return self.club.table(channel)


@pytest.fixture
def old(club):
    return Upgraded(club)


def statuses(table):
    return [type(seat.status) for seat in table.seats]


async def test_a_turn_goes_on_from_its_old_panel_with_a_fresh_clock_and_its_vote(club, old, tmp_path):
    await old.start(tmp_path, "turn")
    table = club.table()
    assert (table.stop_votes, table.clock.deadline) == ((2,), pytest.approx(club.now + 59, abs=1))
    assert table.options.rules.odzacar == "limited"
    await old.press_old("turn0", "Dalje")
    assert club.table().deal.turn == 1
    assert [message.id for message in club.public()] == [
        m["id"] for m in WORLD["messages"] if m["channel"] == club.channel.id
    ]
    assert len(old.friends["turn0"].dms) == 1
    assert len((await old.play_to_the_result()).phase.earned.ratings) == 3


async def test_an_odzacar_keeps_the_card_that_was_given(club, old, tmp_path):
    await old.start(tmp_path, "odzacar")
    assert club.table().deal.given == (None, "2C", None)
    for name, card in (("odzacar0", "KC"), ("odzacar2", "JS")):
        await old.press_old(name, card)
        await old.friends[name].move("give", (card,), by="commands")
    assert "2C" in club.table().deal.hands[0]


async def test_whoever_had_resigned_is_last(club, old, tmp_path):
    await old.start(tmp_path, "resigned")
    assert statuses(club.table()) == [Present, Present, Resigned]
    ratings = (await old.play_to_the_result()).phase.earned.ratings
    assert [change.after < change.before for change in ratings if change.seat == 2] == [True]


@pytest.mark.parametrize("name", ["standin", "gone"])
async def test_a_seat_that_the_computer_played_is_away_and_comes_back_by_its_old_button(club, old, tmp_path, name):
    await old.start(tmp_path, name)
    table = club.table()
    assert (statuses(table), 1 in table.awaited) == ([Present, Away, Present], False)
    await old.press_old(f"{name}1", "I'm back")
    assert statuses(club.table()) == [Present] * 3


async def test_a_race_goes_on_from_its_old_cards(club, old, tmp_path):
    await old.start(tmp_path, "race")
    card = club.table().deal.pool[0]
    await old.press_old("race0", card)
    assert club.bot.delivery.by_channel[club.channel.id].live.pool_picks[0].cards == (card,)
    await old.play_to_the_result()


async def test_a_race_alone_keeps_its_grabs_and_their_times(club, old, tmp_path):
    await old.start(tmp_path, "alone")
    assert club.table().phase.runs[0].grabs == ((2, ("4D", "5S", "6C", "7S")),)
    await old.press_old("alone1", "Race alone")
    assert set(club.table().phase.runs) == {0, 1}
    assert (await old.play_to_the_result()).match.raced_alone.racers[0].first_find == 2


@pytest.mark.parametrize("name", ["result", "closed"])
async def test_an_old_rematch_button_opens_a_lobby_for_the_same_players(club, old, tmp_path, name):
    await old.start(tmp_path, name)
    await old.press_old(f"{name}1", "Rematch")
    lobby = club.table()
    assert (lobby.stage, lobby.host.name) == ("lobby", f"{name}1")
    assert {person.name for person in lobby.phase.last_players} == {f"{name}0", f"{name}1"}


async def test_an_invitation_to_a_rematch_can_still_be_taken_up(club, old, tmp_path):
    await old.start(tmp_path, "rematch")
    assert club.requests("POST", "*/messages") == 0  # Nobody is invited again.
    await old.press_old("rematch0", "Join")
    await old.press_old("rematch1", "Start")
    assert (club.table().stage, club.table().match_number, len(club.table().seats)) == ("play", 2, 2)


async def test_a_solo_game_waits_its_seven_days(club, old, tmp_path):
    await old.start(tmp_path, "solo")
    assert club.table().clock.deadline == pytest.approx(club.now + 7 * DAY, abs=5)
    assert (await old.play_to_the_result()).phase.earned.ladder.played == 1


async def test_a_tournament_plays_its_round_out(club, old, tmp_path):
    await old.start(tmp_path, "cup")
    (live,) = club.bot.tournaments.by_venue.values()
    threads = [channel for key, channel in old.channels.items() if isinstance(key, int)]
    assert {game.table_id for game in live.tournament.playing} == {club.table(thread).id for thread in threads}
    assert live.tournament.deadline > club.now + 600
    assert str(threads[0].id) in json.dumps((await old.press_old(old.people_at(threads[0])[0].name, "My table")).parts)
    for thread in threads:
        await old.play_to_the_result(thread)
    assert live.tournament.stage == "break"


async def test_a_server_keeps_its_settings_but_for_the_old_default_of_odzacar(club, old, tmp_path):
    await old.start(tmp_path, "closed")
    settings = club.servers.settings(club.guild.id)
    assert (settings.time_zone, settings.options.turn_seconds) == ("Europe/Belgrade", 120)
    assert settings.options.rules == Rules(ace="high", odzacar="per_hand")


async def test_every_old_button_is_answered(club, old, tmp_path):
    names = ("gone", "race", "alone", "result", "rematch", "solo")
    await old.start(tmp_path, *names)
    for name in names:
        friend = old.friends[f"{name}0"]
        places = (old.channels[name].id, old.backend.dm_channels.get(friend.id))
        ids = [(shown, each["custom_id"]) for shown, each in old.old_buttons if "custom_id" in each]
        # One of each verb will do.
        by_verb = {tuple(id_.split(":")[:3]): (shown, id_) for shown, id_ in ids if shown.channel_id in places}
        assert by_verb
        for shown, custom_id in by_verb.values():
            await friend.press_stale(shown, custom_id)

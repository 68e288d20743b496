"""Parties in places that the bot can reach only through interactions."""

from contextlib import suppress

from tests.support import strategy
from tests.support.crowd.party import Party
from tests.support.screens import verbs
from tests.support.wire import NotOffered

TOKEN_DEAD, DAY = 16 * 60, 86400


class Correspondents(Party):
    """They come back when they like, press whatever was posted last, and play on the private panel that it opens."""

    def panel(self, person):
        return next((m for m in reversed(person.ephemerals(self.channel)) if "refresh" in verbs(m)), None)

    async def begin(self):
        while not (self.board() and "hand" in verbs(self.board())):
            await self.step()
        return self

    async def look(self, person):
        last = next(m for m in reversed(self.channel.messages) if "hand" in verbs(m))
        await self.send(person.click(last, strategy.enabled(last.buttons, "hand")[0]))
        await self.wire.settle(0.03)

    async def one_move(self, awaited):
        await self.look(awaited)
        with suppress(NotOffered):
            if (panel := self.panel(awaited)) and (move := strategy.next_move(panel.buttons)):
                self.note(awaited, await self.move(awaited, panel, *move), *move)


def party_in(trial, place, size=2, *, dms=False, **options):
    wire = trial.wire
    guild = {"no bot": lambda: wire.add_guild(has_bot=False), "no app": lambda: wire.add_guild(has_app=False)}.get(
        place, lambda: trial.guild
    )()
    channel = {
        "private thread": lambda: wire.add_thread(wire.add_channel(guild), private=True),
        "voice": lambda: wire.add_voice_channel(guild, connect=False),
        "group DM": wire.add_group_dm,
    }.get(place, lambda: wire.add_channel(guild))()
    party = trial.party(size, Correspondents, channel=channel, **options)
    party.people[0].has_user_install = place in ("no app", "group DM")  # only the host has the app
    for person in party.people:
        person.dms_closed = not dms
    if place == "group DM":
        channel.people = tuple(party.people)
    return party


def awaited(trial, party):
    table = trial.audit.table(party)
    return trial.wire.users[table.seats[table.awaited[0]].user_id] if table.stage == "play" else None

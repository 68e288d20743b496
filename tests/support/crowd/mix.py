"""What goes on beside a trial's tables: solo games, the daily puzzle, and one small tournament after another."""

import asyncio
from contextlib import suppress
from random import Random

from tests.support.crowd.entrants import Night
from tests.support.crowd.loner import Loner
from tests.support.crowd.puzzler import Puzzler
from tests.support.wire import until

KINDS = ("solo_in_dm", "solo_in_channel", "puzzle", "tournament")
TABLES_FOR_EACH = 10  # of the people who play alone in one way
ENTRANTS = 8
PATIENCE = 1500  # seconds, after which one counts as stuck
TAP_SECONDS = 0.35  # within the flood limit


class Mix:
    def __init__(self, trial, pace):
        self._trial, self._wire, self._audit, self._pace = trial, trial.wire, trial.audit, pace
        self._rng = Random(trial.rng.random())
        self.loners, self.puzzlers, self.nights, self._stuck = [], [], [], []
        self.puzzle_channel = self._wire.add_channel(trial.guild)
        self._audit.cardless.add(self.puzzle_channel.id)

    async def play(self, kinds, tables, goes_on):
        async def repeat(kind):
            while True:
                try:
                    await asyncio.wait_for(getattr(self, kind)(), PATIENCE)
                except TimeoutError:
                    self._stuck.append(kind)
                    self._audit.alarm("stuck beside the tables", kind)
                if not goes_on():
                    return

        at_once = -(-tables // TABLES_FOR_EACH)
        await asyncio.gather(*(repeat(k) for k in kinds for _ in range(1 if k == "tournament" else at_once)))

    async def solo_in_dm(self):
        await self._solo(in_dm=True)

    async def solo_in_channel(self):
        await self._solo(in_dm=False)

    async def _solo(self, *, in_dm):
        loner = Loner(self._wire, Random(self._rng.random()), in_dm=in_dm, pace=self._pace, guild=self._trial.guild)
        loner.odzacar_share = 0.05
        self._audit.watch(loner)
        self.loners.append(loner)
        await loner.play()

    async def puzzle(self):
        person = self._wire.add_user(f"D{len(self.puzzlers)}x")
        puzzler = Puzzler(
            self._wire, person, self.puzzle_channel, Random(self._rng.random()), min(self._pace * 2, TAP_SECONDS)
        )
        self.puzzlers.append(puzzler)
        await puzzler.play()

    async def tournament(self):
        night = Night(self._trial, ENTRANTS, self._pace, first=ENTRANTS * len(self.nights))
        night.no_shows = []
        self._audit.cardless.add(night.channel.id)
        self.nights.append(night)
        while not night.look():
            await night.organiser.command(night.channel, "dimnjak tournament", rounds=1, deals="1")
        await asyncio.gather(*(night.press(p, "Join", lambda p=p: night.has_joined(p)) for p in night.people))
        await night.press(night.organiser, "Start", lambda: night.look().stage != "signup")
        await night.keep_playing()
        with suppress(TimeoutError):  # which the report then shows
            await until(lambda: night.announced() and night.look() and not night.is_stored, 60)

    def counts(self):
        in_dm = sum(loner.over and not loner.channel.guild for loner in self.loners)
        return {
            "solo games in the DM": in_dm,
            "solo games in a channel": sum(loner.over for loner in self.loners) - in_dm,
            "solo moves checked": sum(loner.accepted.total() for loner in self.loners),
            "solo grabs": sum(race.total() for loner in self.loners for race in loner.grabs_on.values()),
            "puzzles": len(self.puzzlers),
            "puzzle grabs and undos checked": sum(puzzler.steps_shown for puzzler in self.puzzlers),
            "puzzles shared": sum(puzzler.shared for puzzler in self.puzzlers),
            "tournaments": len(self.nights),
            "tournament games": len(self._seated()),
            "tournament moves checked": sum(party.accepted.total() for party in self._seated()),
        }

    def faults(self):
        audit = self._audit
        dealt = [party for party in (*self.loners, *self._seated()) if (table := audit.table(party)) and table.deal]
        found = audit.check([party for party in dealt if party in self.loners], lambda loner: loner.faults(audit))
        found |= audit.check(dealt, lambda party: {"lost solo or tournament moves": audit.lost_moves(party)})
        for puzzler in self.puzzlers:
            for name, faults in puzzler.faults(audit).items():
                found[name] += faults
        found["stuck beside the tables"] = list(self._stuck)
        found["wrong champion"] = [fault for night in self.nights for fault in night.champion_faults()]
        return audit.alarms(found)

    def _seated(self):
        return [party for night in self.nights for party in night.parties.values()]

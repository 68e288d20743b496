"""Three ordeals for the real bot process. Each returns its counts, and under `faults` all that went wrong."""

import asyncio
from collections import Counter, deque
from contextlib import asynccontextmanager, closing, suppress
from itertools import count
from random import Random

from engine.combinations import combinations_in
from engine.events import Fumbled, Grabbed
from engine.record import replay
from tests import strategy
from tests.crowd.audit import Audit
from tests.crowd.party import Party, verbs
from tests.wire import BotProcess, NotOffered, Wire, until

PATIENCE = 900  # seconds, after which a table counts as stuck


class Trial:
    def __init__(self, wire, bot, seed):
        self.wire, self.bot, self.rng = wire, bot, Random(seed)
        self.audit = Audit(wire, bot.cwd / "dimnjak.db")
        self.guild = wire.add_guild()
        self.parties, self.stuck = [], []

    def party(self, size, kind=Party, **options):
        party = kind(self.wire, Random(self.rng.random()), size, guild=self.guild, **options)
        self.audit.watch(party)
        self.parties.append(party)
        return party

    async def play(self, party):
        try:
            await asyncio.wait_for(party.play(), PATIENCE)
        except TimeoutError:
            self.stuck.append(party.board() and party.board().text)

    def report(self, **faults):
        audit = self.audit
        faults |= {
            "stuck tables": self.stuck,
            "lost moves": [move for party in self.parties for move in audit.lost_moves(party)],
            "miscounted results": audit.miscounted(),
            "leaks": audit.leaks,
            "log lines": audit.log_faults(self.bot.output),
        }
        return {
            "tables": len(self.parties),
            "deals": audit.query("SELECT count(*) FROM deals")[0][0],
            "accepted moves checked": sum(party.accepted.total() for party in self.parties),
            "requests": self.wire.counts.requests,
            "requests with cards scanned": audit.scanned,
            "faults": {name: found for name, found in faults.items() if found},
        }


@asynccontextmanager
async def running(folder, seed=0, **weather):
    """The bot on a wire, with its commands registered and its emojis uploaded."""
    async with Wire(seed=seed, **weather) as wire, BotProcess(wire, folder) as bot:
        await until(lambda: wire.commands and len(wire.emojis) == 52, 60)
        await wire.settle()
        trial = Trial(wire, bot, seed)
        with closing(trial.audit):
            yield trial


async def kills(folder, *, times, tables, seed=0, pace=0.3):
    """`kill -9` at random instants, some during start-up, while tables play one match after another."""
    async with running(folder, seed, latency=(0.01, 0.1)) as trial:
        rng, killing = trial.rng, True

        async def keep_playing():
            while killing:
                party = trial.party(rng.randint(2, 5), by=rng.choice(["buttons"] * 3 + ["commands"]), pace=pace)
                party.odzacar_share = 0.05
                await trial.play(party)

        players = asyncio.gather(*(keep_playing() for _ in range(tables)))
        for _ in range(times):
            if rng.random() < 0.9:
                await trial.bot.wait_connected()
            await asyncio.sleep(rng.expovariate(1 / 2.5))
            await trial.bot.kill()
            await trial.bot.start(wait=False)
        killing = False
        await players
        short = [party.board().text for party in trial.parties if len(trial.audit.records(party)) != 1]
        damage = [row for row in trial.audit.query("PRAGMA integrity_check") if row != ("ok",)]
        return {"kills": times} | trial.report(**{"unfinished": short, "database damage": damage})


class Unruly(Party):
    """Some mash buttons, old ones too. Some vanish or walk out, and one only watches."""

    walk_out_share = 0.3  # of those who go; the rest just stop answering

    async def play(self):
        self.odzacar_share = 0.04
        self.spectator = self.wire.add_user("Watcher")
        self._seen = deque(maxlen=12)
        self._goes_after = self.rng.randrange(10, 120)
        for person in self.people:
            person.dms_closed = self.rng.random() < 0.1
        await super().play()

    async def step(self):
        rng, board = self.rng, self.board()
        if board and not board.selects and self.active:
            self._seen.extend((p, m) for p in self.people if (m := rng.choice([board, self.panel(p)])))
            if self._seen and rng.random() < 0.1:
                await asyncio.gather(*(self._mash(*rng.choice(self._seen)) for _ in range(rng.randint(2, 4))))
            if rng.random() < 0.05:
                await self._pry(board)
            self._goes_after -= 1
            if self._goes_after == 0 and rng.random() < 0.5:
                gone = self.active.pop(rng.randrange(len(self.active)))
                if rng.random() < self.walk_out_share:
                    await self._resign(gone)
        return await super().step()

    async def _resign(self, person):
        while not self.over and not await self._resigned(person):
            await asyncio.sleep(self.glance_every)

    async def _resigned(self, person):
        asked = (await person.command(self.channel, "dimnjak leave")).message
        if asked and "resign" in verbs(asked):
            asked = (await person.click(asked, "Resign")).message
        return asked and "You have resigned" in asked.text

    async def _mash(self, person, message):
        buttons = [b for b in message.buttons if strategy.fields(b)[:1] not in ([], ["leave"], ["rematch"])]
        buttons = [b for b in buttons if not b.get("disabled")]
        if person in self.active and buttons:
            button = self.rng.choice(buttons)
            with suppress(NotOffered):
                await asyncio.gather(*(self.send(person.click(message, button)) for _ in range(2)))

    async def _pry(self, board):
        option = self.rng.choice(["give", "take"])
        await self.rng.choice([self.spectator, *self.people]).autocomplete(self.channel, "swap", option)
        if strategy.enabled(board.buttons, "hand"):
            await self.spectator.click(board, "My cards")


async def storm(folder, *, deals, tables, seed=0, latency=2.0):
    """Failing requests, slow and repeated events, a gateway that drops, and unruly players."""
    async with running(folder, seed) as trial:
        rng, wire, audit, stale = trial.rng, trial.wire, trial.audit, []
        weather = wire.weather
        weather.latency, weather.failure_share, weather.repeat_share = (0, latency), 0.05, 0.05
        planned = 0

        async def keep_playing(delay):
            nonlocal planned
            await asyncio.sleep(delay)
            while planned < deals:
                length = rng.choice([1, 1, 1, 2]) if deals > 20 else 1
                planned += length
                size, by = rng.choice([2, 3, 3, 4, 4, 5, 8]), rng.choice(["buttons"] * 3 + ["commands"])
                party = trial.party(size, Unruly, by=by, deals=str(length), turn_time="15s")
                party.glance_every += latency / 8
                await trial.play(party)
                planned -= length - len(audit.records(party))
                for _ in range(120):  # the weather is still bad, so the last edits take their time
                    if not audit.stale_screens(party):
                        break
                    await asyncio.sleep(0.5)
                stale.extend(message.text for message in audit.stale_screens(party))

        async def drop_gateway():
            for number in count():
                await asyncio.sleep(rng.uniform(60, 120))
                await wire.drop_gateway(rng.uniform(0, 8), resumable=number % 3 < 2)

        dropping = asyncio.create_task(drop_gateway())
        await asyncio.gather(*(keep_playing(number / 3) for number in range(tables)))
        dropping.cancel()
        failed = sum(n for status, n in wire.counts.by_status.items() if status >= 500 or status == 429)
        return {"failed requests": failed} | trial.report(**{"stale screens": stale})


class Rivals(Party):
    """In Grabac everyone goes at once for a combination, and all of those share a card."""

    races = 0
    unanswered = ()

    async def race(self):
        pool, rng = self.pool(), self.rng
        options = list(combinations_in(pool, "both"))
        if not options:
            return False
        contested = rng.choice(rng.choice(options))
        options = [cards for cards in options if contested in cards]
        hands = {person: rng.sample(rng.choice(options), 4) for person in self.people}
        order = [person for person in self.people for _ in range(4)]
        rng.shuffle(order)
        taps = await asyncio.gather(*(self.send(person.click(*pool[hands[person].pop()])) for person in order))
        self.unanswered += tuple(tap.user.name for tap in taps if tap.missed)
        self.races += 1
        await until(lambda: contested not in self.pool(), 30)
        await asyncio.sleep(0.8)  # a person's pace, which the flood limit allows
        return True


async def races(folder, *, times, tables, seed=0):
    async with running(folder, seed, latency=(0.01, 0.1)) as trial:
        trial.wire.on_request.remove(trial.audit.scan)  # every card is face up

        async def keep_playing():
            while sum(party.races for party in trial.parties) < times:
                party = trial.party(8, Rivals)
                await trial.play(party)
                trial.audit.table(party)  # while it is still stored

        await asyncio.gather(*(keep_playing() for _ in range(tables)))
        twice, put_out, unequal = [], [], []
        for party in trial.parties:
            *_, deal = replay(trial.audit.records(party)[0])
            grabs = [event for event in deal.events if isinstance(event, Grabbed)]
            twice += [card for card, n in Counter(c for grab in grabs for c in grab.cards).items() if n > 1]
            put_out += [event for event in deal.events if isinstance(event, Fumbled)]
            unequal += [(party.races, len(grabs))] * (party.races != len(grabs))
        faults = {
            "scored twice": twice,
            "put out": put_out,
            "races without exactly one winner": unequal,
            "unanswered": [name for party in trial.parties for name in party.unanswered],
        }
        return {"races": sum(party.races for party in trial.parties)} | trial.report(**faults)

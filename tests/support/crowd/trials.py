"""Ordeals for the real bot process. Each returns its counts, and under `faults` all that went wrong."""

import asyncio
import traceback
from collections import Counter, deque
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from itertools import count
from random import Random

from cogs.common.markup import emoji_name
from engine.cards import DECK
from engine.combinations import combinations_in
from engine.events import Fumbled, Grabbed
from engine.record import replay
from engine.table.seat import Resigned
from tests.support import strategy
from tests.support.crowd.audit import Audit
from tests.support.crowd.evidence import journal
from tests.support.crowd.hunters import Hunters
from tests.support.crowd.mishaps import GRAB, Mishaps
from tests.support.crowd.mix import KINDS, Mix
from tests.support.crowd.party import Party
from tests.support.screens import verbs
from tests.support.wire import BotProcess, NotOffered, Rule, Wire, happens, until

PATIENCE = 900  # seconds, after which a table counts as stuck
REQUESTS_BETWEEN_KILLS = 30  # for each table, on average
REQUESTS_AT_START = 6
REQUESTS_TO_OPEN = 5  # from one table's start to the next one's
EXTRA_RACES = 20
SLOW_CLOCKS = ("5min", "24h", "off")


class Trial:
    def __init__(self, wire, bot, seed):
        self.wire, self.bot, self.rng = wire, bot, Random(seed)
        self.audit = Audit(wire, bot.cwd / "dimnjak.db")
        self.guild = wire.add_guild()
        self.parties, self.stuck = [], []
        self.provoked = ()  # words of the errors that the bot is right to log

    def party(self, size, kind=Party, **options):
        party = kind(self.wire, Random(self.rng.random()), size, guild=self.guild, **options)
        self.audit.watch(party)
        if kind is not Hunters and party.by == "buttons":
            party.on_panels = party.people[::2]
        self.parties.append(party)
        return party

    async def play(self, party):
        try:
            await asyncio.wait_for(party.play(), PATIENCE)
        except TimeoutError:
            self.stuck.append(party.board() and party.board().text)
            self.audit.alarm("stuck tables", self.stuck[-1], party)

    def endings(self):
        """How many matches took each of the rarer ways."""
        seats = [seat for party in self.parties for seat in self.audit.table(party).seats]
        return {
            "races alone": sum(len({n for n, _ in self.audit.result_pings(party)}) for party in self.parties),
            "resignations": sum(seat.has_resigned for seat in seats),
            "of those by staying away": sum(seat.status == Resigned("staying_away") for seat in seats),
        }

    async def faults_in_telling(self):
        """The results of races alone, once they have had time to be told."""

        def faults_of(party):
            pings = self.audit.result_pings(party).items()
            return {
                "results not told": [key for key, times in pings if times == 0],
                "results told twice": [key for key, times in pings if times > 1],
            }

        await happens(lambda: not any(faults_of(party)["results not told"] for party in self.parties), 30)
        return self.audit.check(self.parties, faults_of)

    def report(self, **faults):
        audit, races = self.audit, [race for party in self.parties for race in party.grabs_on.values()]
        faults |= audit.check(self.parties, lambda party: {"lost moves": audit.lost_moves(party)})
        faults |= {
            "stuck tables": self.stuck,
            "miscounted results": audit.miscounted(),
            "leaks": audit.leaks,
            "log lines": [
                line for line in audit.log_faults(self.bot.output) if not any(words in line for words in self.provoked)
            ],
        }
        return {
            "tables": len(self.parties),
            "deals": audit.query("SELECT count(*) FROM deals")[0][0],
            "accepted moves checked": sum(party.accepted.total() for party in self.parties),
            "grabs on a panel": sum(race["panel"] for race in races),
            "races on both board and panels": sum(bool(race["panel"] and race["board"]) for race in races),
            "requests": self.wire.counts.requests,
            "requests with cards scanned": audit.scanned,
            "faults": audit.alarms(faults),
        }


@asynccontextmanager
async def running(folder, seed=0, *, clock_skew=None, until_ready=True, **weather):
    """The bot on a wire, with its commands registered. The emojis are there already, since uploads take a second."""
    wire = Wire(seed=seed, **weather)
    for card in DECK:
        wire.add_emoji(emoji_name(card))
    async with wire, BotProcess(wire, folder, clock_skew=clock_skew) as bot:
        await until(lambda: wire.commands, 60)
        await wire.settle(0.05)
        # Or else discord.py's `on_ready`, and what follows it, would come at any point of the test.
        if wire.movable_time and until_ready:
            await wire.pass_time(6, step=3, quiet=0.05)
        trial = Trial(wire, bot, seed)
        with closing(trial.audit):
            yield trial


@asynccontextmanager
async def ordeal(folder, seed=0, **weather):
    """Like `running`, with a journal of the requests, and with an alarm if the run breaks off or is interrupted."""
    async with running(folder, seed, **weather) as trial:
        with journal(trial.wire, folder):
            try:
                yield trial
            except BaseException:
                trial.audit.alarm("broke off", traceback.format_exc().splitlines())
                raise


class Quitters(Party):
    """One of them resigns along the way."""

    async def step(self):
        board = self.board()
        if board and "hand" in verbs(board) and self.active == self.people and self.rng.random() < 0.1:
            await self.resign(self.active.pop(self.rng.randrange(len(self.active))))
        return await super().step()


async def kills(folder, *, times, tables, seed=0, pace=0.3, beside=KINDS):
    """`kill -9` at random instants, some during start-up, while tables play one match after another."""
    async with ordeal(folder, seed, latency=(0.01, 0.1)) as trial:
        rng, killing = trial.rng, True

        async def keep_playing():
            while killing:
                number, by = len(trial.parties), rng.choice(["buttons"] * 3 + ["commands"])
                clock = rng.choice(SLOW_CLOCKS) if number % 3 == 0 else "60s"
                kind, least = (Quitters, 3) if number % 4 == 1 else (Party, 2)  # two must be left to finish the deal
                party = trial.party(rng.randint(least, 5), kind, by=by, pace=pace, turn_time=clock)
                party.odzacar_share = 0.05
                await trial.play(party)

        mix = Mix(trial, pace)
        players = asyncio.gather(*(keep_playing() for _ in range(tables)), mix.play(beside, tables, lambda: killing))
        for _ in range(times):
            if rng.random() < 0.9:
                await trial.bot.wait_connected()
                await _after_requests(trial.wire, rng.expovariate(1 / (REQUESTS_BETWEEN_KILLS * tables)))
            else:
                await _after_requests(trial.wire, rng.randrange(REQUESTS_AT_START))
            await trial.bot.kill()
            await trial.bot.start(wait=False)
        killing = False
        await players
        faults = await trial.faults_in_telling()
        unfinished = [party for party in trial.parties if len(trial.audit.records(party)) != 1]
        faults |= trial.audit.check(unfinished, lambda party: {"unfinished": [party.board().text]})
        damage = [row for row in trial.audit.query("PRAGMA integrity_check") if row != ("ok",)]
        faults |= mix.faults() | {"database damage": damage}
        return {"kills": times} | trial.endings() | mix.counts() | trial.report(**faults)


async def _after_requests(wire, count):
    due = wire.counts.requests + count
    await happens(lambda: wire.counts.requests >= due, 30)  # if the tables are stuck, the report says so


class Unruly(Party):
    """Some mash buttons, old ones too. Some vanish or walk out, and one only watches."""

    walk_out_share = 0.3  # of those who go; the rest just stop answering

    async def play(self):
        self.odzacar_share = 0.04
        self.races_alone = self.rng.random() < 0.8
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
                if rng.random() < self.walk_out_share or self.options["turn_time"] in SLOW_CLOCKS:
                    await self.resign(gone)
        return await super().step()

    async def _mash(self, person, message):
        spared = [], ["leave"], ["rematch"], ["join"]  # after the result, Join opens a rematch that nobody would play
        buttons = [b for b in message.buttons if strategy.fields(b)[:1] not in spared]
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


async def storm(folder, *, deals, tables, seed=0, latency=2.0, pace=0.3, beside=KINDS):
    """Failing requests, slow and repeated events, a gateway that drops, and unruly players."""
    async with ordeal(folder, seed) as trial:
        rng, wire, audit, stale = trial.rng, trial.wire, trial.audit, []
        weather = wire.weather
        weather.latency, weather.failure_share, weather.repeat_share = (0, latency), 0.05, 0.05
        planned = 0

        async def keep_playing(number):
            nonlocal planned
            await _after_requests(wire, REQUESTS_TO_OPEN * number)
            while planned < deals:
                length = rng.choice([1, 1, 1, 2]) if deals > 20 else 1
                planned += length
                size, by = rng.choice([2, 3, 3, 4, 4, 5, 8]), rng.choice(["buttons"] * 3 + ["commands"])
                clock = rng.choice(SLOW_CLOCKS) if len(trial.parties) % 4 == 0 else "15s"
                party = trial.party(size, Unruly, by=by, deals=str(length), turn_time=clock)
                await trial.play(party)
                planned -= length - len(audit.records(party))
                # The weather is still bad, so the last edits take their time.
                await happens(lambda party=party: not audit.stale_screens(party), 60)
                for message in audit.stale_screens(party):
                    stale.append((message.id, message.text))
                    audit.alarm("stale screens", stale[-1], party)

        async def drop_gateway():
            for number in count():
                await asyncio.sleep(rng.uniform(60, 120))  # only a long run gets this far
                await wire.drop_gateway(rng.uniform(0, 8), resumable=number % 3 < 2)

        dropping = asyncio.create_task(drop_gateway())
        mix = Mix(trial, pace)
        await asyncio.gather(
            *(keep_playing(number) for number in range(tables)), mix.play(beside, tables, lambda: planned < deals)
        )
        dropping.cancel()
        failed = sum(n for status, n in wire.counts.by_status.items() if status >= 500 or status == 429)
        faults = await trial.faults_in_telling()
        faults |= mix.faults() | {"stale screens": stale}
        return {"failed requests": failed} | trial.endings() | mix.counts() | trial.report(**faults)


class Rivals(Party):
    """In Grabac everyone picks a combination, all of which share a card, and then all press Grab at once."""

    races = 0
    unanswered = ()

    async def race(self):
        pool, rng = self.pool(), self.rng
        options = list(combinations_in(pool, "both"))
        # The sheets are revealed and redrawn one by one, so the screens may show only part of the pool, or an old one.
        cards_left = 4 * (len(self.people) + 1 - self.races)
        if not options or len(pool) != cards_left:
            return False
        contested = rng.choice(rng.choice(options))
        options = [cards for cards in options if contested in cards]
        hands = {person: rng.sample(rng.choice(options), 4) for person in self.people}
        order = [person for person in self.people for _ in range(4)]
        rng.shuffle(order)
        places = {person: pool | self.pool_on_panel(person) for person in self.people}
        self.grabs_on[self.races].update("panel" if self.pool_on_panel(person) else "board" for person in self.people)
        taps = await asyncio.gather(*(self.send(p.click(*places[p][hands[p].pop()])) for p in order))
        sheets = {person: places[person][contested][0] for person in rng.sample(self.people, len(self.people))}
        taps += await asyncio.gather(*(self.press_grab(person, sheet, "action") for person, sheet in sheets.items()))
        self.unanswered += tuple(tap.user.name for tap in taps if tap.missed)
        self.races += 1
        await until(lambda: len(self.pool()) <= cards_left - 4, 30)  # on every sheet
        return True


async def races(folder, *, times, tables, seed=0):
    async with ordeal(folder, seed, latency=(0.01, 0.1)) as trial:
        trial.wire.on_request.remove(trial.audit.scan)  # every card is face up

        async def keep_playing():
            while sum(party.races for party in trial.parties) < times:
                party = trial.party((8, 6)[len(trial.parties) % 2], Rivals)  # only the smaller pool fits a panel
                await trial.play(party)
                trial.audit.table(party)  # while it is still stored

        def faults_of(party):
            *_, deal = replay(trial.audit.records(party)[0])
            grabs = [event for event in deal.events if isinstance(event, Grabbed)]
            times_scored = Counter(card for grab in grabs for card in grab.cards)
            return {
                "scored twice": [card for card, times in times_scored.items() if times > 1],
                "put out": [event for event in deal.events if isinstance(event, Fumbled)],
                "races without exactly one winner": [(party.races, len(grabs))] if party.races != len(grabs) else [],
                "unanswered": list(party.unanswered),
            }

        await asyncio.gather(*(keep_playing() for _ in range(tables)))
        faults = trial.audit.check(trial.parties, faults_of)
        return {"races": sum(party.races for party in trial.parties)} | trial.report(**faults)


async def taps(folder, *, times, tables, seed=0, share=0.3, calm_seconds=15):
    """Whole Grabacs whose taps are lost, doubled and refused. A wrong four puts its player out, and only that."""
    async with ordeal(folder, seed, latency=(0.01, 0.05)) as trial:
        trial.wire.on_request.remove(trial.audit.scan)  # every card is face up
        trial.wire.limits.rules["react"] = Rule(50, 1)  # or laying out the letters would take most of the time
        trial.provoked = ("database is locked",)
        mishaps = Mishaps(trial, share, calm_seconds)

        def enough(grabac):
            """Tables race a little longer for the sake of a mishap that they have yet to meet."""
            beyond = sum(party.races for party in trial.parties) - times
            is_missing = any(kind.endswith((grabac, GRAB)) for kind in mishaps.missing)
            return beyond >= (EXTRA_RACES if is_missing else 0)

        async def keep_playing(number):
            await _after_requests(trial.wire, REQUESTS_TO_OPEN * number)
            # Each race on reactions takes 48 requests under the global limit, so few tables can.
            grabac = "reactions" if number % 5 == 0 else "buttons"
            while not enough(grabac):
                party = trial.party(11, Hunters, mishaps=mishaps, audit=trial.audit, grabac=grabac, deals="12")
                party.has_had_enough = partial(enough, grabac)
                await trial.play(party)
                trial.audit.table(party)  # while it is still stored

        def faults_of(party):
            return {
                "put out": party.put_out_unfairly(),
                "not put out by a wrong four": party.spared(),
                "picks not shown": party.picks_not_shown,
            }

        await asyncio.gather(*map(keep_playing, range(tables)))
        await mishaps.recovered()
        counts, faults = Counter(), trial.audit.check(trial.parties, faults_of)
        for party in trial.parties:
            counts.update({"races": party.races, f"races on {party.grab_by}": party.races}, **party.fours)
        figures = {
            "put out while aiming at a combination": len(faults["put out"]),
            "put out by their wrong four": counts["wrong fours grabbed"] - len(faults["not put out by a wrong four"]),
            "happened": dict(sorted(mishaps.happened.items())),
        }
        faults["never happened"] = mishaps.missing
        return dict(sorted(counts.items())) | figures | trial.report(**faults)

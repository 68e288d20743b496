"""A table of eleven, whose Grabac comes with the first Sulundar, and who tap in fours without looking up."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations

from engine.cards import in_order
from engine.combinations import kind_of
from engine.events import Fumbled, Grabbed
from engine.record import replay
from engine.table.state import RACING
from tests.support import strategy
from tests.support.crowd.party import Party
from tests.support.screens import line_of, offers, with_codes
from tests.support.wire import until

KEEN = 2  # the next four is one of so many people's, so that the same ones tap on


class Hunters(Party):
    """They aim only at real combinations, and never read their line or press Clear.

    Between their fours, while nobody else taps and nothing goes wrong, one may pick a wrong four on purpose.
    """

    def __init__(self, wire, rng, size, *, mishaps, audit, **options):
        super().__init__(wire, rng, size, **options)
        self.mishaps, self._audit = mishaps, audit
        self.on_reactions = options["grabac"] == "reactions"
        self.wrong_fours = []  # (deal number, name, cards)
        self.trails = defaultdict(list)  # by (deal number, name): the taps and what befell them, to explain a fault
        self.races = 0
        self.has_had_enough = lambda: False
        self._deal_number = 0
        self._order = []
        self._hunts = {}  # by person: the four under way
        self._ready_at = 0.0
        self._pressed_at = defaultdict(list)
        for person in self.people:
            person.dms_closed = True  # eleven DMs a deal would leave no room under the global limit

    @property
    def over(self):
        return super().over or (self.has_had_enough() and not self.pool())

    def touch(self, person, place):
        """One tap: the interaction, or None on reactions."""
        message, control = place
        self.count_presses(person)
        if not self.on_reactions:
            return person.click(message, control)
        (person.unreact if person.id in message.reactions.get(control, ()) else person.react)(message, control)
        return None

    def has_picked(self, person, cards):
        return with_codes(line_of(person, self.board().text)).endswith("✋ " + " ".join(cards))

    def count_presses(self, person, times=1):
        self._pressed_at[person] += [time.monotonic()] * times

    def trail(self, person):
        return self.trails[self._deal_number, person.name]

    async def race(self):
        rng, table = self.rng, self._audit.table(self)
        if table.stage not in RACING:  # the sheets have yet to go
            return False
        if table.match.deal_number != self._deal_number:
            await self._finish_hunts()
            self.races += 1
            self._deal_number, self._order = table.match.deal_number, rng.sample(self.people, len(self.people))
            if self.mishaps.wants(self, "wrong fours on a fresh line", 0.3):
                await self._pick_wrong(fresh=True)
        elif self.mishaps.wants(self, "wrong fours on a cleared line", 0.02):
            await self._pick_wrong(fresh=False)
        if idle := [person for person in self._order if person not in self._hunts][:KEEN]:
            person = rng.choice(idle)
            self._hunts[person] = asyncio.create_task(self._hunt(person))
        # Often the next sets out before this one is done.
        await asyncio.wait(self._hunts.values(), timeout=rng.uniform(0.1, 1.5), return_when=asyncio.FIRST_COMPLETED)
        self._hunts = {person: hunt for person, hunt in self._hunts.items() if not hunt.done() or hunt.result()}
        return True

    async def play(self):
        await super().play()
        await self._finish_hunts()

    def fumbles(self):
        """Who was put out with no wrong four of their own, and who was not for one."""
        table = self._audit.table(self)
        names, put_out = [player.name for player in table.seats], Counter()
        deals = {number: list(replay(record))[-1] for number, record in enumerate(self._audit.records(self), 1)}
        for number, deal in ({table.match.deal_number: table.deal} | deals).items():  # the last may be unfinished
            put_out.update((number, names[e.seat], e.cards) for e in deal.events if isinstance(e, Fumbled))
        meant = Counter(self.wrong_fours)
        return [
            [f"{self.options['grabac']}: {cards} of {' '.join(self.trails[n, name])}" for n, name, cards in found]
            for found in (put_out - meant, meant - put_out)
        ]

    async def _hunt(self, person):
        cards, trail = self._aim(person), self.trail(person)
        trail.append("|")
        for card in cards:
            if not (place := self.pool().get(card)):
                trail.append(f"({card} is gone)")
                self.mishaps.note(self, "fours given up for a card that was gone")
                return
            trail.append(card)
            await self.mishaps.tap(self, person, place, cards)
            await asyncio.sleep(self.rng.uniform(0.1, 0.2) if self.on_reactions else self.rng.uniform(0, 0.05))
        if set(cards) <= self.pool().keys() and self.rng.random() < 0.5:
            self._order.sort(key=lambda each: each is person)  # whoever is out of step may never score again

    async def _finish_hunts(self):
        await asyncio.gather(*self._hunts.values())
        self._hunts.clear()

    def _aim(self, person):
        pool = self.rng.sample(sorted(self.pool()), len(self.pool()))
        # What they have grabbed may still show, but they know that it is theirs.
        table = self._audit.table(self)
        grabs = [event for event in table.deal.events if isinstance(event, Grabbed)]
        own = {card for grab in grabs if grab.seat == table.seat_of(person.id) for card in grab.cards}
        pool = sorted((card for card in pool if card not in own), key=self.trail(person)[-4:].__contains__)
        cards = next(filter(None, (strategy.next_grab(pool[:size]) for size in (6, 9, 13))), ())
        return self.rng.sample(cards, len(cards))

    async def _pick_wrong(self, *, fresh):
        await self._finish_hunts()
        async with self.mishaps.calm() as calm_since:
            recently = time.monotonic() - 10
            rested = [p for p in self._order if sum(at > recently for at in self._pressed_at[p]) < 20]
            if not rested or (fresh and calm_since > self._ready_at) or len(self._order) < 8:
                return
            person = rested[0]
            if not fresh and not await self._clear(person):
                return
            # A sheet can lag, and a four with a card that is gone would be only late.
            table = self._audit.table(self)
            if table.stage not in RACING or table.seat_of(person.id) in table.deal.out:
                return
            if table.clock.deadline and table.clock.deadline < time.time() + 10:
                return
            pool = {
                card: (message, control)
                for card, (message, control) in self.pool().items()
                if card in table.deal.pool
                and not (self.on_reactions and person.id in message.reactions.get(control, ()))
            }
            fours = combinations(self.rng.sample(sorted(pool), len(pool)), 4)
            if cards := next((four for four in fours if not kind_of(four, "both")), None):
                await self._tap_wrong(person, cards, pool, "fresh" if fresh else "cleared")

    async def _clear(self, person):
        board = self.board()
        return offers(board, "pool") and not (await self.put_back(person, board)).missed

    async def _tap_wrong(self, person, cards, pool, line):
        self._order.remove(person)
        self.wrong_fours.append((self._deal_number, person.name, in_order(cards)))
        self.trail(person).extend([f"| (wrong, on a {line} line)", *cards])
        for card in cards:
            if (tap := await (self.touch(person, pool[card]) or asyncio.sleep(0.05))) and tap.missed:
                self.trail(person).append(f"({card} got no answer)")
        self.mishaps.note(self, f"wrong fours on a {line} line")
        with suppress(TimeoutError):  # which `fumbles` reports
            await until(lambda: "❌" in line_of(person, self.board().text))
        self.trail(person).append(f"(then: {with_codes(line_of(person, self.board().text))})")

    async def use(self, person, board, verb, command, role):
        # A board can still offer Ready after an outage that has hit the countdown, and so protected everyone.
        if verb == "ready" and self._audit.table(self).stage == "call":
            self._ready_at = time.monotonic()
        self.count_presses(person)
        return await super().use(person, board, verb, command, role)

    async def _fill_lobby(self, board):
        await super()._fill_lobby(board)
        return self.board() is not board  # with no pause between eleven joins

    async def take_turn(self, person, board):
        if f"👉 **{person.name}" not in board.text:
            return False
        moved = await super().take_turn(person, board)
        self.count_presses(person, 2)
        if (panel := self.panel(person)) and not strategy.next_move(panel.buttons):
            person.delete(panel)  # or all eleven would follow every move
            return False
        return moved

    def _may_have_lost_panel(self, person):
        return True

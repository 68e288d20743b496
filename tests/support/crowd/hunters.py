"""A table of eleven, whose Grabac comes with the first Sulundar, and who tap four cards and Grab without looking up."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations

from cogs.host.entrance import FLOOD_SECONDS
from engine.cards import in_order
from engine.combinations import kind_of
from engine.events import Fumbled, Grabbed
from engine.record import replay
from tests.support import strategy
from tests.support.crowd.mishaps import GRAB, PRELUDES, STRAYS
from tests.support.crowd.party import Party
from tests.support.screens import button_under_pool, line_of, with_codes
from tests.support.wire import NotOffered, happens

AT_ONCE = 4  # people who go for a four
FEWEST_LEFT = 5  # With so few still racing, nobody else goes out on purpose.
WRONG_SHARE = 0.25  # of the times that some have gone for a four
RESTED = 12  # With more presses than this just now, a person's next ones could be dropped as a flood.


class Hunters(Party):
    """They aim at real combinations, each time from empty picks, and `mishaps` spoils one of the five taps.

    In between, while nobody else at the table taps, one of them may grab a wrong four on purpose.
    """

    def __init__(self, wire, rng, size, *, mishaps, audit, **options):
        super().__init__(wire, rng, size, **options)
        self.grab_by = options["grabac"]
        self.races = 0
        self.fours = Counter()
        self.picks_not_shown = []
        self.has_had_enough = lambda: False
        self._mishaps, self._audit = mishaps, audit
        self._deal_number = 0
        self._racers = []  # who are not out, and whose picks are known to be empty
        self._wrong_fours = {}  # by (deal number, name, cards): whether the bot answered its Grab
        self._trails = defaultdict(list)  # by (deal number, name): the taps and what befell them, to explain a fault
        self._pressed_at = defaultdict(list)
        self._presses = defaultdict(list)  # by person, since they last aimed at a four
        self.on_interaction.append(lambda _, interaction, role: self.count_presses(interaction.user))
        for person in self.people:
            person.dms_closed = True  # eleven DMs a deal would leave no room under the global limit

    @property
    def over(self):
        return super().over or (self.has_had_enough() and not self.pool())

    def touch(self, person, place):
        """One tap: the interaction, or None on a reaction."""
        message, control = place
        self.count_presses(person)
        if not isinstance(control, str):
            self._presses[person].append(person.click(message, control))
            return self._presses[person][-1]
        (person.unreact if person.id in message.reactions.get(control, ()) else person.react)(message, control)
        return None

    def has_picked(self, person, cards):
        _, hand, picks = with_codes(line_of(person, self.board().text)).partition("✋ ")
        return bool(hand) and sorted(picks.split()) == sorted(cards)

    def count_presses(self, person, times=1):
        self._pressed_at[person] += [time.monotonic()] * times

    def trail(self, person):
        return self._trails[self._deal_number, person.name]

    def put_out_unfairly(self):
        """Those who were put out with no wrong four of their own."""
        return self._explained(self._fumbles() - self._wrong_fours.keys())

    def spared(self):
        """Those whose wrong four did not put them out."""
        return self._explained({four for four, was_heard in self._wrong_fours.items() if was_heard} - self._fumbles())

    async def race(self):
        await self._mishaps.recovered()
        table, rng = self._audit.table(self), self.rng
        if table.stage != "race":  # the sheets have yet to go
            return False
        if table.match.deal_number != self._deal_number:
            self.races += 1
            self._deal_number, self._racers = table.match.deal_number, list(self.people)
        places = self._places()
        if not places:
            return False
        aims = dict(zip(self._rested()[:AT_ONCE], self._aims(places), strict=False))
        # The first is left alone, so that the race never runs out of time.
        mishaps = [None, *(self._mishaps.choose(self) for _ in range(len(aims) - 1))]
        if len(aims) == 1 and rng.random() < 0.5:  # a race's last four is spoilt too
            mishaps = [self._mishaps.choose(self)]
        await asyncio.gather(*map(self._hunt, aims, aims.values(), mishaps, [places] * len(aims)))
        wanted = [prelude for prelude in PRELUDES if self._mishaps.is_missing(prelude, self.grab_by)]
        if (wanted or rng.random() < WRONG_SHARE) and len(self._racers) > FEWEST_LEFT:
            await self._grab_wrong(rng.choice(wanted or list(PRELUDES)))
        return bool(aims)

    def _places(self):
        """Grab and each card, with its message and control. A sheet can lag, so cards that are gone are left out."""
        table, board = self._audit.table(self), self.board()
        if table.stage != "race" or not (grab := button_under_pool(board)):
            return {}
        return {card: place for card, place in self.pool().items() if card in table.deal.pool} | {GRAB: (board, grab)}

    def _rested(self):
        since = time.monotonic() - FLOOD_SECONDS - 1
        rested = [person for person in self._racers if sum(at > since for at in self._pressed_at[person]) <= RESTED]
        return self.rng.sample(rested, len(rested))

    def _shuffled_cards(self, places):
        return self.rng.sample(sorted(places.keys() - {GRAB}), len(places) - 1)

    def _aims(self, places):
        """Combinations, of which a few share cards."""
        pool = self._shuffled_cards(places)
        while cards := next(filter(None, (strategy.next_grab(pool[:size]) for size in (6, 9, 13, len(pool)))), None):
            yield self.rng.sample(cards, len(cards))
            if self.rng.random() < 0.9:
                pool = [card for card in pool if card not in cards]

    async def _hunt(self, person, cards, mishap, places):
        mishaps, outages = self._mishaps, self._mishaps.outages
        is_stray = mishap is not None and mishap.kind in STRAYS
        began_in_outage = mishaps.is_in_outage
        self.trail(person).append("|")
        self._racers.remove(person)
        self.fours["combinations aimed at"] += 1
        self._presses[person].clear()

        def has_met_two_faults():
            """They can make a wrong four, so this person taps no more."""
            has_missed = any(press.missed for press in self._presses[person])
            return is_stray and (began_in_outage or mishaps.outages != outages or has_missed)

        if await mishaps.tap_all(self, person, cards, places, mishap, gives_up=has_met_two_faults):
            self.fours["combinations aimed at with a faulty tap"] += 1
        await mishaps.recovered()
        if has_met_two_faults():
            return
        if self._has_grabbed(person, cards) or await self._press_grab(person, places):
            self._racers.append(person)

    def _has_grabbed(self, person, cards):
        table = self._audit.table(self)
        own = [e.cards for e in table.deal.events if isinstance(e, Grabbed) and e.seat == table.seat_of(person.id)]
        return in_order(cards) in map(in_order, own)

    async def _press_grab(self, person, places):
        """Whether the bot took it, after which this person has no picks."""
        self.trail(person).append(GRAB)
        tap = await self.touch(person, places[GRAB])
        return not tap.missed and not (tap.message and tap.message.ephemeral)

    async def _grab_wrong(self, prelude):
        """Tap about, pick a wrong four, and press Grab once the line shows exactly those."""
        mishaps, outages = self._mishaps, self._mishaps.outages
        places, rested = self._places(), self._rested()
        if not rested or len(places) < 8 or mishaps.is_in_outage:
            return
        person = max(rested, key=lambda each: len(self.trail(each)))  # who has met the most mishaps
        pool = self._shuffled_cards(places)
        cards = next(four for four in combinations(pool, 4) if not kind_of(four, "both"))
        other = next(card for card in pool if card not in cards)
        self._racers.remove(person)
        self.trail(person).append(f"| ({prelude})")
        for tapped in PRELUDES[prelude](*cards, other):
            self.trail(person).append(tapped)
            if tap := self.touch(person, places[tapped]):
                await tap
            if mishaps.outages != outages or (tap and tap.missed):
                return  # Their picks are now unknown, so they tap no more.

        def is_cut_short():
            return mishaps.outages != outages or not self.pool()

        if not await happens(lambda: is_cut_short() or self.has_picked(person, cards), 20):
            self.picks_not_shown.append(f"{self.trail(person)}: {with_codes(line_of(person, self.board().text))}")
            self._audit.alarm("picks not shown", self.picks_not_shown[-1], self)
        elif not is_cut_short():
            four = self._deal_number, person.name, in_order(cards)
            # A kill may have dropped the picks before the Grab came.
            self._wrong_fours[four] = await self._press_grab(person, places) and mishaps.outages == outages
            if self._wrong_fours[four]:
                self.fours["wrong fours grabbed"] += 1
                mishaps.note(prelude, self.grab_by)

    def _fumbles(self):
        table = self._audit.table(self)
        finished = {number: list(replay(record))[-1] for number, record in enumerate(self._audit.records(self), 1)}
        deals = {table.match.deal_number: table.deal} | finished if table.match else {}
        return {
            (number, table.seats[event.seat].name, in_order(event.cards))
            for number, deal in deals.items()
            for event in deal.events
            if isinstance(event, Fumbled)
        }

    def _explained(self, fours):
        return [f"{self.grab_by}: {cards} of {' '.join(self._trails[number, name])}" for number, name, cards in fours]

    async def _fill_lobby(self, board):
        await super()._fill_lobby(board)
        return self.board() is not board  # with no pause between eleven joins

    async def get_ready(self, people, board):
        with suppress(NotOffered):
            await asyncio.gather(*(self.use(person, board, "ready", "grabac", "ready") for person in people))
        return False

    async def take_turn(self, person, board):
        if f"👉 **{person.name}" not in board.text:
            return False
        moved = await super().take_turn(person, board)
        if (panel := self.panel(person)) and not strategy.next_move(panel.buttons):
            person.delete(panel)  # or all eleven would follow every move
            return False
        return moved

    def _may_have_lost_panel(self, person):
        return True

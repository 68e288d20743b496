"""A seeded search over the histories of tables, each judged by `tests.support.oracle`.

    uv run python -m tests.bench.histories [--steps 1000000] [--seed 0]

A step is something that a person did and the table accepted, a computer's move, a timeout, a delivery or an outage.
Refusals and the storing of a wait's progress are counted apart.
"""

import argparse
import json
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from functools import partial
from math import inf
from random import Random

import msgspec

from data.store.core.migrating import migrations
from data.store.games.results import record_match
from engine.actions import Grab, Odzacar
from engine.combinations import combinations_in
from engine.computer import decide, first_grab
from engine.options import Options
from engine.rating import Skill
from engine.refusal import Refused
from engine.rules import Rules
from engine.table import absence, clock, live_race, match, race_alone, seating, timeouts
from engine.table.state import RUNNING, Player, Table
from engine.view import view_of
from tests.support.oracle import DAY, Oracle, debt_of

CLOCKS = (15, 60, 300, DAY, 0)
OUTAGES = (2, 45, 600, 3000, 4000, DAY, 8 * DAY, -20, -3600, -DAY)  # the negative are corrections of the clock
LEAGUE = range(1, 41)
EPOCH = 1_800_000_000
ANTICS = ("come_back", "vote", "unvote", "claim", "hand_over", "odzacar", "ready", "race_alone", "play")


class Diligent:
    """Moves in time, takes what the rules offer against those who do not, and sometimes agrees to stop."""

    def __init__(self, history, seat):
        self.history, self.seat, self.rng = history, seat, history.rng
        self.patience = self.rng.choice((0, 2, 5, 10, 25))  # visits until a persona shows its colours
        self.agreeable = self.rng.random() < 0.3

    def notices(self):
        """Seconds until they look at a table that has begun a new wait."""
        return self.rng.uniform(0.01, 0.95) * (self.history.oracle.least or DAY) * self.rng.choice((1e-4, 0.1, 1))

    def returns(self):
        return self.rng.uniform(0.3, 1.5) * self.history.pace

    def visit(self):
        self.patience -= 1
        return self.behave() if self.patience >= 0 else self.misbehave()

    def behave(self):
        agrees = self.agreeable and any(account.vote for account in self.history.oracle.people.values())
        return ["play", "hand_over", *["claim"] * (self.rng.random() < 0.3), *["vote"] * agrees]

    def misbehave(self):
        return self.behave()


class Forgetful(Diligent):
    """Votes to stop once, and plays on as if they had not."""

    def behave(self):
        return ["vote"] * (self.patience == 0) + ["play"]


class SoreLoser(Diligent):
    def misbehave(self):
        scores = self.history.table.deal.scores
        if scores[self.seat] == max(scores) > 0:
            return ["come_back", "unvote", *self.behave()]
        tricks = (["resign"], ["erase"], ["vote"], ["vote", "play"], ["come_back", "claim"], [])
        return self.rng.choices(tricks, (2, 1, 3, 3, 3, 8))[0]


class Troll(Diligent):
    """Does anything but move, and mostly at the last moment."""

    def notices(self):
        return super().notices() if self.rng.random() < 0.3 else 0.999 * (self.history.oracle.least or DAY)

    def misbehave(self):
        return ["come_back", self.rng.choice(ANTICS[:-1])]


class Vanisher(Diligent):
    def misbehave(self):
        if self.rng.random() < 0.02:
            self.patience = 10
            return ["come_back"]
        return []


class DailyFriend(Diligent):
    def notices(self):
        return inf

    def returns(self):
        return self.rng.uniform(20, 26) * 3600

    def misbehave(self):
        return ["come_back", "play", "play", "play"]


class Noise(Diligent):
    def misbehave(self):
        return [self.rng.choice((*ANTICS * 4, "resign", "erase"))]


PERSONAS = (Diligent, Diligent, Diligent, Forgetful, SoreLoser, SoreLoser, Troll, Vanisher, DailyFriend, Noise)


class History:
    """One match, with the part of the running bot: its computers, its deliveries and its timer."""

    def __init__(self, seed, counts):
        self.rng = rng = Random(seed)
        self.counts, self.offset = counts, EPOCH
        rules = Rules(odzacar=rng.choice(("limited", "limited", "free")))
        options = Options(rng.choice((1, 1, 2, 3)), rng.choice(CLOCKS), rng.choice(("buttons", "reactions")), rules)
        host, *guests = [Player(user, f"P{user}") for user in rng.sample(LEAGUE, rng.choice((2, 2, 2, 3, 3, 4, 5, 6)))]
        table = seating.open_table("1/1", host, "en", options, EPOCH, rng)
        for guest in guests:
            table = seating.join(table, guest, EPOCH)
        for _ in range(rng.choice((0, 0, 0, 0, 1, 2))):
            table = seating.add_computer(table, host.id, rng.choice(("easy", "normal")), EPOCH)
        self.table = match.start(table, host.id, EPOCH, rng)
        self.users = [player.id for player in self.table.players]
        self.oracle = Oracle(self.table)
        self.pace = options.turn_seconds or DAY
        cast = rng.choice((PERSONAS,) * 6 + ((Vanisher,), (Diligent, DailyFriend), (Forgetful, SoreLoser)))
        self.people = {seat: rng.choice(cast)(self, seat) for seat in self.oracle.people}
        self.agenda = {seat: person.returns() * rng.random() for seat, person in self.people.items()}
        self.agenda["outage"] = rng.expovariate(0.1 / self.pace)
        self.last = None
        self.plan(None)

    @property
    def now(self):
        return self.oracle.time + self.offset

    def run(self):
        while self.table.stage in RUNNING and not any(rule == "held" for rule, _ in self.oracle.faults):
            self.agenda["expire"] = clock.due_at(self.table) - self.offset + 0.001
            what = min(self.agenda, key=self.agenda.get)
            self.oracle.time = max(self.oracle.time + 1e-4, self.agenda.pop(what))
            if what in self.people:
                self.visit(what)
            elif isinstance(what, tuple):
                getattr(self, what[0])(what[1])
            else:
                getattr(self, what)()
        if self.table.stage not in RUNNING:
            self.oracle.judge_ending()

    def step(self, act, seat, after, detail=None):
        before = self.table
        quiet = act == "expire" and debt_of(after) == debt_of(before) and after.players == before.players
        self.counts["ticks" if quiet else "steps"] += 1
        self.counts[f"act.{act}"] += not quiet
        self.table, self.last = after, act
        self.oracle.saw(act, seat, after, detail)
        if after.stage in RUNNING and not quiet:
            self.plan(before)

    def soon(self, what, seconds):
        self.agenda[what] = min(self.agenda.get(what, inf), self.oracle.time + seconds)

    def plan(self, before):
        table, rng = self.table, self.rng
        for seat in absence.unwarned(table):
            self.soon(("warn", seat), 0.4)
        if before is None or table.deal is not before.deal or table.stage != before.stage:
            self.agenda.pop("computers", None)
        if table.stage == "play":
            self.soon("computers", 1.5)
        elif table.stage == "race" and (first := first_grab(table.deal, self.levels(), table.lot)):
            self.soon("computers", first[0])
        elif table.stage in ("laying", "reveal"):
            self.soon("show", 0.4)
        if before is None or debt_of(table) != debt_of(before):
            self.counts[f"wait.{self.oracle.kind}"] += 1
            for seat, person in self.people.items():
                if seat in table.awaited or table.stage == "race":
                    self.soon(seat, person.notices())
            if table.stage == "play" and rng.random() < 0.03:
                seconds = rng.uniform(0, 1.5 * self.pace)
                self.step("late_hand", None, clock.extend(table, table.wait, seconds), seconds)

    def levels(self):
        stands_in = self.table.stage == "play"
        players = enumerate(self.table.players)
        return {seat: p.level or timeouts.STAND_IN for seat, p in players if p.level or (p.absent and stands_in)}

    def computers(self):
        table, levels = self.table, self.levels()
        if table.stage == "race":
            moves = (first_grab(table.deal, levels, table.lot) or ())[1:]
        else:
            seats = sorted(levels, key=table.deal.awaited.__contains__)
            moves = (decide(view_of(table.deal, seat), levels[seat], table.wait) for seat in seats)
        if move := next(filter(None, moves), None):
            self.step("stand_in", move.seat, match.play(table, move, self.now))

    def expire(self):
        self.step("expire", None, timeouts.expire(self.table, self.now, self.rng))

    def show(self):
        self.step("show", None, live_race.confirm_shown(self.table, self.table.wait, self.now))

    def warn(self, seat):
        if seat in absence.unwarned(self.table):
            self.step("warned", seat, absence.confirm_warned(self.table, seat, self.now))

    def reveal(self, seat):
        self.step("shown", seat, race_alone.start_clock(self.table, seat, self.now))

    def outage(self):
        seconds = self.rng.choice(OUTAGES)
        self.offset += seconds
        self.oracle.stood_still(seconds)
        self.counts[f"outage.{self.table.stage}"] += 1
        table = clock.resume(msgspec.json.decode(msgspec.json.encode(self.table), type=Table), self.now)
        waiting = [seat for seat, run in table.runs.items() if run.zero_at is None and not run.over]
        self.step("outage", None, table, waiting)
        self.soon("outage", self.rng.expovariate(0.1 / self.pace))

    def visit(self, seat):
        person = self.people[seat]
        self.soon(seat, person.returns())
        for wish in person.visit():
            if self.table.stage not in RUNNING:
                return
            try:
                if wish not in ("come_back", "erase"):
                    self.table.seated(self.users[seat])
                self.act(seat, wish)
            except Refused:
                self.counts["refusals"] += 1
                owed = wish == "hand_over" and self.oracle.people[seat].left is None and self.oracle.may_hand_over(seat)
                self.oracle.require(not owed, "stuck", "a seat could not be handed over after a day")

    def act(self, seat, wish):
        table, now, user, rng = self.table, self.now, self.users[seat], self.rng
        if wish == "play":
            return self.play(seat)
        if wish == "odzacar":
            return self.step("move", seat, match.move(table, [Odzacar(seat)], now))
        after = {
            "come_back": partial(seating.come_back, table, user),
            "resign": partial(seating.leave, table, user, now),
            "erase": partial(seating.erase, table, user, now),
            "vote": partial(seating.stop, table, user, now, moderator=rng.random() < 0.5),
            "unvote": partial(absence.withdraw_vote, table, seat),
            "claim": partial(absence.claim, table, seat, now),
            "hand_over": partial(timeouts.hand_over, table, seat, now, rng),
            "ready": partial(live_race.ready, table, seat, now),
            "race_alone": partial(race_alone.begin, table, seat, now),
        }[wish]()
        if after is table:
            return None
        self.step(wish, seat, after)
        if wish == "hand_over":
            self.soon(seat, rng.uniform(60, 200))
        if wish in ("ready", "race_alone"):
            if rng.random() < 0.15:
                self.soon("outage", rng.uniform(0, 10))
            if wish == "race_alone":
                self.soon(("reveal", seat), 0.4)
                self.soon(seat, rng.uniform(1, 10))
            elif rng.random() < 0.5:  # and calls the others over
                for other in self.people:
                    self.soon(other, rng.uniform(1, 40))
        return None

    def play(self, seat):
        table, rng = self.table, self.rng
        run = table.runs.get(seat)
        if table.stage == "play":
            if move := decide(view_of(table.deal, seat), "normal", table.wait):
                self.step("move", seat, match.move(table, [move], self.now), move)
                if seat in self.table.awaited and self.oracle.kind != "call":
                    self.soon(seat, 0.2)
        elif table.stage == "race" or (run and run.zero_at is not None):
            deal = race_alone.own_deal(table, seat) if run else table.deal
            right = next(combinations_in(deal.pool, deal.rules.ace))
            grab = Grab(seat, right if rng.random() < 0.9 else tuple(rng.sample(deal.pool, 4)))
            after = race_alone.grab(table, grab, self.now) if run else match.move(table, [grab], self.now)
            self.step("grab_alone" if run else "move", seat, after, grab)
            self.soon(seat, rng.uniform(1, 35))
        elif table.stage in ("call", "alone"):
            alone = table.stage == "alone" or (table.may_race_alone and rng.random() < 0.4)
            self.act(seat, "race_alone" if alone else "ready")

    def ending(self):
        table = self.table
        if table.stage in RUNNING:
            return "abandoned"
        if table.stage == "closed":
            return f"{table.closure}_{'settled' if table.outcome else 'void'}"
        if table.deal.phase != "over" or table.deal_number < table.deals:
            return "claimed" if self.last == "claim" else "last_one_left"
        stayed = [seat for seat in table.outcome.forfeited if self.oracle.people[seat].left is None]
        return "played_out_quarter" if stayed else "played_out"


def careers(db, users):
    sql = "SELECT mu, sigma, rated_matches, wins FROM careers JOIN players ON id = player WHERE user_id = ?"
    rows = [db.execute(sql, (user,)).fetchone() or (None, None, 0, 0) for user in users]
    return [(Skill() if row[0] is None else Skill(*row[:3]), row[3]) for row in rows]


def search(steps, seed=0, until=None):
    """The counts, and for each fault the histories that show it. `until` names a rule whose first fault ends it."""
    counts, faults = Counter(), {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(";".join(migrations()))
        while counts["steps"] < steps and not any(rule == until for rule, _ in faults):
            name = f"{seed}.{counts['histories']}"
            history = History(name, counts)
            history.run()
            oracle, outcome = history.oracle, history.table.outcome
            counts.update(["histories", f"clock.{oracle.turn}", f"people.{len(oracle.people)}"])
            counts[f"{'rated' if oracle.rated else 'unrated'}.{history.ending()}"] += 1
            if outcome and oracle.rated:
                users = [player.user_id for player in outcome.players]
                before = careers(db, users)
                record_match(db, outcome)
                oracle.judge_careers(before, [u and c for u, c in zip(users, careers(db, users), strict=True)])
                counts["result.unplayed"] += not oracle.played
                counts["result.several_forfeits"] += len(outcome.forfeited) > 1
                in_time = any(account.blameless for account in oracle.people.values())
                counts["result.forfeit_to_someone_in_time"] += bool(outcome.forfeited) and in_time
            for fault in set(oracle.faults):
                faults.setdefault(fault, []).append(name)
    return counts, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    counts, faults = search(arguments.steps, arguments.seed)
    found = {": ".join(fault): {"histories": len(names), "first": names[0]} for fault, names in faults.items()}
    print(json.dumps({"counts": counts, "faults": found}, indent=2, sort_keys=True))
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

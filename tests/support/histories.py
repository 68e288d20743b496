"""A seeded search over the histories of tables, each judged by `tests.support.oracle`.

A step is an event that has changed a table. Refusals, and events that change nothing, are counted apart.
"""

import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from math import inf
from random import Random
from typing import get_args

from data.store.core.migrating import apply_migration, migrations
from data.store.games.results import record_match
from engine.actions import Grab
from engine.combinations import combinations_in
from engine.computer import decide, first_grab
from engine.options import CLOCK_OFF, DAY
from engine.rating import Skill
from engine.refusal import Refused
from engine.rules import OdzacarRule, Rules
from engine.table import events
from engine.table.outcome import match_finished
from engine.table.phases import RunUnderWay, RunWaiting
from engine.table.race_alone import own_deal
from engine.table.step import step
from engine.table.timeouts import due_at
from engine.time_events import Outage, TimePassed
from engine.view import view_of
from tests.support.bare_tables import as_press, dealt_to, name_of, through_storage
from tests.support.oracle import Oracle, wait_of
from tests.support.personas import CASTS

CLOCKS = (15, 60, 299, 300, DAY, CLOCK_OFF)
ODZACAR_RULES = get_args(OdzacarRule)
DOWNTIMES = (0, 6, 6, 45, 45, 590, 590, 610, 8 * DAY)
CLOCK_JUMPS = (20, 3600, -20, -3600, -DAY)
LEAGUE = range(1, 41)
EPOCH = 1_800_000_000
MOST_EVENTS = 20_000  # A match that takes more is taken never to end.


class History:
    """One match, with the part of the running bot: its computers, its deliveries and its timer."""

    def __init__(self, seed, counts):
        self.rng = rng = Random(seed)
        self.counts = counts
        self.offset = EPOCH  # The bot's clock is this far ahead of its uptime.
        self.users = rng.sample(LEAGUE, rng.choice((2, 2, 2, 3, 3, 4, 5, 6)))
        self.table = dealt_to(
            self.users,
            rng,
            levels=rng.choice(((),) * 8 + (("easy",), ("easy", "normal"))),
            now=EPOCH,
            deals=rng.choice((1, 1, 1, 2, 3)),
            turn_seconds=rng.choice(CLOCKS),
            grab_by=rng.choice(("buttons", "reactions")),
            rules=Rules(odzacar=rng.choice(ODZACAR_RULES), grabac_start=rng.choice(("empty", "empty", "late"))),
            friendly=rng.random() < 0.05,
        )
        self.levels = {number: seat.level for number, seat in enumerate(self.table.seats) if seat.level}
        self.turn_time = self.table.options.turn_time
        self.oracle = Oracle(self.table)
        self.result = None
        self.erased = set()
        cast = rng.choice(CASTS)
        self.people = [rng.choice(cast)(self, seat) for seat in range(len(self.users))]
        self.agenda = {}  # By when, in uptime, each method is to be called with its arguments.
        for person in self.people:
            self.soon(person.returns() * rng.random(), self.visit, person)
        self.soon(rng.expovariate(0.04 / self.turn_time), self.outage)
        if rng.random() < 0.08:
            self.soon(rng.uniform(0, 6) * self.turn_time, self.put_out)
        self.plan_new_wait()

    @property
    def now(self):
        return self.oracle.time + self.offset

    @property
    def seconds_left(self):
        return max(self.table.clock.seconds_left(self.now), 0)

    def run(self):
        for _ in range(MOST_EVENTS):
            if not self.table.is_running or self.oracle.faults:
                return
            self.agenda[self.send, TimePassed()] = due_at(self.table) - self.offset + 0.001
            what = min(self.agenda, key=self.agenda.get)
            self.oracle.time = max(self.oracle.time + 1e-4, self.agenda.pop(what))
            method, *arguments = what
            method(*arguments)
        self.oracle.require(False, "endless", "a match never ended")

    def soon(self, seconds, *what):
        self.agenda[what] = min(self.agenda.get(what, inf), self.oracle.time + seconds)

    def send(self, event, downtime=None):
        before = self.table
        if not before.is_running:
            return
        try:
            self.table = step(before, event, self.now, self.rng)
        except Refused:
            self.counts["refusals"] += 1
            if isinstance(event, events.Pressed):  # What was wanted is refused, but it was a press all the same.
                self.send(events.Pressed(event.user_id))
            return
        self.counts["no_change" if self.table is before else "steps"] += 1
        self.counts[f"event.{type(event).__name__}"] += 1
        self.oracle.saw(event, self.table, downtime)
        if not self.table.is_running:
            self.result = match_finished(before, self.table)
            self.oracle.judge_ending(self.result, was_paused=before.clock.is_paused)
            return
        if wait_of(self.table) != wait_of(before):
            self.plan_new_wait()
        if self.levels and (self.table.deal is not before.deal or self.table.clock != before.clock):
            self.soon(1.5, self.move_a_computer)

    def plan_new_wait(self):
        table, rng = self.table, self.rng
        self.counts[f"wait.{wait_of(table)[0]}"] += 1
        for person in self.people:
            if person.seat in table.awaited or table.stage == "race" or rng.random() < 0.3:
                self.soon(person.notices(), self.visit, person)
        if table.clock.is_standing:
            self.soon(rng.choice((0.4,) * 20 + (700,)), self.deliver, events.Shown(table.clock.wait))
        elif table.awaited and not table.clock.is_paused and rng.random() < 0.03:
            self.soon(3, self.deliver, events.OutOfReach(table.clock.wait))
            self.soon(3 + rng.choice((0.1, 1, 4, 20)) * self.turn_time, self.deliver, events.Shown(table.clock.wait))
        if self.levels:
            self.soon(1.5, self.move_a_computer)

    def deliver(self, event):
        if event.wait == self.table.clock.wait:
            self.send(event)

    def move_a_computer(self):
        table = self.table
        if table.stage == "race" and not table.clock.is_standing:
            _, move = first_grab(table.deal, self.levels, table.match.lot) or (0, None)
        elif table.stage == "play":
            moves = (decide(view_of(table.deal, seat), level, table.match.lot) for seat, level in self.levels.items())
            move = next(filter(None, moves), None)
        else:
            move = None
        if move:
            self.send(events.ComputerMoved(move, len(table.deal.actions)))

    def outage(self):
        downtime = self.rng.choice(DOWNTIMES)
        jump = 0 if downtime else self.rng.choice(CLOCK_JUMPS)
        began_at = self.now
        self.offset += downtime + jump
        self.counts[f"outage.{self.table.stage}"] += 1
        self.table = through_storage(self.table)
        self.send(Outage(began_at, jump), downtime)
        if self.rng.random() < 0.5:  # It is a press that wakes the table, before any timer.
            self.visit(self.rng.choice(self.people))
        self.soon(self.rng.expovariate(0.04 / self.turn_time), self.outage)

    def put_out(self):
        self.send(events.Sanctioned(self.rng.choice(self.users), self.rng.choice(("barred", "banned", "timed_out"))))

    def visit(self, person):
        self.soon(person.returns(), self.visit, person)
        user_id = self.users[person.seat]
        if user_id in self.erased:
            return
        for wish in person.visit():
            if self.table.is_running:
                self.send(self.event_for(wish, person) or events.Pressed(user_id))

    def event_for(self, wish, person):
        user_id = self.users[person.seat]
        match wish:
            case "play" | "pass" if self.table.is_playing(user_id):
                return self.next_move(person, is_hasty=wish == "pass")
            case "odzacar":
                return events.Moved(user_id, "odzacar")
            case "vote" if self.table.is_playing(user_id):
                return events.AskedToStop(user_id, name=name_of(user_id), is_moderator=self.rng.random() < 0.5)
            case "unvote":
                return events.WithdrewVote(user_id)
            case "resign":
                return events.Left(user_id, self.table.match_number)
            case "leave_server":
                return events.LeftServer(user_id)
            case "erase":
                self.erased.add(user_id)
                return events.Erased(user_id)
            case "ready":
                self.call_the_others_over()
                return events.SaidReady(user_id)
            case "race_alone":
                self.soon(self.rng.uniform(0.4, 10), self.visit, person)
                return events.AskedToRaceAlone(user_id)
        return None

    def call_the_others_over(self):
        if self.table.stage == "call" and self.rng.random() < 0.15:
            self.soon(self.rng.uniform(0, 10), self.outage)
        if self.table.stage == "call" and self.rng.random() < 0.4:
            for person in self.people:
                self.soon(self.rng.uniform(1, 45), self.visit, person)

    def next_move(self, person, is_hasty):
        table, seat, rng = self.table, person.seat, self.rng
        user_id = self.users[seat]
        run = table.phase.runs.get(seat) if table.stage == "alone" else None
        if table.stage == "play":
            if is_hasty and table.deal.phase == "turn":
                return events.Moved(user_id, "dalje")
            move = decide(view_of(table.deal, seat), "normal", table.clock.wait)
            if move and not table.clock.is_paused:
                self.soon(0.2, self.visit, person)  # A swap that completes a hand is followed by its Sulundar.
            return move and as_press(table, move)
        if run and isinstance(run.state, RunWaiting):
            self.soon(rng.uniform(1, 10), self.visit, person)
            return events.SawOwnPool(user_id)
        if (table.stage == "race" and seat not in table.deal.out) or (run and isinstance(run.state, RunUnderWay)):
            deal = own_deal(table.deal, seat, run) if run else table.deal
            right = next(combinations_in(deal.pool, deal.rules.ace))
            cards = right if rng.random() < 0.9 else tuple(rng.sample(deal.pool, 4))
            self.soon(rng.uniform(1, 35), self.visit, person)
            return events.GrabbedAlone(user_id, cards) if run else as_press(table, Grab(seat, cards))
        if table.stage in ("call", "alone") and not run:
            goes_alone = table.stage == "alone" or (table.may_race_alone and rng.random() < 0.3)
            return self.event_for("race_alone" if goes_alone else "ready", person)
        return None

    def ending(self):
        table = self.table
        if table.is_running:
            return "unfinished"
        if table.stage == "closed":
            return f"{table.phase.reason}_with_a_resignation" if self.result else table.phase.reason
        return "played_out" if self.oracle.finished_deals == table.deals else "last_one_left"


@cache
def _empty_database():
    with closing(sqlite3.connect(":memory:")) as db:
        for migration in migrations():
            with db:
                apply_migration(db, migration)
        return db.serialize()


def _careers(db, users):
    sql = "SELECT mu, sigma, rated_matches, wins FROM careers JOIN players ON id = player WHERE user_id = ?"
    rows = {user: db.execute(sql, (user,)).fetchone() or (None, None, 0, 0) for user in users}
    return {user: (Skill() if row[0] is None else Skill(*row[:3]), row[3]) for user, row in rows.items()}


def _keep_result(db, history):
    before = _careers(db, history.users)
    if history.result:
        record_match(db, history.result)
    history.oracle.judge_careers(before, _careers(db, set(history.users) - history.erased))


def _count(history, counts):
    table, result = history.table, history.result
    counts.update(["histories", f"ending.{history.ending()}", f"people.{len(history.users)}"])
    counts.update([f"clock.{table.options.turn_seconds}", f"odzacar.{table.options.rules.odzacar}"])
    counts.update(f"cast.{type(person).__name__}" for person in history.people)
    counts.update(f"resigned.{seat.status.how}" for seat in table.seats if seat.has_resigned)
    if result and result.rated:
        counts["result.unplayed"] += not result.played
        counts["result.several_resigned"] += len(result.forfeited) > 1
        counts["result.someone_never_pressed"] += len(result.players) < len(table.seats)
        counts["result.someone_is_away"] += result.played and any(seat.is_away for seat in table.seats)


def search(steps, seed=0, until=None):
    """The counts, and for each fault the histories that show it. `until` names a rule whose first fault ends it."""
    counts, faults = Counter(), {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(_empty_database())
        while counts["steps"] < steps and not any(rule == until for rule, _ in faults):
            name = f"{seed}.{counts['histories']}"
            history = History(name, counts)
            history.run()
            if not history.table.is_running:
                _keep_result(db, history)
            _count(history, counts)
            for fault in history.oracle.faults:
                faults.setdefault(fault, []).append(name)
    return counts, faults

"""Judges a table's history by its own account of who did what, and when.

It sees the cards, the stage and the result, as a spectator would, and none of the table's counts or clocks.
Its times are the bot's uptime. Its limits are the documented ones, written out so that the engine cannot move them.
"""

from dataclasses import dataclass

from engine.events import Declared, Grabbed
from engine.rating import rate

DAY = 24 * 3600
SLACK = 0.05  # timers ring a little late
FIXED = {"countdown": 3, "race": 30, "break": 8}


@dataclass
class Account:
    blameless: bool = True  # has never been late, nor left
    strikes: int = 0
    away: float | None = None  # since when
    left: float | None = None
    warned: float | None = None
    vote: int = 0
    ready: float | None = None

    @property
    def here(self):
        return self.away is None and self.left is None


def debt_of(table):
    """What the table is waiting for. It changes exactly when a wait ends."""
    deal = table.deal
    if table.stage == "play":
        return table.deal_number, deal.phase, deal.phase != "odzacar" and deal.turn
    return table.deal_number, "call" if table.stage == "alone" else table.stage, len(deal.actions)


class Oracle:
    def __init__(self, table):
        self.table, self.time, self.faults = table, 0.0, []
        self.turn = table.options.turn_seconds
        self.people = {seat: Account() for seat, player in enumerate(table.players) if not player.level}
        self.rated = len(self.people) == len(table.players)
        self.moved_at = -1
        self.sulundars = self.deals = 0
        self.grabs = set()
        self.paused = None
        self._begin_wait()

    def require(self, holds, rule, detail):
        if not holds:
            self.faults.append((rule, detail))

    @property
    def kind(self):
        return self.debt[1]

    @property
    def own_time(self):
        return not 0 < self.turn < 300 and sum(account.left is None for account in self.people.values()) > 1

    @property
    def played(self):
        return self.sulundars >= 2 or self.deals > 0

    def debtors(self):
        here = [seat for seat, account in self.people.items() if account.here]
        if self.kind != "call":
            return [seat for seat in here if seat in self.table.deal.awaited]
        if self.own_time or self.racers:
            return [seat for seat in here if seat not in self.racers or seat in self.interrupted]
        return [seat for seat in here if self.people[seat].ready is None]

    def may_hand_over(self, seat):
        debtors = self.debtors()
        return self.least is None and debtors and seat not in debtors and self.time - self.awake_since > DAY + SLACK

    def saw(self, act, seat, after, detail=None):
        """One accepted step. `seat` is None for the bot's own."""
        before, debtors = self.table, self.debtors()
        self.require(self.time - self.awake_since <= self.most + SLACK, "held", f"{self.kind} outlasted its limit")
        if seat in self.people:
            self._note(act, self.people[seat], seat, detail)
        if act == "outage":
            self.awake_since, self.interrupted = self.time, set(detail)
        elif act == "late_hand" and self.turn:
            grace = min(detail, self._allowance())
            self.least, self.most = self.least + grace, self.most + grace
        ended = debt_of(after) != self.debt
        # Standing votes can carry at the end of someone's grace, which is no timeout.
        timed_out = any(new.timeouts > old.timeouts for old, new in zip(before.players, after.players, strict=True))
        if ended and act in ("expire", "hand_over") and (after.closure != "stopped" or timed_out):
            self._time_out(act, debtors, after)
        elif ended and self.kind == "call" and after.deal.phase == "over":
            self.require(not self.debtors(), "short", "the race was decided before all had raced")
        if ended and self.kind == "call" and after.stage in ("laying", "countdown") and self.own_time:
            ready = [account.ready for account in self.people.values() if account.here]
            together = all(at is not None and self.time - at <= 30 + SLACK for at in ready)
            self.require(together, "race", "a slow table raced live without everyone")
        if act == "outage":
            self.require(not ended, "short", "an outage ended a wait")
        if after.deal is not before.deal:
            self._read_deal(before, after)
        self.table = after
        if ended:
            self._begin_wait(before)

    def stood_still(self, seconds):
        """A Ready says that someone is watching now, so it ages during an outage too."""
        for account in self.people.values():
            if account.ready is not None:
                account.ready -= max(seconds, 0)

    def _note(self, act, account, seat, detail):
        if act == "stand_in":
            self.require(not account.here, "innocent", "the computer played for someone who was here")
        elif act == "warned":
            account.warned = self.time
        elif act == "shown":
            self.interrupted.discard(seat)
        elif act == "unvote":
            account.vote = 0
        elif act in ("resign", "erase"):
            account.left, account.vote, account.ready = account.left or self.time, 0, None
            account.blameless = False
        elif act == "claim":
            self.require(
                all(self._given_up(other) for other in self.people.values() if other is not account),
                "short",
                "a win was claimed from someone who still had time",
            )
        elif act == "grab_alone":
            self.interrupted.discard(seat)
        else:
            self.require(account.left is None or not self.rated, "resigned", "someone who had resigned came back")
            account.away = account.warned = account.left = None
        if act in ("move", "ready", "race_alone"):
            account.strikes, self.moved_at = 0, self.time
        if act == "vote":
            account.vote = 2
        elif act == "ready":
            account.ready = self.time
        elif act == "race_alone" and seat not in self.racers:
            self.racers.add(seat)
            self.interrupted.add(seat)  # until the cards are on their screen
        elif act in ("move", "grab_alone") and hasattr(detail, "cards"):
            self.grabs.add((seat, frozenset(detail.cards)))

    def _given_up(self, account):
        return account.left is not None or (account.warned is not None and self.time - account.warned >= 120 - SLACK)

    def _drifting(self):
        return any(a.left is None and a.away is not None and a.away >= self.moved_at for a in self.people.values())

    def _time_out(self, act, debtors, after):
        untimed, least = self.least is None, self.least
        if untimed:
            open_race = self.kind == "call" and (self.own_time or self.racers)
            least = DAY if act == "hand_over" or open_race else 2 * DAY if self._drifting() else 7 * DAY
        fair = self.time - self.since >= least - SLACK
        self.require(fair or not (debtors or self.kind in FIXED), "short", f"{self.kind} ended early")
        playing = any(account.here and not account.strikes for s, account in self.people.items() if s not in debtors)
        for seat in debtors:
            account = self.people[seat]
            account.blameless &= not fair
            account.strikes = max(account.strikes + 1, 3 * untimed)
            if account.strikes >= 3:
                account.away, account.vote, account.ready = self.time, 0, None
            if account.strikes >= 6 and after.players[seat].resigned:
                account.left = self.time
            elif account.strikes >= 6 and playing and not untimed and after.outcome is None:
                self.require(False, "held", "someone timed out six times without a move, and plays on")

    def _read_deal(self, before, after):
        if after.deal_number != before.deal_number:
            for account in self.people.values():
                account.vote, account.ready = 0, None
            return
        for event in after.deal.events[len(before.deal.events) :]:
            self.sulundars += type(event) is Declared
            if type(event) is Grabbed and event.seat in self.people:
                own = (event.seat, frozenset(event.cards)) in self.grabs
                self.require(own, "race", "the computer grabbed for a person")
        self.deals += after.deal.phase == "over"
        if before.deal.turn != after.deal.turn and (account := self.people.get(before.deal.turn)):
            account.vote = max(account.vote - 1, 0)

    def _allowance(self):
        if self.kind == "call" and self.own_time:
            return self.turn or DAY
        if self.kind in ("turn", "odzacar", "remont", "call"):
            return self.turn / (1 if self.kind == "turn" else 2) or None
        return FIXED.get(self.kind)

    def _begin_wait(self, before=None):
        """`least` is what the debtors are promised, None with no clock, and `most` what the others are."""
        self.debt, paused, self.paused = debt_of(self.table), self.paused, None
        if self.kind == "odzacar" and self.turn:
            self.paused = before.deal.turn, self.least - (self.time - self.since), self.most
        self.least = self._allowance()
        self.most = self.least or 7 * DAY
        if paused and self.turn < 300 and self.kind == "turn" and paused[0] == self.table.deal.turn:
            self.least, self.most = min(max(paused[1], 5), self.turn), paused[2]
        if self.kind == "call":  # a race alone that began in time is run to its end
            self.most = max(self.most, self.turn) + 1 + 31 * (len(self.table.players) + 1)
        self.since = self.awake_since = self.time
        self.racers, self.interrupted = set(), set()

    def judge_ending(self):
        outcome, people = self.table.outcome, self.people
        if self.rated and self.table.closure == "stopped":
            agreed = all(account.vote or self._given_up(account) for account in people.values())
            self.require(agreed, "void", "a match was stopped without everyone's standing vote")
        if not outcome:
            agreed = all(account.vote for account in people.values())
            drifted = all(account.away is not None and account.away >= self.moved_at for account in people.values())
            self.require(not self.rated or agreed or drifted, "void", "a match that someone was playing is void")
            return
        places, forfeited = outcome.places, outcome.forfeited
        for seat, account in people.items():
            if account.blameless:
                self.require(seat not in forfeited, "innocent", "someone who moved in time forfeited")
                above = all(places[seat] < places[other] for other in forfeited - {seat})
                self.require(above, "innocent", "someone who moved in time is not above a forfeiter")
            if account.left is not None:
                self.require(seat in forfeited, "resigned", "someone who resigned did not forfeit")
                later = [s for s, a in people.items() if a.left and (a.away or a.left) > (account.away or account.left)]
                self.require(all(places[s] < places[seat] for s in later), "resigned", "the later ranks no higher")

    def judge_careers(self, before, after):
        """Each is a list, by seat, of a skill and a count of wins. The erased have None afterwards."""
        forfeited = self.table.outcome.forfeited
        stayed = [skill for seat, (skill, _) in enumerate(before) if seat not in forfeited]
        for seat, (old, new) in enumerate(zip(before, after, strict=True)):
            if new is None:
                continue
            if seat in forfeited:
                costs = new[0].rating < old[0].rating and new[1] == old[1]
                self.require(costs, "free_forfeit", "a forfeit cost nothing")
                if stayed and len(forfeited) > 1:
                    alone = rate([old[0], *stayed], [2] + [1] * len(stayed))[0]
                    self.require(new[0].mu <= alone.mu + 1e-6, "shared_forfeit", "a forfeiter gained from another")
            elif self.played and all(account.strikes >= 3 for account in self.people.values()):
                self.require(new == old or self.moved_at >= 0 or forfeited, "unearned", "nobody moved, and it counted")
            elif self.played:
                self.require(new[0].matches == old[0].matches + 1, "unrated", "a played match did not count")
            else:
                self.require(new == old, "unearned", "a career changed without play")

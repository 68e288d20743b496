"""Judges a table's history by the five rules of absence, from its own account of who did what, and when.

It sees the events, the cards, and what the board says of each seat, but none of the table's counts or clocks.
Its times are the bot's uptime. Its limits are written out here, so that the engine cannot move them.
"""

from dataclasses import dataclass
from math import inf

from engine.actions import Dalje, Grab, Odzacar, Sulundar, Swap
from engine.combinations import kind_of
from engine.deal import new_deal
from engine.events import Declared
from engine.play import apply
from engine.rating import rate
from engine.table import events
from engine.time_events import TimePassed

DAY = 24 * 3600
LONGEST_TURN = 3 * DAY
LONG_OUTAGE = 10 * 60
READY_LASTS = 30
SLACK = 0.05  # Timers ring a little late.
FIXED_WAITS = {"countdown": 3, "race": 30, "break": 8}


@dataclass
class Account:
    seat: int
    has_pressed: bool = False
    pressed_at: float = 0  # The deal counts as everyone's first press.
    misses: int = 0
    away_since: float | None = None
    has_resigned: bool = False
    is_put_out: bool = False
    wants_to_stop: bool = False
    ready_at: float = -inf
    has_raced: bool = False

    @property
    def is_playing(self):
        return not (self.has_resigned or self.is_put_out)

    @property
    def is_here(self):
        return self.is_playing and self.away_since is None


def wait_of(table):
    """What a spectator would say that the table is waiting for. It changes exactly when a wait ends."""
    deal, number = table.deal, table.match.deal_number
    if table.is_running and table.clock.is_paused:
        return "pause", number
    if table.stage == "play":
        calls = sum(type(action) is Odzacar for action in deal.actions)
        return deal.phase, number, calls if deal.phase == "odzacar" else deal.turns_ended
    return "call" if table.stage == "alone" else table.stage, number, len(deal.actions)


def turn_of(table):
    """An Odžačar only suspends a turn, whereas it begins anew after a remont or a pause."""
    return table.match.deal_number, table.deal.turns_ended, table.deal.phase == "remont", table.clock.is_paused


class Oracle:
    def __init__(self, table):
        self.table = table
        self.time = 0.0
        self.faults = set()
        self.turn_time = table.options.turn_seconds or LONGEST_TURN
        self.is_brisk = self.turn_time < 5 * 60
        self.accounts = {seat.user_id: Account(number) for number, seat in enumerate(table.seats) if seat.user_id}
        self.is_among_people = len(self.accounts) == len(table.seats)
        self.is_friendly = table.options.friendly
        self.points = [0] * len(table.seats)
        self.sulundars = 0
        self.finished_deals = 0
        self.own_grabs = set()
        self.turn_began_at = 0.0
        self.heard_this_turn = 0.0  # The player on turn could have moved for this many seconds.
        self.out_of_reach_since = None
        self.waiting_since = 0.0
        self.undisturbed_since = 0.0
        self.seen_at = 0.0

    def require(self, holds, rule, detail):
        if not holds:
            self.faults.add((rule, detail))

    @property
    def playing(self):
        return [account for account in self.accounts.values() if account.is_playing]

    @property
    def is_rated(self):
        is_void = any(account.is_put_out for account in self.accounts.values())
        return self.is_among_people and not self.is_friendly and not is_void

    @property
    def races_alone(self):
        return not self.is_brisk and len(self.playing) > 1

    @property
    def all_have_raced(self):
        return all(account.has_raced for account in self.playing if account.is_here)

    def saw(self, event, after, downtime=None):
        """One step that the table has taken. `downtime` is the real length of the outage that it was told of."""
        before = self.table
        old_wait, new_wait = wait_of(before), wait_of(after)
        self._judge_length_of_wait(old_wait[0])
        stood_for = 0 if self.out_of_reach_since is None else self.time - self.out_of_reach_since
        if old_wait[0] == "turn" and self.out_of_reach_since is None:
            self.heard_this_turn += self.time - self.seen_at
        self.seen_at = self.time

        self._note_event(event, downtime)
        is_time = event == TimePassed()
        has_resigned = is_time and self._note_resignations_by_the_clock(after)
        if is_time and not has_resigned and old_wait != new_wait and stood_for < self._most_standstill():
            self._judge_timeout(old_wait[0], new_wait[0], after)
        if new_wait[0] == "pause" and old_wait[0] != "pause":
            self._judge_pause(max(downtime or 0, stood_for + SLACK))
        elif downtime is not None:
            self.require(old_wait == new_wait, "hurried", "an outage ended a wait")
            is_long = self.is_brisk and downtime > LONG_OUTAGE
            self.require(new_wait[0] == "pause" or not is_long, "hurried", "a long outage did not pause a brisk table")
        self._judge_new_actions(event, after)
        self._judge_seats(after)
        if old_wait[0] == "call" and new_wait[0] == "countdown" and self.races_alone:
            ages = [self.time - account.ready_at for account in self.playing if account.is_here]
            self.require(max(ages) <= READY_LASTS + SLACK, "race", "a slow table raced live without everyone")
        if old_wait[0] == "call" and after.deal.phase == "over" and not is_time:
            self.require(self.all_have_raced, "race", "the race was decided before all had raced")
        if old_wait != new_wait:
            self._begin_wait(after)
        if turn_of(before) != turn_of(after):
            self.turn_began_at = self.time
            self.heard_this_turn = 0
        self.table = after

    def _most_standstill(self):
        return LONG_OUTAGE - SLACK if self.is_brisk else inf

    def _note_event(self, event, downtime):
        account = self.accounts.get(getattr(event, "user_id", None))
        if downtime is not None:
            self.undisturbed_since = self.time
            for each in self.accounts.values():
                each.ready_at -= max(downtime, 0)  # Ready says that someone is watching, so it ages meanwhile too.
        elif isinstance(event, events.OutOfReach) and self.out_of_reach_since is None:
            self.out_of_reach_since = self.time
        elif isinstance(event, events.Shown):
            self.out_of_reach_since = None
            self.undisturbed_since = self.time
        if account is None or not account.is_playing:
            return
        if isinstance(event, events.Pressed | events.Erased):
            account.has_pressed = True
            account.pressed_at = self.time
            account.misses = 0
            account.away_since = None
        match event:
            case events.Left() | events.LeftServer() | events.Erased():
                account.has_resigned = True
            case events.Sanctioned():
                account.is_put_out = True
            case events.AskedToStop():
                account.wants_to_stop = True
            case events.WithdrewVote():
                account.wants_to_stop = False
            case events.SaidReady():
                account.ready_at = self.time
            case events.AskedToRaceAlone():
                account.has_raced = True
            case events.GrabbedAlone(_, cards) | events.Moved(_, "grab", cards):
                self.own_grabs.add((account.seat, frozenset(cards)))

    def _note_resignations_by_the_clock(self, after):
        resigned = [account for account in self.playing if after.seats[account.seat].has_resigned]
        for account in resigned:
            account.has_resigned = True
            silence = self.time - account.pressed_at
            self.require(silence >= 8 * self.turn_time - SLACK, "resigned_early", "resigned within eight turn times")
        return bool(resigned)

    def _judge_length_of_wait(self, kind):
        if kind == "pause":
            most = max(self.turn_time, 15 * 60)
        elif self.out_of_reach_since is not None:
            most = self.turn_time + LONG_OUTAGE + 30 if self.is_brisk else LONGEST_TURN
        else:
            most = FIXED_WAITS.get(kind, self.turn_time)
        if kind == "call":  # A race alone that began in time is run to its end.
            most += 31 * (len(self.points) + 2)
        self.require(self.time - self.undisturbed_since <= most + SLACK, "endless", f"the {kind} outlasted its limit")

    def _judge_timeout(self, kind, next_kind, after):
        waited = self.time - self.waiting_since
        if kind == "turn":
            is_whole = self.heard_this_turn >= self.turn_time - SLACK or waited >= LONGEST_TURN - SLACK
            self.require(is_whole, "hurried", "a turn ran out early")
            account = self._account_at(self.table.deal.turn)
            if account and account.is_here and account.pressed_at <= self.turn_began_at:
                account.misses += 1
                if account.misses >= 3 and after.seats[account.seat].is_away:
                    account.away_since = self.time
                # A press just before a turn, during a remont, may be taken for a press in it.
                self.require(account.misses <= 3 or not account.is_here, "endless", "four misses, and still not away")
        elif kind in ("odzacar", "remont"):
            self.require(waited >= self.turn_time / 2 - SLACK, "hurried", f"the {kind} ran out early")
        elif kind == "call":
            is_whole = waited >= (self.turn_time if self.races_alone else self.turn_time / 2) - SLACK
            self.require(is_whole or self.all_have_raced, "hurried", "a call ran out early")
        elif kind in FIXED_WAITS:
            self.require(waited >= FIXED_WAITS[kind] - SLACK, "hurried", f"the {kind} ran out early")
        elif kind == "pause":
            self.require(next_kind == "closed", "void", "a pause ended while someone was missing")
            self.require(waited >= self.turn_time - SLACK, "hurried", "a pause lapsed early")

    def _judge_pause(self, seconds_unheard):
        is_outage = self.is_brisk and seconds_unheard > LONG_OUTAGE
        all_away = not any(account.is_here for account in self.playing)
        self.require(is_outage or all_away, "void", "a table paused while someone was playing")
        for account in self.playing:
            account.away_since = self.time

    def _judge_seats(self, after):
        for account in self.accounts.values():
            seat = after.seats[account.seat]
            self.require(seat.is_playing == account.is_playing, "seats", "the board is wrong about who is playing")
            if account.is_here and seat.is_away:
                self.require(False, "away_early", "away without having missed three whole turns")
                account.away_since = self.time
            if not (after.is_running and account.is_playing) or after.clock.is_paused:
                continue
            if seat.is_away:
                silence = self.time - account.pressed_at
                self.require(silence >= 3 * self.turn_time - SLACK, "away_early", "away within three turn times")
                is_overdue = self.time - account.away_since > 5 * self.turn_time + SLACK
                self.require(not is_overdue, "endless", "away for over five turn times, and not resigned")
                self.require(account.seat not in after.awaited, "endless", "the table waits for someone who is away")
            else:
                self.require(account.is_here, "seats", "someone came back without a press")

    def _judge_new_actions(self, event, after):
        start = self.table.deal
        if after.match.deal_number != self.table.match.deal_number:
            start = new_deal(after.deal.deck, start.seats, after.deal.dealer, start.rules)
        if len(after.deal.actions) == len(start.actions):
            return
        deal = start
        for action in after.deal.actions[len(deal.actions) :]:
            account = self._account_at(getattr(action, "seat", None))
            if account and isinstance(action, Grab):
                is_own = (account.seat, frozenset(action.cards)) in self.own_grabs
                self.require(is_own, "played_for", "something was grabbed for a person")
            elif account and not (isinstance(event, events.Moved) and self.accounts[event.user_id] is account):
                self._judge_move_made_for(account, action, deal, is_timeout=event == TimePassed())
            deal = apply(deal, action)
        gains = [new - old for new, old in zip(after.deal.scores, start.scores, strict=True)]
        self.points = [points + gain for points, gain in zip(self.points, gains, strict=True)]
        self.sulundars += sum(type(each) is Declared for each in after.deal.events[len(start.events) :])
        self.finished_deals += after.deal.phase == "over"
        if any(gains):
            for account in self.accounts.values():
                account.wants_to_stop = False

    def _judge_move_made_for(self, account, action, deal, is_timeout):
        self.require(is_timeout or not account.is_here, "played_for", "a move was made for someone who had time")
        self.require(not isinstance(action, Swap | Odzacar), "played_for", "someone's cards were played for them")
        if deal.phase == "turn":
            expected = Sulundar if kind_of(deal.hands[account.seat], deal.rules.ace) else Dalje
            self.require(isinstance(action, expected), "played_for", "a late player neither passed nor declared")

    def _begin_wait(self, after):
        self.waiting_since = self.time
        self.undisturbed_since = self.time
        # Before a race, the cards or the letters have yet to reach the screens.
        self.out_of_reach_since = self.time if after.clock.is_standing else None
        if after.stage == "break":
            for account in self.accounts.values():
                account.has_raced = False

    def _account_at(self, seat):
        return next((account for account in self.accounts.values() if account.seat == seat), None)

    @property
    def counted(self):
        """The people among whom the match counts, in the order of their seats."""
        return [account for account in self.accounts.values() if account.has_pressed and not account.is_put_out]

    @property
    def was_played(self):
        return self.table.stage == "result" and (self.sulundars >= 2 or self.finished_deals > 0)

    def judge_ending(self, result, was_paused):
        """`result` is what the table has handed over to be kept, if anything."""
        table, playing = self.table, self.playing
        is_put_out = any(account.is_put_out for account in self.accounts.values())
        if table.stage == "result":
            is_played_out = self.finished_deals == table.deals
            is_alone = len(playing) == 1 and self.is_among_people and not is_put_out
            computers_are_left = not self.is_among_people and len(playing) == 0
            self.require(is_played_out or is_alone or computers_are_left, "ranking", "a match was decided too soon")
        else:
            all_agree = all(account.wants_to_stop for account in playing)
            has_lapsed = was_paused and not all(account.is_here for account in playing)
            too_few = is_put_out and len(playing) == 1
            self.require(all_agree or has_lapsed or too_few, "void", "a match that someone was playing is void")
        if not self.is_among_people:
            self.require(not (result and result.rated), "unearned", "a match with computers is rated")
            return
        has_resigner = any(account.has_resigned for account in self.counted)
        is_owed = len(self.counted) > 1 and (table.stage == "result" or (has_resigner and self.is_rated))
        if result is None:
            self.require(not is_owed, "void", "a result or a resignation was not kept")
        elif len(result.players) != len(self.counted) or not is_owed:
            self.require(False, "never_pressed", "the result is not among those who pressed")
        else:
            self.require(result.rated == self.is_rated, "unearned", "the result is wrong about being rated")
            self._judge_places(result)

    def _judge_places(self, result):
        points = [self.points[account.seat] for account in self.counted]
        self.require(list(result.points) == points, "ranking", "the result does not show the points as they stood")
        rows = list(zip(self.counted, points, result.places, strict=True))
        for account, own_points, place in rows:
            for other, other_points, other_place in rows:
                if account.has_resigned:
                    continue
                if other.has_resigned:
                    self.require(place < other_place, "ranking", "someone who resigned is not last")
                elif own_points >= other_points:
                    self.require(place <= other_place, "ranking", "someone ranks below fewer points")

    def judge_careers(self, before, after):
        """Each maps a user's id to their skill and their count of wins. The erased are left out of `after`."""
        not_erased = [self.accounts[user] for user in after if self.accounts[user] in self.counted]
        counted = not_erased if len(not_erased) > 1 and self.is_rated else []
        stayed = [before[user][0] for user, each in self.accounts.items() if each in counted and each.is_playing]
        for user_id, (skill, wins) in after.items():
            account, (old_skill, old_wins) = self.accounts[user_id], before[user_id]
            is_unchanged = (skill, wins) == (old_skill, old_wins)
            if not account.has_pressed:
                self.require(is_unchanged, "never_pressed", "someone who never pressed was rated")
            elif account in counted and account.has_resigned:
                costs = skill.rating < old_skill.rating and wins == old_wins
                self.require(costs, "free_resignation", "a resignation cost nothing")
                if stayed:
                    table = dict(enumerate([old_skill, *stayed]))
                    alone = rate(table, {seat: 1 if seat else 2 for seat in table})[0].skill
                    self.require(skill.mu <= alone.mu + 1e-6, "shared_resignation", "a resigner gained from another")
            elif account in counted and self.was_played:
                self.require(skill.matches == old_skill.matches + 1, "unrated", "a played match did not count")
            elif self.was_played:
                self.require(skill == old_skill, "unearned", "a rating changed in a match that is not rated")
            else:
                self.require(is_unchanged, "unearned", "a career changed in a match that was not played")

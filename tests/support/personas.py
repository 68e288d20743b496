"""The kinds of people in the search over histories. On each visit, one of them wishes to do a few things."""

from math import inf

ANTICS = ("look", "vote", "unvote", "odzacar", "ready", "race_alone")


class Diligent:
    """Moves in time, and sometimes agrees to stop."""

    def __init__(self, history, seat):
        self.history, self.seat, self.rng = history, seat, history.rng
        self.patience = self.rng.choice((0, 2, 5, 10, 25))  # They behave well for this many visits.
        self.is_agreeable = self.rng.random() < 0.3

    def notices(self):
        """The seconds until they look at a table that has begun to wait for them."""
        return self.rng.uniform(0.01, 0.95) * self.history.seconds_left * self.rng.choice((1e-4, 0.1, 1))

    def returns(self):
        """The seconds until they look at the table of their own accord."""
        return self.rng.uniform(0.3, 1.5) * self.history.turn_time

    def visit(self):
        self.patience -= 1
        return self.behave() if self.patience >= 0 else self.misbehave()

    def behave(self):
        return ["play", "vote"] if self.is_agreeable and self.history.table.stop_votes else ["play"]

    def misbehave(self):
        return self.behave()


class Forgetful(Diligent):
    """Votes to stop once, and plays on as if they had not."""

    def behave(self):
        return ["vote", "play"] if self.patience == 0 else ["play"]


class Rusher(Diligent):
    """Passes at once, so that a rival's turns come as fast as they can."""

    def notices(self):
        return 0.01

    def misbehave(self):
        return ["pass"]


class Caller(Rusher):
    """Also calls Odžačar on a rival's turn, to start their short clocks."""

    calls_left = 25  # Under `free`, they could go on until the game record is full.

    def misbehave(self):
        if self.history.table.deal.turn == self.seat or not self.calls_left:
            return ["pass"]
        self.calls_left -= 1
        return ["pass", "odzacar", "pass"]


class Staller(Diligent):
    """Uses all of their time."""

    def notices(self):
        return 0.999 * self.history.seconds_left

    def returns(self):
        return 2.5 * self.history.turn_time


class SoreLoser(Diligent):
    def misbehave(self):
        points = self.history.table.match.points
        if points[self.seat] == max(points) > 0:
            return ["unvote", *self.behave()]
        tricks = (["resign"], ["erase"], ["leave_server"], ["vote"], ["vote", "play"], ["look"], [])
        return self.rng.choices(tricks, (1, 0.5, 0.5, 3, 3, 1, 20))[0]


class Troll(Staller):
    """Does anything but move, and mostly at the last moment."""

    def misbehave(self):
        return [self.rng.choice(ANTICS)]


class Vanisher(Diligent):
    def misbehave(self):
        if self.rng.random() < 0.03:
            self.patience = 10
        return []


class DailyFriend(Diligent):
    def notices(self):
        return inf

    def returns(self):
        return self.rng.uniform(20, 26) * 3600

    def behave(self):
        return ["play", "play", "play"]


class Noise(Diligent):
    def misbehave(self):
        return [self.rng.choice((*ANTICS * 6, *["play"] * 12, "resign", "erase", "leave_server"))]


EVERYONE = (Diligent, Diligent, Forgetful, Rusher, Caller, Staller, SoreLoser, Troll, Vanisher, DailyFriend, Noise)
# Each table draws its people from one of these.
CASTS = (
    *[EVERYONE] * 5,
    (Vanisher,),
    (Diligent, DailyFriend),
    (Forgetful, SoreLoser),
    (Rusher, Caller, Vanisher),
    (Caller, Staller, Vanisher),
)

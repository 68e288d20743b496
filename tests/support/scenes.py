"""Tables at the club that several tests start from, and the pings that they send."""

from engine.actions import Sulundar
from engine.cards import label
from tests.support.decks import ELEVEN, THREE

JACKS, QUEENS = ("JS", "JH", "JD", "JC"), ("QS", "QH", "QD", "QC")
# The pool of a duel that was dealt `ALL_RANKS`, and four of its cards that are no combination.
TWOS, THREES, KINGS = ("2S", "2H", "2D", "2C"), ("3S", "3H", "3D", "3C"), ("KS", "KH", "KD", "KC")
WRONG = ("KS", "KH", "KD", "2S")


def pings(club):
    return [shown._message.ping_user_ids for shown in club.public() if shown.content]


async def play_two_sulundars(club, friends):
    while sum(isinstance(action, Sulundar) for action in club.table().deal.actions) < 2:
        await club.step(friends)


async def race_of_eleven(club, **options):
    friends = await club.seat(11, deck=ELEVEN, **options)
    await friends[0].move("sulundar")
    await club.play_until("race", friends)
    return friends


async def seat_with_a_computer(club, count):
    friends = [club.friend() for _ in range(count)]
    await friends[0].command("dimnjak new")
    for friend in friends[1:]:
        await friend.press(club.board(), "Join")
    await friends[0].choose(club.board(), "easy")
    await club.start(friends[0], deck=THREE)
    return friends


def ping_with(club, words, channel=None):
    """The one ping that has these words."""
    (ping,) = [shown for shown in club.public(channel) if words in shown.content]
    return ping


async def rating_changes(club):
    """By name, what the stored matches have done to each rating."""
    rows = await club.database.read("SELECT name, round(mu) - 1500 FROM players JOIN careers ON player = id")
    return {name: change for name, change in rows if change is not None}


async def declare(friend, times):
    for _ in range(times):
        await friend.command("sulundar")


async def declare_until_grabac(club, friend):
    """At a table that was dealt `ALL_RANKS`."""
    await declare(friend, len(club.table().deal.reserve) // 4)
    assert club.table().stage == "call"


async def start_race(club, friends):
    await declare_until_grabac(club, friends[0])
    for friend in friends:
        await friend.command("grabac")
    await club.wait(3.1)


async def win_deal(club, friends):
    """The first of them takes every point of a deal of `ALL_RANKS`."""
    await start_race(club, friends)
    while club.table().stage == "race":
        await friends[0].grab(sorted(club.table().deal.pool)[:4], by="commands")


async def let_time_run_out(club, channel=None):
    await club.wait(club.table(channel).clock.deadline - club.now + 0.01)


async def play_idly(club, present, until):
    """Those who are present take half of each turn over a swap that leads nowhere. The others' time runs out."""
    for _ in range(100):
        table = club.table()
        if until(table):
            return
        mover = next((friend for friend in present if table.seat_of(friend.id) in table.awaited), None)
        if mover is None:
            await let_time_run_out(club)
            continue
        await club.wait(table.clock.length / 2)
        if club.table().stage == "play":
            give, take = table.deal.hands[table.deal.turn][0], table.deal.centre[0]
            await mover.command("swap", give=label(give), take=label(take))
    raise AssertionError(f"It never got there:\n{club.board().text}")


async def play_until_away(club, present, seat):
    await play_idly(club, present, lambda table: table.seats[seat].is_away)

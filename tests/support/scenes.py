"""Tables at the club that several tests start from, and the pings that they send."""

from engine.actions import Sulundar
from tests.support.decks import ELEVEN, THREE

JACKS, QUEENS = ("JS", "JH", "JD", "JC"), ("QS", "QH", "QD", "QC")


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

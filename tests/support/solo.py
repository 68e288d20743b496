"""One person, who plays on whichever single message they were last answered with."""

from tests.support.friends import ClubPlayer


class OnOneMessage(ClubPlayer):
    def __init__(self, friend, shown, grabs):
        super().__init__(friend.club, [friend])
        self._shown, self._grabs = shown, grabs

    def board(self):
        return self._shown

    def panel(self, friend):
        return self._shown

    def public(self):
        return [self._shown]

    async def race(self):
        return self._grabs and await super().race()


async def welcome(club, friend):
    """The bot's answer to a first word in its DM."""
    await friend.member.user.send_dm("zdravo")
    return friend.dms[-1]


def game_of(club, friend):
    games = club.bot.tables.solo_games_of(friend.id)
    return games[0].table if games else None


async def step(friend, shown, *, grabs=True):
    """Do what this message asks for, or else let a second pass."""
    if not await OnOneMessage(friend, shown, grabs).step():
        await friend.club.wait(1)


async def play_out(friend, shown, until=lambda table: table is None, **manner):
    for _ in range(2000):
        if until(game_of(friend.club, friend)):
            return
        await step(friend, shown, **manner)
    raise AssertionError(f"It never got there:\n{shown.text}")


async def with_a_board(club, friend, **options):
    await friend.command("dimnjak new", **options)
    await friend.choose(club.board(), "easy")
    await club.start(friend)

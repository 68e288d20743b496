import re

from data.store.core.venues import Venue
from engine.results import DealResult, Participant
from tests.support.history import store
from tests.support.standings import seat


async def archived(club, match_id, players, deal, *, private=False, **details):
    """Store this very deal, as a table would."""
    seats = tuple(player if isinstance(player, Participant) else seat(player) for player in players)
    venue = str(Venue(club.guild.id, club.channel.id, solo=int(private)))
    result = DealResult(
        match_id=match_id, number=1, venue=venue, finished_at=club.now, players=seats, deal=deal, **details
    )
    await store(club.database, [result], None)


def moves_offered(shown):
    return [button["label"] for button in shown.buttons if re.search(r":(try|verdict):\d+:\d+$", button["custom_id"])]


async def stepper(friend, report):
    await friend.press(report, "Step by step")
    return report


async def opened_file(friend, typed):
    (record,) = (await stepper(friend, await friend.command("dimnjak replay", game=typed))).attachments
    return record.filename

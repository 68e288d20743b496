"""A match's result as a picture. It is drawn only on request, from what is stored, so that a table pays nothing."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from discord import Interaction

from cogs.common.markup import shown_rating
from cogs.common.places import server_of
from cogs.common.result_link import LEVELS_BY_INITIAL, ShareResult, ShowResult
from cogs.common.sharing import Sharing, server_name, share_button
from cogs.common.store_cog import StoreCog
from cogs.transport.parts import Part, Screen, picture, row, screen
from data.language.names import player_name
from data.language.voice import Voice
from data.pictures.placings import Placing, in_words
from data.store.league.matches import FinishedMatch, find_match
from engine.live.clock import Allowance
from engine.refusal import Refused

FILE = "dimnjak-result.png"
PICTURES_A_MINUTE = 6


@dataclass(eq=False)
class ResultPictures(StoreCog):
    sharing: Sharing

    def __post_init__(self) -> None:
        super().__post_init__()
        self._allowance = Allowance(self.clock, PICTURES_A_MINUTE, 60)

    async def on_click(self, interaction: Interaction, click: ShowResult) -> None:
        match = await self.database.query(lambda db: find_match(db, click.match_id))
        if match is None or not _may_see(interaction, match):
            raise Refused("no_result")
        if not self._allowance.take(interaction.user.id):
            raise Refused("too_many_jobs", n=PICTURES_A_MINUTE)
        is_shared = isinstance(click, ShareResult)
        voice = self.public_voice if is_shared else self.voice
        say = voice(interaction, click.language)
        share = None if is_shared else share_button(say, ShareResult(click.match_id, click.levels, click.language).id)
        zone = self.servers.settings(match.guild_id).zone
        # A solo game follows its player, who may by now be in another server.
        server = server_name(interaction) if match.guild_id == server_of(interaction) else ""

        async def draw() -> Screen:
            return await asyncio.to_thread(result_screen, say, server, zone, match, click.levels, share)

        if is_shared:
            await self.sharing.share(interaction, say, click.match_id, draw)
        else:
            await self.answers.tell(interaction, await draw())


def _may_see(interaction: Interaction, match: FinishedMatch) -> bool:
    has_played = any(finisher.person.user_id == interaction.user.id for finisher in match.finishers)
    return has_played or match.channel_id == interaction.channel_id


def result_screen(
    say: Voice, server: str, zone: ZoneInfo, match: FinishedMatch, levels: str, share: Part | None
) -> Screen:
    from data.pictures.lettering import in_title  # Pillow is loaded only when first needed
    from data.pictures.ranking import ranking_png

    placings = _placings(say, match, levels)
    winners = [placing.name for placing in placings if placing.rank == 1]
    if match.voided_by:
        title = say("picture.void")
    elif not winners:
        title = say("result.no_winner")
    elif len(winners) > 1:
        title = say("picture.tie")
    else:
        title = say("result.winner", names=in_title(winners[0]))
    day = datetime.fromtimestamp(match.finished_at, zone).date()
    subtitle = f"{say('picture.deals', n=match.deals) if match.deals else say('picture.no_deal')} · {day}"
    words = in_words(f"{title} {subtitle}", placings)
    png = ranking_png(server, title, subtitle, placings)
    return screen(picture(FILE, words), row(share), files=((FILE, png),), without_files=say("picture.refused"))


def _placings(say: Voice, match: FinishedMatch, levels: str) -> list[Placing]:
    """`levels` has a letter for each seat, as in `ShowResult`."""
    placings = []
    for seat, finisher in enumerate(match.finishers):
        if level := LEVELS_BY_INITIAL.get(levels[seat : seat + 1]):
            name = player_name(say, finisher.person.name or say("picture.computer"), computer=True)
            note = say("picture.level", level=say(f"level.{level}"))
        else:
            name = player_name(say, finisher.person.name)
            note = say("picture.forfeit") if finisher.forfeited else ""
        rating = "" if finisher.rating is None else shown_rating(finisher.rating, finisher.provisional)
        placings.append(Placing(finisher.place, name, str(finisher.points), note, rating, finisher.change))
    return sorted(placings, key=lambda placing: placing.rank or 0)

"""`/dimnjak stats` and its screen."""

import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo

import discord
from discord import Interaction, app_commands

from cogs.common.feature import StoreCog, server_of
from cogs.common.markup import shown_name, shown_rating
from cogs.transport.commands import UNDER_DIMNJAK, describe_options, described
from cogs.transport.parts import Accent, Screen, box, divider, picture, screen, text
from data.language.voice import Voice
from data.store.stats import RatedMatch, Stats, stats
from engine.rating import PROVISIONAL_MATCHES
from engine.refusal import Refused

CHART = "rating.png"


class PlayerStats(StoreCog):
    @app_commands.command(description=described("command.stats"), extras=UNDER_DIMNJAK)
    @describe_options("player", "versus")
    async def stats(
        self, interaction: Interaction, player: discord.User | None = None, versus: discord.User | None = None
    ) -> None:
        guild_id, who = server_of(interaction), player or interaction.user
        if versus and versus.id == who.id:
            raise Refused("same_player")
        record = await stats(self.database, guild_id, who.id, versus.id if versus else None)
        if record is None:
            raise Refused("no_stats", name=who.display_name)
        zone, rival = self.servers.settings(guild_id).zone, versus.display_name if versus else ""
        shown = await asyncio.to_thread(stats_screen, self.public_voice(interaction), record, rival, zone)
        await self.answers.tell(interaction, shown, public=True)


def stats_screen(say: Voice, record: Stats, rival: str, zone: ZoneInfo) -> Screen:
    career, ratings, places = record.career, record.ratings, record.tournament_places
    name = shown_name(say, career.name)
    recent = ", ".join(map(str, record.recent_points))
    kinds = {"suit": career.suits, "run": career.runs, "rank": career.ranks}
    return screen(
        box(
            text(f"### {name}", *_rating_lines(say, record)),
            picture(CHART, _chart_words(say, ratings)) if ratings else None,
            text(*_versus_lines(say, record, name, shown_name(say, rival))),
            divider(),
            text(
                say("stats.wins", n=career.wins, of=career.matches, share=_share(career.wins, career.matches)),
                say("stats.tournaments", won=places.count(1), played=len(places), best=min(places)) if places else None,
                say("stats.streak", now=career.streak, best=career.best_streak),
                say("stats.points", n=career.deals, mean=_decimal(say, career.points / max(1, career.deals))),
                recent and f"-# {say('stats.recent', points=recent)}",
            ),
            divider(),
            text(
                *[f"{say(f'kind.{kind}')}: **{count}**" for kind, count in kinds.items()],
                say("stats.grabs", right=career.grabs, wrong=career.wrong_grabs),
            ),
            accent=Accent.GOLD,
        ),
        files=((CHART, _chart(career.name, ratings, zone)),) if ratings else (),
    )


def _rating_lines(say: Voice, record: Stats) -> list[str]:
    if not record.ratings:
        return [say("stats.unrated")]
    latest, owed = record.ratings[-1], PROVISIONAL_MATCHES - record.career.rated_matches
    line = say("stats.rating", rating=shown_rating(latest.after, latest.provisional))
    return [line, f"-# {say('stats.settles', n=owed)}"] if latest.provisional else [line]


def _versus_lines(say: Voice, record: Stats, name: str, rival: str) -> list[str]:
    met = record.versus
    if met is None:
        return []
    if matches := met.ahead + met.level + met.behind:
        return [
            f"{name} **{met.ahead} : {met.behind}** {rival}",
            "-# " + say("stats.versus", n=matches, level=met.level),
        ]
    return [say("stats.strangers", name=name, rival=rival)]


def _share(part: int, whole: int) -> int:
    return round(100 * part / max(1, whole))


def _decimal(say: Voice, number: float) -> str:
    return f"{number:.1f}".replace(".", say("stats.decimal_mark"))


def _chart(name: str, ratings: list[RatedMatch], zone: ZoneInfo) -> bytes:
    from data.pictures.charts import rating_chart  # Pillow is loaded only when first needed

    first, last = (str(datetime.fromtimestamp(ratings[end].finished_at, zone).date()) for end in (0, -1))
    return rating_chart(name, [ratings[0].before, *(match.after for match in ratings)], first, last)


def _chart_words(say: Voice, ratings: list[RatedMatch]) -> str:
    peak = max(ratings[0].before, *(match.after for match in ratings))
    return say("stats.chart", first=ratings[0].before, last=ratings[-1].after, peak=peak)

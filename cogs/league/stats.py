"""`/dimnjak stats` and its screen."""

import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo

import discord
from discord import Interaction, app_commands

from cogs.common.markup import shown_name, shown_rating
from cogs.common.names import DISCORD_NAME_LIMIT
from cogs.common.places import server_of
from cogs.common.sharing import server_name
from cogs.common.store_cog import StoreCog
from cogs.transport.commands import UNDER_DIMNJAK, describe_options, described
from cogs.transport.parts import Accent, Screen, box, divider, picture, screen, text, with_thumbnail
from data.language.names import player_name, printable
from data.language.voice import Voice
from data.store.league.ladder import ladder_of
from data.store.league.stats import Career, Stats, Winnings, stats
from engine.ladder import LevelRecord, strongest_beaten
from engine.rating import matches_needed
from engine.refusal import Refused

PICTURE_FILE = "dimnjak-stats.png"
AVATAR_PIXELS = 256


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
        # A caller with no games in this server is shown their record against the computer, in private.
        if record is None and who.id == interaction.user.id and (ladder := await ladder_of(self.database, who.id)):
            await self.answers.tell(interaction, screen(box(text(*_ladder_lines(self.voice(interaction), ladder)))))
            return
        if record is None:
            raise Refused("no_stats", name=who.display_name)
        say, zone = self.public_voice(interaction), self.servers.settings(guild_id).zone
        png = await asyncio.to_thread(draw_picture, say, record, server_name(interaction), zone)
        avatar = who.display_avatar.with_size(AVATAR_PIXELS).url
        rival = versus.display_name if versus else ""
        await self.answers.tell(interaction, stats_screen(say, record, png, avatar, rival), public=True)


def stats_screen(say: Voice, record: Stats, png: bytes, avatar: str, rival: str) -> Screen:
    """`avatar` is Discord's own URL, so the bot neither downloads nor keeps it."""
    career, places = record.career, record.tournament_places
    name = shown_name(say, career.name)
    recent = ", ".join(map(str, record.recent_points))
    kinds = {"suit": career.suits, "run": career.runs, "rank": career.ranks}
    return screen(
        picture(PICTURE_FILE, _picture_description(say, record)),
        box(
            with_thumbnail(text(f"### {name}", *_rating_lines(say, record)), avatar, say("stats.avatar")),
            text(_winnings_line(say, record.winnings)),
            text(*_versus_lines(say, record, name, shown_name(say, rival))),
            text(*_ladder_lines(say, record.ladder)),
            divider(),
            text(
                say("stats.wins", n=career.wins, of=career.matches, share=_percent(career.wins, career.matches)),
                say("stats.tournaments", won=places.count(1), played=len(places), best=min(places)) if places else None,
                say("stats.streak", now=career.streak, best=career.best_streak),
                say("stats.points", n=career.deals, mean=_mean_points(say, career)),
                f"-# {say('stats.recent', points=recent)}" if recent else None,
            ),
            divider(),
            text(
                *[f"{say(f'kind.{kind}')}: **{count}**" for kind, count in kinds.items()],
                say("stats.grabs", right=career.grabs, wrong=career.wrong_grabs),
            ),
            accent=Accent.GOLD,
        ),
        files=((PICTURE_FILE, png),),
    )


def _rating_lines(say: Voice, record: Stats) -> list[str]:
    if not record.ratings:  # Beside a record against the computer, this is only small print.
        return [f"-# {say('stats.unrated')}" if record.ladder else say("stats.unrated")]
    latest = record.ratings[-1]
    until_settled = matches_needed(record.career.rated_matches)
    lines = [say("stats.rating", rating=shown_rating(latest.after, latest.provisional)), _standing(say, record)]
    return [*lines, f"-# {say('stats.settles', n=until_settled)}"] if latest.provisional else lines


def _winnings_line(say: Voice, winnings: Winnings) -> str | None:
    sources = [f"{shown_name(say, name)}\u00a0+{gain}" for name, gain in winnings.largest]
    named = sum(gain for _, gain in winnings.largest)
    if others := winnings.rivals - len(sources):
        sources.append(say("stats.won_from_others", n=others, gain=winnings.total - named))
    return say("stats.won_from", rivals=", ".join(sources)) if sources else None


def _standing(say: Voice, record: Stats) -> str:
    if not record.ratings and (level := strongest_beaten(record.ladder)):
        return say("stats.beaten", level=say(f"level.{level}"))
    if not (rank := record.rank):
        return say("stats.no_rank") if record.ratings else say("stats.no_rating")
    period = say("standings.season", number=rank.season) if rank.season else say("standings.period.all")
    return f"{say('stats.rank', rank=rank.rank, of=rank.players)} · {period}"


def _ladder_lines(say: Voice, ladder: list[LevelRecord]) -> list[str]:
    lines = [
        say("stats.level", level=say(f"level.{each.level}").capitalize(), won=each.won, played=each.played)
        for each in ladder
    ]
    return [f"**{say('stats.ladder')}**", *lines] if lines else []


def _versus_lines(say: Voice, record: Stats, name: str, rival: str) -> list[str]:
    versus = record.versus
    if versus is None:
        return []
    if matches := versus.ahead + versus.level + versus.behind:
        return [
            f"{name} **{versus.ahead} : {versus.behind}** {rival}",
            "-# " + say("stats.versus", n=matches, level=versus.level),
        ]
    return [say("stats.strangers", name=name, rival=rival)]


def _percent(part: int, whole: int) -> int:
    return round(100 * part / max(1, whole))


def _mean_points(say: Voice, career: Career) -> str:
    return f"{career.points / max(1, career.deals):.1f}".replace(".", say("stats.decimal_mark"))


def draw_picture(say: Voice, record: Stats, server: str, zone: ZoneInfo) -> bytes:
    """Draws the picture at the top of the stats, with the course of the rating. It is slow, so use a thread."""
    from data.pictures.career import RatingHistory, career_png  # Pillow is loaded only when first needed.

    history = None
    if matches := record.ratings:
        first = datetime.fromtimestamp(matches[0].finished_at, zone).date().isoformat()
        last = datetime.fromtimestamp(matches[-1].finished_at, zone).date().isoformat()
        history = RatingHistory(_ratings(record), shown_rating(matches[-1].after, matches[-1].provisional), first, last)
    name = player_name(say, record.career.name)
    return career_png(server, name, _standing(say, record), history, _figures(say, record))


def _ratings(record: Stats) -> list[int]:
    return [record.ratings[0].before, *(match.after for match in record.ratings)]


def _figures(say: Voice, record: Stats) -> list[tuple[str, str]]:
    career = record.career
    return [
        (f"{career.wins}/{career.matches}", say("stats.card.wins")),
        (str(career.best_streak), say("stats.card.streak")),
        (_mean_points(say, career), say("stats.card.points")),
    ]


def _picture_description(say: Voice, record: Stats) -> str:
    """Describes the picture for a screen reader."""
    facts = [printable(player_name(say, record.career.name), DISCORD_NAME_LIMIT), _standing(say, record)]
    if record.ratings:
        ratings = _ratings(record)
        facts.append(say("stats.chart", first=ratings[0], last=ratings[-1], peak=max(ratings)))
    return ". ".join([*facts, *(f"{counted}: {number}" for number, counted in _figures(say, record))])

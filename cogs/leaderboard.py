"""`/leaderboard`, its menus, its CSV and its screen."""

import asyncio
from typing import Literal, cast, get_args

from discord import Interaction, app_commands
from msgspec.structs import replace

from cogs.common.feature import StoreCog, server_of
from cogs.common.markup import shown_name, shown_rating
from cogs.transport.clicks import Click
from cogs.transport.commands import choices, describe_options, described
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, menu, picture, row, screen, text
from data.language.names import printable
from data.language.voice import Voice
from data.store import leaderboard as standings
from data.store.leaderboard import LeaderboardQuery, Measure, Page, Standing
from data.store.servers import Period
from engine.rating import PROVISIONAL_MATCHES
from engine.refusal import Refused

PODIUM = "podium.png"
MENU_SEASONS = 20


class LeaderboardClick(Click, frozen=True):
    ID = "standings"
    verb: Literal["by", "period", "page", "csv"]
    by: Measure
    period: Period | int
    choice: str = ""  # in a menu, or the page to turn to


class Leaderboards(StoreCog):
    @app_commands.command(description=described("command.leaderboard"))
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=True)
    @describe_options("by", "period", "season", "page")
    @app_commands.choices(
        by=choices("standings.by", get_args(Measure)), period=choices("standings.period", get_args(Period))
    )
    async def leaderboard(
        self,
        interaction: Interaction,
        by: str = "rating",
        period: str = "season",
        season: app_commands.Range[int, 1] | None = None,
        page: app_commands.Range[int, 1] = 1,
    ) -> None:
        if season:
            latest = await standings.current_season(self.database, server_of(interaction))
            if season > latest:
                raise Refused("no_season", number=season, latest=latest)
        query = LeaderboardQuery(server_of(interaction), cast(Measure, by), season or cast(Period, period))
        await self.answers.tell(interaction, await self._screen(interaction, query, page - 1), public=True)

    async def on_click(self, interaction: Interaction, click: LeaderboardClick) -> None:
        query = LeaderboardQuery(server_of(interaction), click.by, click.period)
        if click.verb == "csv":
            await self._export(interaction, query)
            return
        if click.verb != "page":
            query = replace(query, **{click.verb: int(click.choice) if click.choice.isdecimal() else click.choice})
        shown = await self._screen(interaction, query, int(click.choice) if click.verb == "page" else 0)
        # Someone else's message shows their row, so it stays, and this person gets a private one.
        await (self.answers.update if _is_own_message(interaction) else self.answers.tell)(interaction, shown)

    async def _export(self, interaction: Interaction, query: LeaderboardQuery) -> None:
        self.admit_long_job(interaction, "export")
        await self.answers.defer(interaction)
        season = await standings.current_season(self.database, query.guild_id)
        sheet = await standings.as_csv(self.database, query, self.clock.now())
        title = _title(self.voice(interaction), query, season)
        await self.finish_with_file(interaction, title, f"dimnjak-{query.by}-{query.period}.csv", sheet)

    async def _screen(self, interaction: Interaction, query: LeaderboardQuery, number: int) -> Screen:
        page = await standings.page(self.database, query, number, interaction.user.id, self.clock.now())
        return await asyncio.to_thread(leaderboard_screen, self.voice(interaction), page)


def _is_own_message(interaction: Interaction) -> bool:
    origin = interaction.message.interaction_metadata if interaction.message else None
    return origin is not None and origin.user.id == interaction.user.id


def leaderboard_screen(say: Voice, page: Page) -> Screen:
    """The first page has a picture of the podium, so draw it off the event loop."""
    query, own = page.query, page.own
    title = _title(say, query, page.open_season)
    leaders = [standing for standing in page.rows[:3] if page.number == 0 and getattr(standing, query.by)]
    lines = [_line(say, query, standing, own=standing == own) for standing in page.rows]
    elsewhere = [divider(), text(_line(say, query, own, own=True))] if own and own not in page.rows else []
    return screen(
        box(
            text(f"### {title}"),
            picture(PODIUM, _podium_words(say, query, leaders)) if leaders else None,
            text(*lines or [say("standings.empty")]),
            *elsewhere,
            text(*[f"-# {remark}" for remark in _remarks(say, page)]),
            accent=Accent.GOLD,
        ),
        row(_measure_menu(say, query)),
        row(_period_menu(say, page)),
        row(*_buttons(say, page)),
        files=((PODIUM, _podium(title, query, leaders)),) if leaders else (),
    )


def _title(say: Voice, query: LeaderboardQuery, open_season: int) -> str:
    return f"{say(f'standings.by.{query.by}')} · {_period_name(say, query.period, open_season)}"


def _period_name(say: Voice, period: Period | int, open_season: int) -> str:
    if period == "season" or isinstance(period, int):
        return say("standings.season", number=open_season if period == "season" else period)
    return say(f"standings.period.{period}")


def _score(query: LeaderboardQuery, standing: Standing) -> str:
    if query.by == "rating":
        return shown_rating(standing.rating, standing.provisional)
    return str(getattr(standing, query.by))


def _line(say: Voice, query: LeaderboardQuery, standing: Standing, *, own: bool) -> str:
    score = f"**{_score(query, standing)}**"
    if query.by != "rating":
        score = say(f"standings.score.{query.by}", n=getattr(standing, query.by), score=score, of=standing.matches)
    elif query.period != "all":
        score += f" ({standing.rating_gain:+})"
    name = shown_name(say, standing.name)
    # The dot is escaped because Discord would renumber a list, and with it the shared ranks.
    return f"{standing.rank}\\. {say('standings.you', name=name) if own else name} · {score}"


def _remarks(say: Voice, page: Page) -> list[str]:
    if not page.rows:
        return []
    remarks = [say("standings.page", number=page.number + 1, of=page.pages, n=page.players)]
    if page.own is None:
        remarks.append(say("standings.absent"))
    if page.query.by == "rating" and any(standing and standing.provisional for standing in [*page.rows, page.own]):
        remarks.append(say("standings.provisional", n=PROVISIONAL_MATCHES))
    return remarks


def _podium(title: str, query: LeaderboardQuery, leaders: list[Standing]) -> bytes:
    from data.pictures.charts import Medallist, podium  # Pillow is loaded only when first needed

    return podium(title, [Medallist(leader.rank, leader.name, _score(query, leader)) for leader in leaders])


def _podium_words(say: Voice, query: LeaderboardQuery, leaders: list[Standing]) -> str:
    places = [f"{leader.rank}. {printable(leader.name, 32)}, {_score(query, leader)}" for leader in leaders]
    return say("standings.podium", places="; ".join(places))


def _measure_menu(say: Voice, query: LeaderboardQuery) -> Part:
    choices = [(by, say(f"standings.by.{by}")) for by in get_args(Measure)]
    return menu(LeaderboardClick("by", query.by, query.period).id, choices, say("option.by"), query.by)


def _period_menu(say: Voice, page: Page) -> Part:
    query = page.query
    past = list(range(page.open_season - 1, 0, -1)[:MENU_SEASONS])
    periods = dict.fromkeys([*get_args(Period), *past, query.period])
    choices = [
        (str(period), say("standings.period.season") if period == "season" else _period_name(say, period, 0))
        for period in periods
    ]
    return menu(LeaderboardClick("period", query.by, query.period).id, choices, say("option.period"), str(query.period))


def _buttons(say: Voice, page: Page) -> list[Part]:
    query, number = page.query, page.number

    def control(label: str, verb: Literal["page", "csv"], to: int = 0) -> Part:
        return button(label, LeaderboardClick(verb, query.by, query.period, str(to)).id, enabled=0 <= to < page.pages)

    back = control(say("standings.previous"), "page", number - 1)
    on = control(say("standings.next"), "page", number + 1)
    return [*([back, on] if page.pages > 1 else []), control(say("standings.csv"), "csv")] if page.rows else []

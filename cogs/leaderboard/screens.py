"""A page of a leaderboard, as an answer and as the message that stays in a channel."""

from typing import Literal, get_args

from cogs.common.markup import shown_rating
from cogs.leaderboard.clicks import LeaderboardClick
from cogs.leaderboard.names import Names
from cogs.leaderboard.season_screens import champions_button, season_champions
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, menu, picture, row, screen, text, timestamp
from data.language.voice import Voice
from data.store.champions import Podium
from data.store.leaderboard import LeaderboardQuery, Measure, Page, Standing
from data.store.servers import Period
from engine.rating import PROVISIONAL_MATCHES

PODIUM = "podium.png"
MENU_SEASONS = 20


def leaderboard_screen(say: Voice, page: Page) -> Screen:
    """The first page has a picture of the podium, so draw it off the event loop."""
    query, own = page.query, page.own
    title, names = title_of(say, query, page.open_season), _names(say, page)
    leaders = [standing for standing in page.rows[:3] if page.number == 0 and getattr(standing, query.by)]
    lines = [_line(say, names, query, standing, own=standing == own) for standing in page.rows]
    elsewhere = [divider(), text(_line(say, names, query, own, own=True))] if own and own not in page.rows else []
    return screen(
        box(
            text(f"### {title}"),
            picture(PODIUM, _podium_words(say, names, query, leaders)) if leaders else None,
            text(*lines or [say("standings.empty")]),
            *elsewhere,
            text(*[f"-# {remark}" for remark in _remarks(say, page)]),
            accent=Accent.GOLD,
        ),
        row(_measure_menu(say, query)),
        row(_period_menu(say, page)),
        row(*_buttons(say, page), champions_button(say) if page.open_season > 1 else None),
        files=((PODIUM, _podium(title, names, query, leaders)),) if leaders else (),
    )


def live_screen(say: Voice, page: Page, reigning: Podium | None, closes_at: float | None) -> Screen:
    """It has no picture, since it is edited after every game, and its buttons answer privately."""
    query, names = page.query, _names(say, page)
    lines = [_line(say, names, query, standing, own=False) for standing in page.rows]
    remarks = [say("live.footer", n=page.players)]
    if closes_at and query.period == "season":
        remarks.append(say("live.closes", when=timestamp(closes_at)))
    return screen(
        box(
            text(f"### {title_of(say, query, page.open_season)}"),
            text(*lines or [say("standings.empty")], *[f"-# {remark}" for remark in _provisional(say, page)]),
            divider(),
            text(season_champions(say, reigning) if reigning else None, *[f"-# {remark}" for remark in remarks]),
            accent=Accent.GOLD,
        ),
        row(
            button(say("live.open"), LeaderboardClick("open", query.by, query.period).id),
            champions_button(say) if reigning else None,
        ),
    )


def title_of(say: Voice, query: LeaderboardQuery, open_season: int) -> str:
    return f"{say(f'standings.by.{query.by}')} · {_period_name(say, query.period, open_season)}"


def _names(say: Voice, page: Page) -> Names:
    return Names(say, [*page.rows, page.own] if page.own else page.rows, page.names_elsewhere)


def _period_name(say: Voice, period: Period | int, open_season: int) -> str:
    if period == "season" or isinstance(period, int):
        return say("standings.season", number=open_season if period == "season" else period)
    return say(f"standings.period.{period}")


def _score(query: LeaderboardQuery, standing: Standing) -> str:
    if query.by == "rating":
        return shown_rating(standing.rating, standing.provisional)
    return str(getattr(standing, query.by))


def _line(say: Voice, names: Names, query: LeaderboardQuery, standing: Standing, *, own: bool) -> str:
    score = f"**{_score(query, standing)}**"
    if query.by != "rating":
        score = say(f"standings.score.{query.by}", n=getattr(standing, query.by), score=score, of=standing.matches)
    elif query.period != "all":
        score += f" ({standing.rating_gain:+})"
    name = names.marked_up(standing)
    # The dot is escaped because Discord would renumber a list, and with it the shared ranks.
    return f"{standing.rank}\\. {say('standings.you', name=name) if own else name} · {score}"


def _remarks(say: Voice, page: Page) -> list[str]:
    if not page.rows:
        return []
    remarks = [say("standings.page", number=page.number + 1, of=page.pages, n=page.players)]
    if page.own is None:
        remarks.append(say("standings.absent"))
    return remarks + _provisional(say, page)


def _provisional(say: Voice, page: Page) -> list[str]:
    marked = page.query.by == "rating" and any(standing and standing.provisional for standing in [*page.rows, page.own])
    return [say("standings.provisional", n=PROVISIONAL_MATCHES)] if marked else []


def _podium(title: str, names: Names, query: LeaderboardQuery, leaders: list[Standing]) -> bytes:
    from data.pictures.charts import Medallist, podium  # Pillow is loaded only when first needed

    return podium(title, [Medallist(leader.rank, names.plain(leader), _score(query, leader)) for leader in leaders])


def _podium_words(say: Voice, names: Names, query: LeaderboardQuery, leaders: list[Standing]) -> str:
    places = [f"{leader.rank}. {names.plain(leader)}, {_score(query, leader)}" for leader in leaders]
    return say("standings.podium", places="; ".join(places))


def _measure_menu(say: Voice, query: LeaderboardQuery) -> Part:
    choices = [(by, say(f"standings.by.{by}")) for by in get_args(Measure)]
    choices.append(("daily", say("standings.by.daily")))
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

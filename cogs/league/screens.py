"""A page of a leaderboard, as an answer and as the message that stays in a channel."""

from typing import get_args

from cogs.common.markup import shown_rating, still_needed
from cogs.common.names import Names
from cogs.common.paging import page_buttons
from cogs.common.sharing import share_button
from cogs.league.clicks import ChooseMeasure, ChoosePeriod, ExportCsv, OpenLeaderboard, ShareLeaderboard, TurnPage
from cogs.league.season_screens import champions_button, season_champions
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, menu, picture, row, screen, text, timestamp
from data.language.voice import Voice
from data.pictures.placings import Placing, in_words
from data.store.league.champions import Podium
from data.store.league.leaderboard import LeaderboardQuery, Measure, Page, Standing
from data.store.league.periods import Period
from engine.rating import MATCHES_TO_RANK, matches_needed

PICTURE = "dimnjak-leaderboard.png"
MENU_SEASONS = 20  # how many past seasons the menu offers


def leaderboard_screen(say: Voice, page: Page, server: str, *, private: bool = False) -> Screen:
    """The first page has a picture, which is slow to draw, so call this off the event loop."""
    query, own = page.query, page.own
    title, names = title_of(say, query, page.open_season), _names(say, page)
    has_picture = page.number == 0
    leaders = [_placing(names, page, each) for each in page.rows if has_picture and getattr(each, query.by)]
    own_elsewhere = [divider(), text(_line(say, names, page, own))] if own and own not in page.rows else []
    share = share_button(say, ShareLeaderboard(query.by, query.period, page.number).id)
    return screen(
        picture(PICTURE, in_words(title, leaders)) if leaders else None,  # a box would make it narrower
        box(
            text(f"### {title}"),
            *_sections(say, names, page),
            *own_elsewhere,
            text(*[f"-# {remark}" for remark in _remarks(say, page)]),
            accent=Accent.GOLD,
        ),
        row(_measure_menu(say, query)),
        row(_period_menu(say, page)),
        row(
            *_buttons(say, page),
            champions_button(say) if page.open_season > 1 else None,
            share if private and page.rows else None,
        ),
        files=((PICTURE, _picture(say, server, title, page, leaders)),) if leaders else (),
    )


def live_screen(say: Voice, page: Page, reigning: Podium | None, closes_at: float | None) -> Screen:
    """A live leaderboard has no picture, since it is edited after every game. Its buttons answer privately."""
    query, names = page.query, _names(say, page)
    remarks = [say("live.footer", n=page.players)]
    if closes_at and query.period == "season":
        remarks.append(say("live.closes", when=timestamp(closes_at)))
    return screen(
        box(
            text(f"### {title_of(say, query, page.open_season)}"),
            *_sections(say, names, page),
            text(*[f"-# {remark}" for remark in _qualifying_remark(say, page)]),
            divider(),
            text(season_champions(say, reigning) if reigning else None, *[f"-# {remark}" for remark in remarks]),
            accent=Accent.GOLD,
        ),
        row(
            button(say("live.open"), OpenLeaderboard(query.by, query.period).id),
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


def _sections(say: Voice, names: Names, page: Page) -> list[Part | None]:
    """Those without a place stand apart and unnumbered, or a high rating would seem to rank below a lower one."""
    ranked = [_line(say, names, page, standing) for standing in page.rows if page.rank_of(standing)]
    apart = [_line(say, names, page, standing) for standing in page.rows if not page.rank_of(standing)]
    return [
        text(*ranked) if page.rows else text(say("standings.empty")),
        divider() if ranked and apart else None,
        text(f"**{say('standings.apart')}**", *apart) if apart else None,
    ]


def _line(say: Voice, names: Names, page: Page, standing: Standing) -> str:
    query, rank = page.query, page.rank_of(standing)
    score = f"**{_score(query, standing)}**"
    if query.by != "rating":
        score = say(f"standings.score.{query.by}", n=getattr(standing, query.by), score=score, of=standing.matches)
    elif query.period != "all":
        score += f" ({standing.rating_gain:+})"
    if query.by == "rating" and page.is_open_season:
        lacks = still_needed(say, matches_needed(standing.played), needs_win=not standing.wins)
        score += f" · {lacks}" if lacks else ""
    name = names.marked_up(standing)
    line = f"{say('standings.you', name=name) if standing == page.own else name} · {score}"
    # The dot is escaped because Discord would renumber a list, and with it the shared ranks.
    return f"{rank}\\. {line}" if rank else f"• {line}"


def _remarks(say: Voice, page: Page) -> list[str]:
    if not page.rows:
        return []
    remarks = [say("standings.page", number=page.number + 1, of=page.pages, n=page.players)]
    if page.own is None:
        remarks.append(say("standings.absent"))
    return remarks + _qualifying_remark(say, page)


def _qualifying_remark(say: Voice, page: Page) -> list[str]:
    if all(page.rank_of(standing) for standing in [*page.rows, page.own] if standing):
        return []
    return [say("standings.qualifying" if page.is_open_season else "standings.provisional", n=MATCHES_TO_RANK)]


def _placing(names: Names, page: Page, standing: Standing) -> Placing:
    query = page.query
    change = standing.rating_gain if query.by == "rating" and query.period != "all" else None
    return Placing(page.rank_of(standing), names.plain(standing), _score(query, standing), change=change)


def _picture(say: Voice, server: str, title: str, page: Page, leaders: list[Placing]) -> bytes:
    from data.pictures.ranking import ranking_png  # Pillow is loaded only when first needed

    return ranking_png(server, title, say("picture.leaderboard", n=page.players), leaders, say("standings.apart"))


def _measure_menu(say: Voice, query: LeaderboardQuery) -> Part:
    choices = [(by, say(f"standings.by.{by}")) for by in get_args(Measure)]
    choices.append(("daily", say("standings.by.daily")))
    return menu(ChooseMeasure(query.by, query.period).id, choices, say("option.by"), query.by)


def _period_menu(say: Voice, page: Page) -> Part:
    query = page.query
    past = list(range(page.open_season - 1, 0, -1)[:MENU_SEASONS])
    periods = dict.fromkeys([*get_args(Period), *past, query.period])  # the one that is shown may be older still
    choices = [
        (
            str(period),
            say("standings.period.season") if period == "season" else _period_name(say, period, page.open_season),
        )
        for period in periods
    ]
    return menu(ChoosePeriod(query.by, query.period).id, choices, say("option.period"), str(query.period))


def _buttons(say: Voice, page: Page) -> list[Part]:
    if not page.rows:
        return []
    by, period = page.query.by, page.query.period
    labels = say("standings.previous"), say("standings.next")
    turning = page_buttons(labels, page.number, page.pages, lambda to: TurnPage(by, period, to).id)
    return [*turning, button(say("standings.csv"), ExportCsv(by, period).id)]

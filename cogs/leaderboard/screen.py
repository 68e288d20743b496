"""A page of the leaderboard. The first has a picture of the podium, so draw it off the event loop."""

from typing import Literal, get_args

from cogs.common.markup import shown_name, shown_rating
from cogs.transport.clicks import Click
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, menu, picture, row, screen, text
from data.language.names import printable
from data.language.voice import Voice
from data.store.leaderboard import LeaderboardQuery, Measure, Page, Standing
from data.store.periods import Period
from engine.rating import PROVISIONAL_MATCHES

PODIUM = "podium.png"
MENU_SEASONS = 20


class LeaderboardClick(Click, frozen=True):
    ID = "standings"
    verb: Literal["by", "period", "page", "csv"]
    by: Measure
    period: Period | int
    choice: str = ""  # in a menu, or the page to turn to


def leaderboard(say: Voice, page: Page) -> Screen:
    board, own = page.query, page.own
    title = board_title(say, board, page.open_season)
    leaders = [standing for standing in page.rows[:3] if page.number == 0 and getattr(standing, board.by)]
    lines = [_line(say, board, standing, own=standing == own) for standing in page.rows]
    elsewhere = [divider(), text(_line(say, board, own, own=True))] if own and own not in page.rows else []
    return screen(
        box(
            text(f"### {title}"),
            picture(PODIUM, _podium_words(say, board, leaders)) if leaders else None,
            text(*lines or [say("standings.empty")]),
            *elsewhere,
            text(*[f"-# {remark}" for remark in _remarks(say, page)]),
            accent=Accent.GOLD,
        ),
        row(_measure_menu(say, board)),
        row(_period_menu(say, page)),
        row(*_buttons(say, page)),
        files=((PODIUM, _podium(title, board, leaders)),) if leaders else (),
    )


def board_title(say: Voice, board: LeaderboardQuery, open_season: int) -> str:
    return f"{say(f'standings.by.{board.by}')} · {_period_name(say, board.period, open_season)}"


def _period_name(say: Voice, period: Period | int, open_season: int) -> str:
    if period == "season" or isinstance(period, int):
        return say("standings.season", number=open_season if period == "season" else period)
    return say(f"standings.period.{period}")


def _score(board: LeaderboardQuery, standing: Standing) -> str:
    if board.by == "rating":
        return shown_rating(standing.rating, standing.provisional)
    return str(getattr(standing, board.by))


def _line(say: Voice, board: LeaderboardQuery, standing: Standing, *, own: bool) -> str:
    score = f"**{_score(board, standing)}**"
    if board.by != "rating":
        score = say(f"standings.score.{board.by}", n=getattr(standing, board.by), score=score, of=standing.matches)
    elif board.period != "all":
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


def _podium(title: str, board: LeaderboardQuery, leaders: list[Standing]) -> bytes:
    from data.pictures.charts import Medallist, podium  # Pillow is loaded only when first needed

    return podium(title, [Medallist(leader.rank, leader.name, _score(board, leader)) for leader in leaders])


def _podium_words(say: Voice, board: LeaderboardQuery, leaders: list[Standing]) -> str:
    places = [f"{leader.rank}. {printable(leader.name, 32)}, {_score(board, leader)}" for leader in leaders]
    return say("standings.podium", places="; ".join(places))


def _measure_menu(say: Voice, board: LeaderboardQuery) -> Part:
    choices = [(by, say(f"standings.by.{by}")) for by in get_args(Measure)]
    return menu(LeaderboardClick("by", board.by, board.period).id, choices, say("option.by"), board.by)


def _period_menu(say: Voice, page: Page) -> Part:
    board = page.query
    past = list(range(page.open_season - 1, 0, -1)[:MENU_SEASONS])
    periods = dict.fromkeys([*get_args(Period), *past, board.period])
    choices = [
        (str(period), say("standings.period.season") if period == "season" else _period_name(say, period, 0))
        for period in periods
    ]
    return menu(LeaderboardClick("period", board.by, board.period).id, choices, say("option.period"), str(board.period))


def _buttons(say: Voice, page: Page) -> list[Part]:
    board, number = page.query, page.number

    def control(label: str, verb: Literal["page", "csv"], to: int = 0) -> Part:
        return button(label, LeaderboardClick(verb, board.by, board.period, str(to)).id, enabled=0 <= to < page.pages)

    back, on = (
        control(say("standings.previous"), "page", number - 1),
        control(say("standings.next"), "page", number + 1),
    )
    return [*([back, on] if page.pages > 1 else []), control(say("standings.csv"), "csv")] if page.rows else []

"""Home, and the list of all its tables."""

from cogs.account.me import OwnClick
from cogs.common.clicks import Learn, PlayNow
from cogs.common.languages import language_rows
from cogs.daily.clicks import OpenDaily
from cogs.home.clicks import AllTables, BackHome, HomeIn, JoinLobby, PlayWithFriends, SetUpClick
from cogs.home.overview import Overview, is_waiting_for_reader
from cogs.home.visit import Visit
from cogs.league.clicks import OpenLeaderboard
from cogs.table.clicks import Press
from cogs.table.screens.scene import place_and_rivals, place_of, seat_names, some_names
from cogs.tournament.parts import and_more
from cogs.transport.parts import (
    Part,
    Screen,
    Style,
    box,
    button,
    divider,
    link,
    row,
    screen,
    text,
    timestamp,
    with_button,
)
from data.language.narration import explain
from data.language.voice import Voice
from data.store.core.venues import read_venue
from data.store.league.leaderboard import Page
from engine.rating import matches_needed
from engine.table.view import TableView
from engine.tournament.state import Tournament

TABLES_SHOWN = 3  # With more, the first would be off the top of a phone.
MOST_TABLES = 12  # With more, their list would not fit the 40 components of a message.


def home(visit: Visit, overview: Overview, *, offers_language: bool) -> Screen:
    say, standings = visit.say, overview.standings
    is_listed = standings is not None and standings.own is not None
    is_newcomer = not overview.games and not is_listed
    count = len(overview.games) + len(overview.lobbies)
    return screen(
        box(
            text(f"### {say('word.dimnjak')}", say("home.pitch") if is_newcomer else None),
            *_tables(say, overview, TABLES_SHOWN),
            row(button(say("home.all_tables", count=count), AllTables().id) if count > TABLES_SHOWN else None),
            divider(),
            text(
                _puzzle_line(say, overview),
                _night_line(say, overview.night, visit.user_id) if overview.night else None,
                _rank_line(say, standings) if standings else None,
                f"-# {explain(say, visit.no_table_here)}" if visit.no_table_here else None,
            ),
        ),
        row(
            button(say("button.play_with_friends"), PlayWithFriends().id, Style.GO, enabled=not visit.no_table_here),
            button(say("button.play_now"), PlayNow().id, Style.GO),
        ),
        row(
            button(say("button.daily_puzzle"), OpenDaily().id, Style.PLAIN if overview.puzzle else Style.PRIMARY),
            button(say("button.leaderboard"), OpenLeaderboard().id) if is_listed else None,
            button(say("button.learn"), Learn(say.language).id) if is_newcomer else None,
        ),
        row(
            button(say("button.own_settings"), OwnClick().id),
            button(say("button.set_up"), SetUpClick().id) if visit.is_admin else None,
        ),
        *(language_rows(say.language, lambda language: HomeIn(language).id) if offers_language else []),
    )


def all_tables(say: Voice, overview: Overview) -> Screen:
    left_out = len(overview.games) + len(overview.lobbies) - MOST_TABLES
    more = text(*(f"-# {words}" for words in and_more(say, left_out)))
    return screen(box(*_tables(say, overview, MOST_TABLES), more), row(back_button(say)))


def back_button(say: Voice) -> Part:
    return button(say("button.home"), BackHome().id)


def _tables(say: Voice, overview: Overview, room: int) -> list[Part]:
    """Their own games come first, but leave room for one lobby."""
    games = overview.games[: room - 1 if overview.lobbies else room]
    lobbies = overview.lobbies[: room - len(games)]
    return [*(_game(say, table) for table in games), *(_lobby(say, table) for table in lobbies)]


def _game(say: Voice, table: TableView) -> Part:
    if not table.is_running or table.seat is None:
        # They may have lost sight of the channel since, so only a match that they play names its people.
        state = say("home.in_queue" if table.is_running else "home.in_lobby")
        to_table = link(say("button.table"), read_venue(table.venue).url)
        return with_button(text(state, f"-# {place_of(say, table)}"), to_table)
    is_waiting = is_waiting_for_reader(table)
    label, style = (say("button.play"), Style.GO) if is_waiting else (say("button.open"), Style.PLAIN)
    words = text(_whose_move(say, table), f"-# {place_and_rivals(say, table, seat_names(say, table))}")
    return with_button(words, button(label, Press(table.id, "hand").id, style))


def _whose_move(say: Voice, table: TableView) -> str:
    assert table.seat is not None
    if table.seats[table.seat].is_away:
        return f"👉 **{say('home.away')}**"
    if table.clock.is_paused:
        return say("home.paused")
    if table.seat in table.awaited:
        clock = f" · ⏳ {say('clock.ends', when=timestamp(table.deadline))}" if table.deadline else ""
        return f"👉 **{say('panel.title.turn' if table.stage == 'play' else 'word.grabac')}**{clock}"
    if table.awaited:
        names = seat_names(say, table)
        return say("home.waiting_for", names=some_names(say, [names[seat] for seat in table.awaited]))
    return say("home.between_deals" if table.stage == "break" else "word.grabac")


def _lobby(say: Voice, table: TableView) -> Part:
    names = some_names(say, seat_names(say, table))
    words = text(say("home.open_lobby"), f"-# {place_of(say, table)} · {names}")
    return with_button(words, button(say("button.join"), JoinLobby(table.id).id, Style.PRIMARY))


def _puzzle_line(say: Voice, overview: Overview) -> str:
    ending = overview.puzzle.ending if overview.puzzle else None
    if ending == "solved":
        state = say("home.puzzle_solved")
    else:
        state = say("home.puzzle_missed" if ending else "home.puzzle_waits")
    streak = f" · 🔥\u00a0{say('unit.days', n=overview.streak)}" if overview.streak else ""
    return f"🧩 {state}{streak}"


def _night_line(say: Voice, night: Tournament, user_id: int) -> str:
    if night.stage != "signup":
        when = say("home.night_running")
    elif night.starts_at:
        when = timestamp(night.starts_at, "F")
    else:
        when = say("home.night_signup")
    line = f"🏆 {say('home.night', when=when)} · <#{read_venue(night.venue).channel_id}>"
    entrant = night.number_of(user_id)
    if entrant in night.awaited:
        return f"{line} · {say('home.night_check_in')}"
    return f"{line} · {say('home.night_entered')}" if entrant in night.present else line


def _rank_line(say: Voice, standings: Page) -> str:
    own = standings.own
    if rank := own and standings.rank_of(own):
        place = say("home.rank", rank=rank)
    else:
        place = say("season.matches_needed", n=matches_needed(own.played if own else 0))
    return f"📈 {say('standings.season', number=standings.open_season)}: {place}"

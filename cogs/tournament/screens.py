"""What a tournament shows from its start on."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from cogs.common.markup import shown_name
from cogs.common.paging import page_buttons
from cogs.table.screens.result import place_mark
from cogs.tournament.clicks import TournamentClick
from cogs.tournament.parts import and_more, interventions, table_name, verb_button
from cogs.tournament.picture import Picture
from cogs.tournament.signup_screens import delay_buttons, entered, signup
from cogs.transport.parts import (
    Accent,
    Part,
    Screen,
    Style,
    box,
    divider,
    link,
    picture,
    row,
    screen,
    text,
    timestamp,
)
from data.language.voice import Voice
from data.store.core.paging import nearest_page, page_count
from data.store.core.venues import read_venue
from data.store.games.tournaments import PastTournament
from engine.table.view import TableView
from engine.tournament.standings import Row, final_places, standings
from engine.tournament.state import Game, Tournament

TOP = 10
PAGE = 25
TABLES_ON_A_PAGE = 6
SHORT_NAME = 14  # characters, in a table's score

ViewOf: TypeAlias = Callable[[Game], TableView | None]  # It gives the public view of a game's table, if that is open.


def public(tournament: Tournament, view_of: ViewOf, trouble: str | None, ending: Picture | None) -> Screen:
    """`trouble` says why a table's thread cannot be opened."""
    if tournament.ending:
        return _ended(tournament, ending)
    return signup(tournament) if tournament.stage == "signup" else _running(tournament, view_of, trouble)


def my_table(say: Voice, tournament: Tournament, user_id: int) -> Screen:
    if tournament.stage == "signup":
        return entered(say, tournament)
    number, game = tournament.number_of(user_id), tournament.game_of(user_id)
    rows = standings(tournament)
    own = next((each for each in rows if each.entrant == number and each.moved), None)
    standing = say("tournament.own_place", place=own.place, of=len(rows), score=own.score) if own else None
    if game and (room := tournament.rooms.get(game.number)):
        has_joined_again = number is not None and tournament.has_joined_this_round(number)
        words = text(
            f"**{table_name(say, game.number)}**", standing, _next_game(say, tournament) if has_joined_again else None
        )
        return screen(words, row(link(say("button.table"), read_venue(room).url)))
    if game:
        state = say("tournament.own.opening")
    elif tournament.in_final:
        state = say("tournament.own.watching")
    elif number in tournament.present:
        state = _next_game(say, tournament)
    else:
        state = say("tournament.own.out")
    return screen(text(state, standing))


def _next_game(say: Voice, tournament: Tournament) -> str:
    return say("tournament.own.last_round" if tournament.is_final_next else "tournament.own.waiting")


def all_standings(say: Voice, tournament: Tournament, view_of: ViewOf, page: int) -> Screen:
    """Its pages go through the tables that are playing too."""
    rows = standings(tournament)
    pages = max(page_count(len(rows), PAGE), page_count(len(tournament.playing), TABLES_ON_A_PAGE))
    page = nearest_page(page, pages)
    lines = _lines(say, tournament, rows[page * PAGE : (page + 1) * PAGE])
    games = tournament.playing[page * TABLES_ON_A_PAGE : (page + 1) * TABLES_ON_A_PAGE]
    where = say("standings.page", number=page + 1, of=pages, n=len(rows))
    return screen(
        box(
            text(f"### {say('tournament.button.all')}", *lines),
            text(*_live_scores(say, view_of, games)),
            text(f"-# {where}", f"-# {say('tournament.scoring')}"),
            accent=Accent.GOLD,
        ),
        row(*page_buttons(("◀", "▶"), page, pages, lambda to: TournamentClick(tournament.id, "all", to).id)),
    )


def organising(say: Voice, tournament: Tournament) -> Screen:
    in_round = tournament.stage == "round"
    return screen(
        text(
            say("tournament.organising_signup") if tournament.stage == "signup" else None,
            say("tournament.moving_once") if tournament.stage == "signup" and tournament.weekly else None,
            say("tournament.organising_round") if in_round else None,
        ),
        text(say("tournament.organising")),
        row(*delay_buttons(say, tournament)),
        row(
            verb_button(say, tournament, "end_round", Style.DANGER, number=tournament.round) if in_round else None,
            verb_button(say, tournament, "cancel", Style.DANGER),
        ),
    )


def history(say: Voice, past: Sequence[PastTournament]) -> Screen:
    lines = []
    for each in past:
        names = ", ".join(shown_name(say, name) for name in each.champions)
        lines += [
            f"🏆 **{names}**",
            f"-# {timestamp(each.finished_at, 'D')} · {say('tournament.players', n=each.players)}",
        ]
    return screen(box(text(f"### {say('tournament.history')}", *lines or [say("tournament.none")]), accent=Accent.GOLD))


def _running(tournament: Tournament, view_of: ViewOf, trouble: str | None) -> Screen:
    say, when = Voice(tournament.language), timestamp(tournament.deadline)
    if tournament.stage == "break":
        title = say("tournament.after_round", round=tournament.round, of=tournament.rounds)
        state = say("tournament.next_final" if tournament.is_final_next else "tournament.next_round", when=when)
    else:
        title = say("tournament.round", round=tournament.round, of=tournament.rounds)
        state = say("tournament.final_deadline" if tournament.in_final else "tournament.deadline", when=when)
    games = tournament.playing
    scores = _live_scores(say, view_of, games[:TABLES_ON_A_PAGE])
    return screen(
        box(
            text(f"## 🏆 {say('tournament.final') if tournament.in_final else title}"),
            text(*scores, *(f"-# {words}" for words in and_more(say, len(games) - TABLES_ON_A_PAGE))),
            text(*_top(say, tournament)),
            text(*interventions(say, tournament)),
            divider(),
            text(
                state, trouble and f"⚠️ {trouble}", None if tournament.is_final_next else f"-# {say('tournament.late')}"
            ),
            accent=Accent.GOLD,
        ),
        row(
            _watch_link(say, tournament) or verb_button(say, tournament, "mine", Style.PRIMARY),
            None if tournament.in_final else verb_button(say, tournament, "join"),
            None if tournament.in_final else verb_button(say, tournament, "leave"),
        ),
        row(verb_button(say, tournament, "all"), verb_button(say, tournament, "organise")),
    )


def _watch_link(say: Voice, tournament: Tournament) -> Part | None:
    """The final's board shows nothing that is hidden, so anyone may follow it there."""
    room = tournament.rooms.get(tournament.games[-1].number) if tournament.in_final else None
    return link(say("tournament.watch"), read_venue(room).url) if room else None


def _live_scores(say: Voice, view_of: ViewOf, games: Sequence[Game]) -> list[str]:
    lines = []
    for game in games:
        if (table := view_of(game)) and table.is_running:
            deal = say("board.deal", number=table.deal_number, of=table.deals)
            seats = sorted(zip(table.seats, table.points, strict=True), key=lambda seat: seat[1], reverse=True)
            scores = [f"{shown_name(say, seat.name, SHORT_NAME)}\u00a0**{points}**" for seat, points in seats]
            lines += [f"<#{read_venue(table.venue).channel_id}> · {deal}", " · ".join(scores)]
    return lines


def _top(say: Voice, tournament: Tournament) -> list[str]:
    rows = [each for each in standings(tournament) if each.moved]
    if not rows or (tournament.in_final and tournament.playing):
        return []
    more = [f"-# {words}" for words in and_more(say, len(rows) - TOP)]
    return [f"-# {say('tournament.columns')}", *_lines(say, tournament, rows[:TOP]), *more]


def _ended(tournament: Tournament, drawn: Picture | None) -> Screen:
    say, rows = Voice(tournament.language), final_places(tournament)[:PAGE]
    footer = text(*interventions(say, tournament), f"-# {say('tournament.again')}" if tournament.weekly else None)
    if not rows:
        unwon = "void" if tournament.is_final_void else "unplayed"
        ending = unwon if tournament.ending == "finished" else tournament.ending
        return screen(box(text(f"### {say(f'tournament.ended.{ending}')}"), footer, accent=Accent.GREY))
    champions = [shown_name(say, tournament.entrants[each.entrant].name) for each in rows if each.place == 1]
    if len(champions) == 1:
        title = say("tournament.champion", name=champions[0])
    else:
        title = f"{say('tournament.shared')}: {', '.join(champions)}"
    finalists = [each for each in rows if each.final_points is not None]
    rest = _lines(say, tournament, rows[len(finalists) :])
    return screen(
        picture(drawn.name, drawn.words) if drawn else None,
        box(
            text(f"## 🏆 {title}", None if finalists else say("tournament.last_one")),
            text(*_lines(say, tournament, finalists)),
            text(f"-# {say('tournament.columns')}" if rest else None, *rest),
            footer,
            accent=Accent.GOLD,
        ),
        row(verb_button(say, tournament, "history")),
        files=((drawn.name, drawn.content),) if drawn else (),
    )


def _lines(say: Voice, tournament: Tournament, rows: Sequence[Row]) -> list[str]:
    lines = []
    for each in rows:
        entrant = tournament.entrants[each.entrant]
        facts = [f"{place_mark(each.place, medals=bool(tournament.ending))} **{shown_name(say, entrant.name)}**"]
        if each.final_points is None:
            facts.append(say("tournament.score", score=each.score, points=each.points))
        else:
            facts.append(say("unit.points", n=each.final_points))
        if entrant.status == "out" and not tournament.ending:
            facts.append(say("tournament.out"))
        lines.append(" · ".join(facts))
    return lines

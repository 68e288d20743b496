"""What a tournament shows."""

from collections.abc import Sequence
from math import ceil

from cogs.common.markup import shown_name
from cogs.common.table_options import options_in_words
from cogs.table.screens.result import place_mark
from cogs.tournament.clicks import TournamentClick, TournamentVerb
from cogs.tournament.picture import Picture, final_points
from cogs.transport.parts import (
    Accent,
    Part,
    Screen,
    Style,
    box,
    button,
    divider,
    link,
    picture,
    row,
    screen,
    text,
    timestamp,
)
from data.language.voice import Voice
from data.store.core.venues import read_venue
from data.store.games.tournaments import PastTournament
from engine.tournament.course import is_final_next
from engine.tournament.standings import Row, final_places, standings
from engine.tournament.state import MIN_ENTRANTS, Tournament

TOP = 10
PAGE = 25
NEWEST_NAMES = 30
LINKED_TABLES = 6
LATEST_INTERVENTIONS = 5


def public(tournament: Tournament, trouble: str | None, ending: Picture | None) -> Screen:
    """`trouble` says why a table's thread cannot be opened."""
    if tournament.ending:
        return _ended(tournament, ending)
    return _signup(tournament) if tournament.stage == "signup" else _running(tournament, trouble)


def my_table(say: Voice, tournament: Tournament, user_id: int) -> Screen:
    number, game = tournament.number_of(user_id), tournament.game_of(user_id)
    rows = standings(tournament)
    place = next((place for place, each in enumerate(rows, 1) if each.entrant == number), None)
    standing = (
        say("tournament.own_place", place=place, of=len(rows), score=rows[place - 1].score)
        if place and rows[place - 1].moved
        else None
    )
    if game and (room := tournament.rooms.get(game.number)):
        words = say("tournament.own.playing", table=game.number)
        return screen(text(words, standing), row(link(say("button.table"), read_venue(room).url)))
    if game:
        state = "opening"
    elif tournament.in_final:
        state = "watching"
    elif number in tournament.present:
        state = "last_round" if tournament.round >= tournament.rounds else "waiting"
    else:
        state = "out"
    return screen(text(say(f"tournament.own.{state}"), standing))


def all_standings(say: Voice, tournament: Tournament, page: int) -> Screen:
    rows = standings(tournament)
    pages = max(ceil(len(rows) / PAGE), 1)
    page = min(max(page, 0), pages - 1)
    turn = [
        button(arrow, TournamentClick(tournament.id, "all", to).id, enabled=0 <= to < pages)
        for arrow, to in (("◀", page - 1), ("▶", page + 1))
    ]
    lines = _lines(say, tournament, rows[page * PAGE : (page + 1) * PAGE], page * PAGE)
    where = say("standings.page", number=page + 1, of=pages, n=len(rows))
    return screen(
        box(
            text(f"### {say('tournament.button.all')}", *lines),
            text(f"-# {where}", f"-# {say('tournament.scoring')}"),
            accent=Accent.GOLD,
        ),
        row(*turn) if pages > 1 else None,
    )


def organising(say: Voice, tournament: Tournament) -> Screen:
    in_round = tournament.stage == "round"
    return screen(
        text(say("tournament.organising"), say("tournament.organising_round") if in_round else None),
        row(
            _button(say, tournament, "end_round", Style.DANGER, tournament.round) if in_round else None,
            _button(say, tournament, "cancel", Style.DANGER),
        ),
    )


def history(say: Voice, past: Sequence[PastTournament]) -> Screen:
    lines = [
        f"🏆 **{shown_name(say, each.champion)}**\n-# {timestamp(each.finished_at, 'D')} · "
        + say("tournament.players", n=each.players)
        for each in past
    ]
    return screen(box(text(f"### {say('tournament.history')}", *lines or [say("tournament.none")]), accent=Accent.GOLD))


def _signup(tournament: Tournament) -> Screen:
    say, count, starts = Voice(tournament.language), len(tournament.present), tournament.starts_at
    names = [shown_name(say, tournament.entrants[number].name) for number in tournament.present[-NEWEST_NAMES:]]
    when = say("tournament.starts", time=timestamp(starts, "F"), when=timestamp(starts)) if starts else None
    return screen(
        box(
            text(f"## 🏆 {say('tournament.title')}", say("tournament.pitch", n=tournament.rounds)),
            text(when or say("tournament.starts_by_hand"), say("tournament.weekly") if tournament.weekly else None),
            divider(),
            text(
                f"**{say('tournament.players', n=count)}**",
                " ".join([", ".join(names), *_more(say, count - NEWEST_NAMES)]),
                say("tournament.needs", n=MIN_ENTRANTS - count) if count < MIN_ENTRANTS else None,
            ),
            text(*_interventions(say, tournament), f"-# {options_in_words(say, tournament.options)}"),
            accent=Accent.GOLD,
        ),
        row(
            _button(say, tournament, "join", Style.PRIMARY),
            _button(say, tournament, "leave"),
            _button(say, tournament, "start", Style.GO, enabled=count >= MIN_ENTRANTS),
        ),
        row(_button(say, tournament, "history"), _button(say, tournament, "organise")),
    )


def _running(tournament: Tournament, trouble: str | None) -> Screen:
    say, when = Voice(tournament.language), timestamp(tournament.deadline)
    if tournament.stage == "break":
        state = say("tournament.next_final" if is_final_next(tournament) else "tournament.next_round", when=when)
    else:
        rooms = [tournament.rooms[game.number] for game in tournament.playing if game.number in tournament.rooms]
        state = say("tournament.deadline", when=when)
        if rooms:
            threads = [f"<#{read_venue(room).channel_id}>" for room in rooms[:LINKED_TABLES]]
            state += "\n" + say("tournament.playing", tables=" ".join(threads + _more(say, len(rooms) - LINKED_TABLES)))
    has_rounds_left = tournament.round < tournament.rounds and not tournament.in_final
    between = tournament.stage == "break"
    title = say(
        "tournament.after_round" if between else "tournament.round", round=tournament.round, of=tournament.rounds
    )
    return screen(
        box(
            text(f"## 🏆 {say('tournament.final') if tournament.in_final else title}"),
            text(*_top(tournament)),
            text(*_interventions(say, tournament)),
            divider(),
            text(state, trouble and f"⚠️ {trouble}", f"-# {say('tournament.late')}" if has_rounds_left else None),
            accent=Accent.GOLD,
        ),
        row(
            _button(say, tournament, "mine", Style.PRIMARY),
            _button(say, tournament, "join", enabled=not tournament.in_final),
            _button(say, tournament, "leave", enabled=not tournament.in_final),
        ),
        row(_button(say, tournament, "all"), _button(say, tournament, "organise")),
    )


def _ended(tournament: Tournament, drawn: Picture | None) -> Screen:
    say, rows = Voice(tournament.language), final_places(tournament)
    again = f"-# {say('tournament.again')}" if tournament.weekly else None
    if not rows:
        unwon = "void" if tournament.is_final_void else "unplayed"
        ending = unwon if tournament.ending == "finished" else tournament.ending
        return screen(
            box(
                text(f"### {say(f'tournament.ended.{ending}')}", *_interventions(say, tournament), again),
                accent=Accent.GREY,
            )
        )
    champion = shown_name(say, tournament.entrants[rows[0].entrant].name)
    lines = _lines(say, tournament, rows[:PAGE])
    finalists = sum(each.entrant in final_points(tournament) for each in rows)
    return screen(
        picture(drawn.name, drawn.words) if drawn else None,
        box(
            text(f"## 🏆 {say('tournament.champion', name=champion)}"),
            text(*lines[:finalists]),
            text(f"-# {say('tournament.rest')}" if 0 < finalists < len(lines) else None, *lines[finalists:]),
            text(*_interventions(say, tournament), again),
            accent=Accent.GOLD,
        ),
        row(_button(say, tournament, "history")),
        files=((drawn.name, drawn.content),) if drawn else (),
    )


def _interventions(say: Voice, tournament: Tournament) -> list[str]:
    """The latest things that organisers and moderators have done."""
    lines = []
    for each in tournament.interventions[-LATEST_INTERVENTIONS:]:
        by = shown_name(say, each.by.name) if each.by else say("put_out.a_moderator")
        if each.act in ("ended_round", "cancelled"):
            lines.append(f"🛡️ {say(f'tournament.by.{each.act}', by=by)}")
        else:
            name = shown_name(say, each.whom.name if each.whom else "")
            lines.append(f"🛡️ {say(f'put_out.{each.act}', by=by, name=name)}")
    for game in [game for game in tournament.games if game.is_void and not game.final][-LATEST_INTERVENTIONS:]:
        lines.append(f"🛡️ {say('tournament.void_game', round=game.round, table=game.number)}")
    return lines


def _top(tournament: Tournament) -> list[str]:
    say, rows = Voice(tournament.language), standings(tournament)
    if tournament.in_final and tournament.playing:
        rows = [each for each in rows if each.entrant in tournament.playing[0].seats]
    elif not any(game.finishes for game in tournament.games):
        return [say("tournament.first_round", n=len(tournament.present))]
    more = [f"-# {words}" for words in _more(say, len(rows) - TOP)]
    columns = [] if tournament.games[0].final else [f"-# {say('tournament.columns')}"]
    return columns + _lines(say, tournament, rows[:TOP]) + more


def _more(say: Voice, left_out: int) -> list[str]:
    return [say("word.and_more", n=left_out)] if left_out > 0 else []


def _lines(say: Voice, tournament: Tournament, rows: Sequence[Row], above: int = 0) -> list[str]:
    lines = []
    for place, each in enumerate(rows, above + 1):
        entrant = tournament.entrants[each.entrant]
        mark = place_mark(place, medals=bool(tournament.ending))
        facts = [f"{mark} **{shown_name(say, entrant.name)}**"]
        if each.entrant in (final := final_points(tournament)):
            facts.append(say("unit.points", n=final[each.entrant]))
        elif not tournament.games[0].final:
            facts.append(say("tournament.score", score=each.score, points=each.points))
        if entrant.status == "out" and not tournament.ending:
            facts.append(say("tournament.out"))
        lines.append(" · ".join(facts))
    return lines


def _button(
    say: Voice,
    tournament: Tournament,
    verb: TournamentVerb,
    style: Style = Style.PLAIN,
    number: int = 0,
    *,
    enabled: bool = True,
) -> Part:
    label = say(f"tournament.button.{verb}")
    return button(label, TournamentClick(tournament.id, verb, number).id, style, enabled=enabled)

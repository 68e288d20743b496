"""A tournament's course from sign-up to champion, which needs nobody after the start."""

from collections.abc import Collection, Mapping, Sequence
from math import inf
from random import Random

from msgspec.structs import replace

from engine.options import DAY, Language, Options
from engine.refusal import Refused
from engine.table.events import DeadlineFell, Ended, Erased, Sanctioned
from engine.table.lobby import open_table
from engine.table.match import deal_first
from engine.table.seat import Nobody, Person, PutOut, Resigned, Seat
from engine.table.state import Fixture, Table, new_id
from engine.time_events import Outage
from engine.tournament.draw import draw_tables
from engine.tournament.standings import is_decided, standings
from engine.tournament.state import MIN_ENTRANTS, UNDEALT, Ending, Game, Report, Tournament, with_entrants

FINALISTS = 4
ONE_TABLE = 5  # With no more entrants than this, the next game is the final.
SIGNUP_SECONDS = 7 * DAY  # A sign-up with no time waits this long for Start.
BREAK_SECONDS = 30
CLOSING_SECONDS = 120
# A round allows each deal so many full turns divided by its seats, which is more than one player can use up alone.
BRISK_TURNS, SLOW_TURNS = 52, 120
LEAST_DEAL_SECONDS = 5 * 60
MAX_REDEALS = 2
MAX_EMPTY_WEEKS = 4


def open_signup(
    venue: str, language: Language, options: Options, rounds: int, starts_at: float | None, now: float, rng: Random
) -> Tournament:
    return Tournament(
        id=new_id(rng),
        venue=venue,
        language=language,
        options=options,
        rounds=rounds,
        starts_at=starts_at,
        deadline=starts_at or now + SIGNUP_SECONDS,
    )


def next_signup(ended: Tournament, starts_at: float, rng: Random) -> Tournament:
    """Of a weekly series, which stops once it has lapsed several weeks running."""
    empty_weeks = ended.empty_weeks + 1 if ended.ending == "too_few" else 0
    signup = open_signup(ended.venue, ended.language, ended.options, ended.rounds, starts_at, 0, rng)
    return replace(signup, weekly=True, empty_weeks=empty_weeks)


def start(tournament: Tournament, now: float, rng: Random) -> Tournament:
    if tournament.stage != "signup":
        raise Refused("already_started")
    if len(tournament.present) < MIN_ENTRANTS:
        raise Refused("too_few_entrants", n=MIN_ENTRANTS)
    return _next_round(replace(tournament, starts_at=tournament.starts_at or now), now, rng)


def advance(tournament: Tournament, now: float, rng: Random) -> Tournament:
    """The tournament after the next thing that has fallen due, if anything has."""
    is_due = now >= due_at(tournament)
    match tournament.stage:
        case "signup" if is_due and tournament.starts_at and len(tournament.present) >= MIN_ENTRANTS:
            return start(tournament, now, rng)
        case "signup" if is_due:
            weekly = tournament.weekly and bool(tournament.starts_at) and tournament.empty_weeks + 1 < MAX_EMPTY_WEEKS
            return end(replace(tournament, weekly=weekly), "too_few", now)
        case "round" if not tournament.playing:
            return _after_round(tournament, now)
        case "round" | "over" if is_due:
            return replace(tournament, time_up=True)
        case "break" if is_due:
            return _next_round(tournament, now, rng)
    return tournament


def due_at(tournament: Tournament) -> float:
    return inf if tournament.time_up or tournament.stage == "closed" else tournament.deadline


def after_outage(tournament: Tournament, outage: Outage, now: float) -> Tournament:
    """A round gets the time back, and a break starts afresh."""
    if tournament.stage == "round":
        whole_round = _round_seconds(tournament.options, tournament.games, tournament.round)
        return replace(tournament, deadline=min(tournament.deadline + now - outage.began_at, now + whole_round))
    return replace(tournament, deadline=now + BREAK_SECONDS) if tournament.stage == "break" else tournament


def record(tournament: Tournament, reports: Mapping[str, Report], rng: Random) -> Tournament:
    """Take the reports, by table, that are not in yet. A table that lost its room before any result is dealt again."""
    for game in tournament.playing:
        if not (report := reports.get(game.table_id)):
            continue
        if report.room_lost:
            tournament = with_room(tournament, game.number, None)
        if report.room_lost and not report.has_result and game.redeals == MAX_REDEALS:
            after = replace(game, finishes=never_dealt(game).finishes)
        elif report.room_lost and not report.has_result:
            after = replace(game, table_id=new_id(rng), redeals=game.redeals + 1)
        else:
            after = replace(game, finishes=report.finishes)
            absent = {entrant for entrant, finish in zip(game.seats, report.finishes, strict=True) if finish.absent}
            tournament = with_entrants(tournament, absent.intersection(tournament.present), status="out")
        tournament = replace(tournament, games=tuple(after if each is game else each for each in tournament.games))
    return tournament


def never_dealt(game: Game) -> Report:
    return Report((UNDEALT,) * len(game.seats))


def with_voids(tournament: Tournament, table_ids: Collection[str]) -> Tournament:
    games = tuple(replace(game, is_void=game.table_id in table_ids) for game in tournament.games)
    return tournament if games == tournament.games else replace(tournament, games=games)


def with_room(tournament: Tournament, number: int, venue: str | None) -> Tournament:
    others = {each: room for each, room in tournament.rooms.items() if each != number}
    return replace(tournament, rooms=others | ({number: venue} if venue else {}))


def deal_game(tournament: Tournament, game: Game, now: float, rng: Random) -> Table:
    entrants = [tournament.entrants[number] for number in game.seats]
    seats = [Seat(Person(each.id, each.name)) if each.id else Seat(Nobody(), Resigned("leaving")) for each in entrants]
    table = open_table(tournament.rooms[game.number], seats, tournament.language, tournament.options, now, rng)
    fixture = Fixture(tournament.venue, game.round, game.number, game.final)
    return deal_first(replace(table, id=game.table_id, series=game.table_id, fixture=fixture), now, rng)


def news_for_table(
    tournament: Tournament, game: Game, table: Table
) -> Erased | Sanctioned | Ended | DeadlineFell | None:
    """What a running table has yet to hear of: someone erased or put out since the draw, or its round's end."""
    for seat, number in zip(table.seats, game.seats, strict=True):
        entrant = tournament.entrants[number]
        if seat.user_id and entrant.id is None:
            return Erased(seat.user_id)
        if seat.user_id and seat.is_playing and entrant.status == "removed":
            sanction = _sanction_of(tournament, seat.user_id)
            return Sanctioned(seat.user_id, sanction.how, sanction.by)
    if tournament.ending:
        return Ended("stopped", next((each.by for each in tournament.interventions if each.act == "cancelled"), None))
    return DeadlineFell() if tournament.time_up else None


def _sanction_of(tournament: Tournament, user_id: int) -> PutOut:
    for each in tournament.interventions:
        if each.whom and each.whom.id == user_id and each.act not in ("ended_round", "cancelled"):
            return PutOut(each.act, each.by)
    return PutOut("removed", None)


def end(tournament: Tournament, ending: Ending, now: float) -> Tournament:
    return replace(tournament, stage="over", ending=ending, deadline=now + CLOSING_SECONDS, time_up=False)


def _after_round(tournament: Tournament, now: float) -> Tournament:
    if all(game.finishes[0] == UNDEALT for game in tournament.games if game.round == tournament.round):
        return end(tournament, "no_rooms", now)
    if is_decided(tournament):
        return end(tournament, "finished", now)
    return replace(tournament, stage="break", deadline=now + BREAK_SECONDS, time_up=False)


def is_final_next(tournament: Tournament) -> bool:
    return tournament.in_final or tournament.round >= tournament.rounds or len(tournament.present) <= ONE_TABLE


def _next_round(tournament: Tournament, now: float, rng: Random) -> Tournament:
    present = set(tournament.present)
    ranked = [row.entrant for row in standings(tournament) if row.entrant in present]
    if len(ranked) < 2:
        return end(tournament, "finished", now)
    if final := is_final_next(tournament):
        # Nobody is cut before the promised rounds have been played.
        tables = [ranked[: FINALISTS if tournament.round >= tournament.rounds else ONE_TABLE]]
    else:
        order = ranked if tournament.games else rng.sample(ranked, len(ranked))
        tables = draw_tables(order, [game.seats for game in tournament.games])
    round_ = tournament.round + 1
    games = [
        Game(new_id(rng), round_, number, tuple(rng.sample(table, len(table))), final)
        for number, table in enumerate(tables, 1)
    ]
    deadline = now + _round_seconds(tournament.options, games, round_)
    return replace(tournament, stage="round", round=round_, games=(*tournament.games, *games), deadline=deadline)


def _round_seconds(options: Options, games: Sequence[Game], round_: int) -> float:
    return max(_game_seconds(options, len(game.seats)) for game in games if game.round == round_)


def _game_seconds(options: Options, seats: int) -> float:
    turns = (BRISK_TURNS if options.is_brisk else SLOW_TURNS) / seats
    return max(turns * options.turn_time, LEAST_DEAL_SECONDS) * options.deals_for(seats)

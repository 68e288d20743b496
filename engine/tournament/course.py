"""A tournament's course from sign-up to champion, which needs nobody after the start."""

from collections.abc import Collection, Mapping
from math import inf
from random import Random

from msgspec.structs import replace

from engine.options import Options
from engine.refusal import Refused
from engine.table.events import DeadlineFell, Ended, Erased, Sanctioned
from engine.table.formats import expected_seconds
from engine.table.lobby import open_table
from engine.table.match import deal_first
from engine.table.seat import Nobody, Person, PutOut, Resigned, Seat
from engine.table.state import Fixture, Table, new_id
from engine.time_events import Outage
from engine.tournament import signup
from engine.tournament.draw import draw_tables, in_turn_order
from engine.tournament.standings import is_decided, standings
from engine.tournament.state import FINAL_TABLE, MIN_ENTRANTS, UNDEALT, Ending, Game, Report, Tournament, with_entrants

FINALISTS = 4
BREAK_SECONDS = 30
CLOSING_SECONDS = 120
# A deal is allowed `turn time * turns / seats`. A player has fewer turns than that, so no one player can use it up.
BRISK_TURNS, SLOW_TURNS = 52, 120
LEAST_DEAL_SECONDS = 5 * 60
MAX_REDEALS = 2
MAX_EMPTY_WEEKS = 4
SLOWER_THAN_A_TABLE = 1.3  # This fits simulated nights, in which each round waits for its slowest table.


def start_by_hand(tournament: Tournament, user_id: int, now: float, rng: Random) -> Tournament:
    """It starts at once if everyone is known to be here, and otherwise after a short check-in."""
    if tournament.stage != "signup":
        raise Refused("already_started")
    if len(tournament.present) < MIN_ENTRANTS:
        raise Refused("too_few_entrants", n=MIN_ENTRANTS)
    tournament = signup.with_seen(tournament, user_id, now)
    if signup.may_open_check_in(tournament):
        tournament = signup.open_check_in(tournament, now, now)
    if tournament.awaited:
        return signup.with_start(tournament, min(tournament.deadline, now + signup.SHORTEST_CHECK_IN_SECONDS))
    return _start(signup.with_start(tournament, now), now, rng)


def advance(tournament: Tournament, now: float, rng: Random) -> Tournament:
    """The tournament after the next thing that has fallen due, if anything has."""
    is_due = now >= due_at(tournament)
    match tournament.stage:
        case "signup" if now >= signup.check_in_opens_at(tournament):
            return signup.open_check_in(tournament, tournament.deadline, now)
        case "signup" if is_due:
            return _start(tournament, now, rng)
        case "round" if not tournament.playing:
            return _after_round(tournament, now)
        case "round" | "over" if is_due:
            return replace(tournament, time_up=True)
        case "break" if is_due:
            return _next_round(tournament, now, rng)
    return tournament


def due_at(tournament: Tournament) -> float:
    if tournament.stage == "signup":
        return min(signup.check_in_opens_at(tournament), tournament.deadline)
    return inf if tournament.time_up or tournament.stage == "closed" else tournament.deadline


def after_outage(tournament: Tournament, outage: Outage, now: float) -> Tournament:
    """A round gets the time back, a break starts afresh, and a start that is long past is called off."""
    match tournament.stage:
        case "signup" if signup.is_missed(tournament, now):
            return end(tournament, "missed", now)
        case "signup":
            return signup.with_time_to_answer(tournament, now)
        case "round":
            deadline = min(tournament.deadline + now - outage.began_at, now + _round_seconds(tournament))
            return replace(tournament, deadline=deadline)
        case "break":
            return replace(tournament, deadline=now + BREAK_SECONDS)
    return tournament


def expected_length(tournament: Tournament) -> float:
    """A rough guide, in seconds from the start to the champion."""
    rounds = tournament.rounds * expected_seconds(tournament.options, FINALISTS)
    games = rounds + expected_seconds(tournament.final_options, FINALISTS)
    return games * SLOWER_THAN_A_TABLE + tournament.rounds * BREAK_SECONDS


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
            tournament = _with_absentees_out(tournament, after)
        tournament = replace(tournament, games=tuple(after if each is game else each for each in tournament.games))
    return tournament


def _with_absentees_out(tournament: Tournament, game: Game) -> Tournament:
    absent = [number for number, finish in zip(game.seats, game.finishes, strict=True) if finish.absent]
    out = [number for number in absent if number in tournament.present and not tournament.has_joined_this_round(number)]
    return with_entrants(tournament, out, status="out")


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
    table = open_table(tournament.rooms[game.number], seats, tournament.language, tournament.options_of(game), now, rng)
    fixture = Fixture(tournament.venue, game.round, game.number, game.final)
    table = replace(table, id=game.table_id, series=game.table_id, fixture=fixture)
    return deal_first(table, now, rng, dealer=len(seats) - 1)  # So the first seat starts.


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
        if each.whom and each.whom.id == user_id and each.act not in ("moved", "ended_round", "cancelled"):
            return PutOut(each.act, each.by)
    return PutOut("removed", None)


def end(tournament: Tournament, ending: Ending, now: float) -> Tournament:
    return replace(tournament, stage="over", ending=ending, deadline=now + CLOSING_SECONDS, time_up=False)


def _start(tournament: Tournament, now: float, rng: Random) -> Tournament:
    """Those who have not checked in come off the list, and can join late like anyone else."""
    awaited = tournament.awaited
    here = tuple(entrant for number, entrant in enumerate(tournament.entrants) if number not in awaited)
    tournament = replace(tournament, entrants=here)
    if tournament.starts_at is None:  # The sign-up has run out, and no organiser has pressed Start.
        return end(replace(tournament, weekly=False), "never_started", now)
    if len(tournament.present) >= MIN_ENTRANTS:
        return _next_round(replace(tournament, empty_weeks=0), now, rng)
    empty_weeks = tournament.empty_weeks + 1
    goes_on = tournament.weekly and empty_weeks < MAX_EMPTY_WEEKS
    return end(replace(tournament, weekly=goes_on, empty_weeks=empty_weeks), "too_few", now)


def _after_round(tournament: Tournament, now: float) -> Tournament:
    if all(game.was_never_dealt for game in tournament.games if game.round == tournament.round):
        return end(tournament, "no_rooms", now)
    if is_decided(tournament):
        return end(tournament, "finished", now)
    return replace(tournament, stage="break", deadline=now + BREAK_SECONDS, time_up=False)


def _next_round(tournament: Tournament, now: float, rng: Random) -> Tournament:
    present = set(tournament.present)
    ranked = [row.entrant for row in standings(tournament) if row.entrant in present]
    if len(ranked) < MIN_ENTRANTS:
        return end(tournament, "finished", now)
    earlier = [game.seats for game in tournament.games]
    final = tournament.is_final_next
    tables = {FINAL_TABLE: ranked[:FINALISTS]} if final else dict(enumerate(draw_tables(ranked, earlier), 1))
    round_ = tournament.round + 1
    games = [
        Game(new_id(rng), round_, number, in_turn_order(table, earlier, tournament.options, rng), final)
        for number, table in tables.items()
    ]
    tournament = replace(tournament, stage="round", round=round_, games=(*tournament.games, *games))
    return replace(tournament, deadline=now + _round_seconds(tournament))


def _round_seconds(tournament: Tournament) -> float:
    games = [game for game in tournament.games if game.round == tournament.round]
    return max(_game_seconds(tournament.options_of(game), len(game.seats)) for game in games)


def _game_seconds(options: Options, seats: int) -> float:
    turns = (BRISK_TURNS if options.is_brisk else SLOW_TURNS) / seats
    return max(turns * options.turn_time, LEAST_DEAL_SECONDS) * options.deals_for(seats)

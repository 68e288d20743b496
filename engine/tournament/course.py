"""A tournament's course from sign-up to champion, which needs nobody after the start."""

from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from engine.options import ONE_DEAL_EACH, Language, Options
from engine.refusal import Refused
from engine.table import seating
from engine.table.clock import DAY
from engine.table.state import RUNNING, Fixture, Player, Table, is_brisk, with_player
from engine.tournament.draw import draw_tables
from engine.tournament.standings import is_decided, standings
from engine.tournament.state import MIN_ENTRANTS, Ending, Finish, Game, Report, Tournament, with_entrants

FINALISTS, ONE_TABLE = 4, 5
SIGNUP_SECONDS = 7 * DAY  # of one that waits for Start
BREAK_SECONDS, CLOSING_SECONDS = 30, 120
CLOCK_STEP = 60  # a round notes this often that it is running, so that an outage is not counted against it
# A round allows each deal so many full turns divided by its seats, which is more than one player can use up alone.
BRISK_TURNS, SLOW_TURNS, LEAST_DEAL_SECONDS = 52, 120, 5 * 60
MAX_REDEALS = 2
UNDEALT = Finish(0)
MAX_EMPTY_WEEKS = 4


def open_signup(
    venue: str, language: Language, options: Options, rounds: int, starts_at: float | None, now: float, rng: Random
) -> Tournament:
    return Tournament(
        id=seating.new_id(rng),
        venue=venue,
        language=language,
        options=options,
        rounds=rounds,
        starts_at=starts_at,
        deadline=starts_at or now + SIGNUP_SECONDS,
    )


def next_signup(ended: Tournament, starts_at: float, rng: Random) -> Tournament:
    """Of a weekly series, which stops once it has lapsed several weeks running."""
    empty_weeks = (ended.empty_weeks + 1) * (ended.ending == "too_few")
    signup = open_signup(ended.venue, ended.language, ended.options, ended.rounds, starts_at, 0, rng)
    return replace(signup, weekly=True, empty_weeks=empty_weeks)


def start(tournament: Tournament, now: float, rng: Random) -> Tournament:
    if tournament.stage != "signup":
        raise Refused("already_started")
    if len(tournament.present) < MIN_ENTRANTS:
        raise Refused("too_few_entrants", n=MIN_ENTRANTS)
    return _next_round(replace(tournament, starts_at=tournament.starts_at or now), now, rng)


def advance(tournament: Tournament, now: float, rng: Random) -> Tournament:
    """The tournament after all that has fallen due."""
    due = now >= tournament.deadline
    match tournament.stage:
        case "signup" if due and tournament.starts_at and len(tournament.present) >= MIN_ENTRANTS:
            return start(tournament, now, rng)
        case "signup" if due:
            weekly = tournament.weekly and bool(tournament.starts_at) and tournament.empty_weeks + 1 < MAX_EMPTY_WEEKS
            return end(replace(tournament, weekly=weekly), "too_few", now)
        case "round" if all(
            game.finishes[:1] == (UNDEALT,) for game in tournament.games if game.round == tournament.round
        ):
            return end(tournament, "no_rooms", now)
        case "round" if is_decided(tournament):
            return end(tournament, "finished", now)
        case "round" if not tournament.playing:
            return replace(tournament, stage="break", deadline=now + BREAK_SECONDS, time_up=False)
        case "round" if due and not tournament.time_up:
            return replace(tournament, time_up=True)
        case "round" if now >= tournament.clocked_at + CLOCK_STEP:
            return replace(tournament, clocked_at=now)
        case "break" if due:
            return _next_round(tournament, now, rng)
    return tournament


def due_at(tournament: Tournament) -> float:
    if tournament.stage != "round":
        return tournament.deadline
    step = tournament.clocked_at + CLOCK_STEP
    return step if tournament.time_up else min(step, tournament.deadline)


def resume(tournament: Tournament, now: float) -> Tournament:
    """After an outage, which a round gets back."""
    if tournament.stage == "round":
        return replace(tournament, deadline=tournament.deadline + now - tournament.clocked_at, clocked_at=now)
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
            after = replace(game, table_id=seating.new_id(rng), redeals=game.redeals + 1)
        else:
            after = replace(game, finishes=report.finishes)
            absent = {entrant for entrant, finish in zip(game.seats, report.finishes, strict=True) if finish.absent}
            tournament = with_entrants(tournament, absent.intersection(tournament.present), status="out")
        tournament = replace(tournament, games=tuple(after if each is game else each for each in tournament.games))
    return tournament


def never_dealt(game: Game) -> Report:
    return Report((UNDEALT,) * len(game.seats))


def with_room(tournament: Tournament, number: int, venue: str | None) -> Tournament:
    others = {each: room for each, room in tournament.rooms.items() if each != number}
    return replace(tournament, rooms=others | ({number: venue} if venue else {}))


def deal_game(tournament: Tournament, game: Game, now: float, rng: Random) -> Table:
    entrants = [tournament.entrants[number] for number in game.seats]
    players = [
        Player(each.id or seating.nobody(seat), each.name, unseen=True, moderator=each.moderator)
        for seat, each in enumerate(entrants)
    ]
    table = seating.deal_to(tournament.rooms[game.number], players, tournament.language, tournament.options, now, rng)
    return replace(table, id=game.table_id, fixture=Fixture(tournament.venue, game.round, game.number, game.final))


def without_unwanted(tournament: Tournament, game: Game, table: Table, now: float) -> Table:
    """The table after those have left it who were removed or erased since the draw."""
    for seat, entrant in enumerate(tournament.entrants[number] for number in game.seats):
        player = table.players[seat]
        if not entrant.id and player.id > 0:
            table = seating.erase(table, player.id, now)
        elif (entrant.status == "removed" or not entrant.id) and not player.resigned and table.stage in RUNNING:
            table = seating.leave(with_player(table, seat, unrated=player.unseen), player.id, now)
    return table


def end(tournament: Tournament, ending: Ending, now: float) -> Tournament:
    return replace(tournament, stage="over", ending=ending, deadline=now + CLOSING_SECONDS)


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
        Game(seating.new_id(rng), round_, number, tuple(rng.sample(table, len(table))), final)
        for number, table in enumerate(tables, 1)
    ]
    deadline = now + max(_round_seconds(tournament.options, len(table)) for table in tables)
    return replace(
        tournament, stage="round", round=round_, games=(*tournament.games, *games), deadline=deadline, clocked_at=now
    )


def _round_seconds(options: Options, seats: int) -> float:
    turn = options.turn_seconds or DAY
    each = max(turn * (BRISK_TURNS if is_brisk(options) else SLOW_TURNS) / seats, LEAST_DEAL_SECONDS)
    return each * (seats if options.deals == ONE_DEAL_EACH else options.deals)

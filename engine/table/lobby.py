"""Opening a table, sitting down at it, and starting its match."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from engine.table import events
from engine.table.clock import running_clock
from engine.table.formats import in_format
from engine.table.live_race import use_buttons
from engine.table.match import deal_first
from engine.table.outcome import close
from engine.table.phases import Lobby, Result
from engine.table.seat import Person, Resigned, Seat, computer_seat
from engine.table.state import Public, Table, new_id, with_phase
from engine.table.waits import begin_wait, restart_wait

T = TypeVar("T")

SPLIT_FROM = 7


def open_table(
    venue: str, seats: Sequence[Seat], language: Language, options: Options, now: float, rng: Random
) -> Table:
    """A lobby whose host is the first person seated."""
    table_id = new_id(rng)
    table = Table(
        id=table_id,
        series=table_id,
        venue=venue,
        language=language,
        options=options,
        seats=tuple(seats),
        phase=Lobby(),
        clock=running_clock(wait=0, now=now, seconds=0),
    )
    return restart_wait(table, now)


def join(table: Table, event: events.Joined, now: float) -> Table:
    """Take a seat, or wait for one until the match is over. After a result, joining opens the rematch."""
    person = Person(event.user_id, event.name)
    if table.keeps_out(person.id):
        raise Refused("removed")
    if table.fixture:
        raise Refused("tournament_table")
    if isinstance(table.phase, Result):
        return _open_rematch(table, table.phase, person, now)
    if table.seat_of(person.id) is not None or table.is_waiting(person.id):
        table.require_seat(person.id)  # That has its own refusals for those who are waiting, or are out.
        raise Refused("already_seated")
    _require_room(table)
    if isinstance(table.phase, Lobby):
        return restart_wait(_with_seats(table, table.phase, (*table.seats, Seat(person))), now)
    return replace(table, waiting=(*table.waiting, person))


def unseat(table: Table, lobby: Lobby, user_id: int, now: float) -> Table:
    """The person gives up their seat, if they have one, and a rematch no longer expects them."""
    table = with_phase(table, last_players=tuple(person for person in lobby.last_players if person.id != user_id))
    table = _with_seats(table, lobby, [seat for seat in table.seats if seat.user_id != user_id])
    return restart_wait(table, now) if table.persons else close(table, "deserted", now)


def change_computers(table: Table, event: events.AddedComputer | events.RemovedComputer, now: float) -> Table:
    _require_host(table, event.user_id)
    computers = table.seats_where(lambda seat: seat.is_computer)
    if event.computers_seen != len(computers):
        raise Refused("stale")
    if isinstance(event, events.AddedComputer):
        _require_room(table)
        seats = (*table.seats, computer_seat(len(computers), event.level))
    else:
        last_computer = max(computers, default=None)
        seats = tuple(seat for number, seat in enumerate(table.seats) if number != last_computer)
    return restart_wait(replace(table, seats=seats), now)


def change_settings(
    table: Table, event: events.ChoseLanguage | events.ChoseFormat | events.ChoseFriendly, now: float
) -> Table:
    """Anyone who is seated may choose the language. The rest is up to the host."""
    if isinstance(event, events.ChoseLanguage):
        table.require_seat(event.user_id)
        _require_lobby(table)
        return restart_wait(replace(table, language=event.language), now)
    _require_host(table, event.user_id)
    if isinstance(event, events.ChoseFormat):
        return restart_wait(replace(table, options=in_format(table.options, event.format)), now)
    return restart_wait(replace(table, options=replace(table.options, friendly=event.friendly)), now)


def start(table: Table, event: events.Started, now: float, rng: Random) -> Table:
    if event.wait is not None and event.wait != table.clock.wait:  # The button is an earlier match's.
        raise Refused("already_started")
    _require_host(table, event.user_id, is_moderator=event.is_moderator)
    if len(table.seats) < MIN_PLAYERS:
        raise Refused("too_few")
    return _deal(table, now, rng, can_react=event.can_react)


def may_split(table: Public) -> bool:
    return len(table.seats) >= SPLIT_FROM and not table.has_computers


def draw_split(table: Table, user_id: int, rng: Random, *, is_moderator: bool) -> list[list[Seat]]:
    """A crowded lobby's people at tables drawn by lot. The host is at the first."""
    _require_host(table, user_id, is_moderator=is_moderator)
    if not may_split(table):
        raise Refused("stale")
    host, *guests = table.seats
    return in_tables([host, *rng.sample(guests, len(guests))])


def start_split(table: Table, event: events.Split, now: float, rng: Random) -> Table:
    _require_host(table, event.user_id, is_moderator=event.is_moderator)
    if table.seats != event.drawn_from:
        raise Refused("lobby_changed")
    return _deal(replace(table, seats=event.staying), now, rng, can_react=event.can_react)


def split_off_table(
    crowded: Table, venue: str, seats: Sequence[Seat], now: float, rng: Random, *, can_react: bool
) -> Table:
    """A new table, with its cards dealt, for one group of a crowded lobby."""
    table = open_table(venue, seats, crowded.language, crowded.options, now, rng)
    return _deal(replace(table, split_from=crowded.id), now, rng, can_react=can_react)


def in_tables(people: Sequence[T]) -> list[list[T]]:
    """Three or more people in their order, at tables of four, and of three or five where that is not even."""
    fours, left_over = divmod(len(people), 4)
    match left_over:
        case _ if fours == 0:
            sizes = [left_over]
        case 0:
            sizes = [4] * fours
        case 1:
            sizes = [4] * (fours - 1) + [5]
        case 2:
            sizes = [4] * (fours - 1) + [3, 3]
        case _:
            sizes = [4] * fours + [3]
    queue = iter(people)
    return [list(islice(queue, size)) for size in sizes]


def _deal(table: Table, now: float, rng: Random, *, can_react: bool) -> Table:
    if table.options.grab_by == "reactions" and not can_react:
        table = use_buttons(table)
    return deal_first(table, now, rng)


def _require_lobby(table: Table) -> None:
    if not isinstance(table.phase, Lobby):
        raise Refused("already_started")


def _require_host(table: Table, user_id: int, *, is_moderator: bool = False) -> None:
    _require_lobby(table)
    if user_id != table.host.id and not is_moderator:
        raise Refused("host_only", host=table.host.name)


def _require_room(table: Table) -> None:
    if sum(seat.is_playing for seat in table.seats) + len(table.waiting) >= MAX_PLAYERS:
        raise Refused("table_full", n=MAX_PLAYERS)


def _with_seats(table: Table, lobby: Lobby, seats: Sequence[Seat]) -> Table:
    """A rematch belongs to the last match's players, so they sit before the others, and one of them is its host."""
    last_players = {person.id for person in lobby.last_players}
    return replace(table, seats=tuple(sorted(seats, key=lambda seat: seat.user_id not in last_players)))


def _open_rematch(table: Table, result: Result, person: Person, now: float) -> Table:
    """A lobby for whoever asked, those who were waiting, and the computers. The others sit down themselves."""
    if table.seat_of(person.id) is None:
        raise Refused("rematch_is_theirs")
    gone = table.seats_where(lambda seat: seat.is_put_out or seat.status == Resigned("leaving_server"))
    last_players = tuple(each for each in table.persons if table.seat_of(each.id) not in gone)
    seats = [Seat(person), *map(Seat, table.waiting), *(Seat(seat.player) for seat in table.seats if seat.is_computer)]
    table = replace(table, seats=tuple(seats[:MAX_PLAYERS]), waiting=(), split_from=None)
    return begin_wait(table, Lobby(last_players, result.earned.tally), now)

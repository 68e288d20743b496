"""A table: its seats, its phase and its clock, and what can be read from them."""

from collections.abc import Callable
from hashlib import blake2s
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from engine.deal import Deal
from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import Level
from engine.table.clock import Clock
from engine.table.phases import Call, InMatch, Lobby, Match, Phase, RaceAlone, Stage, Turns
from engine.table.seat import Person, Resigned, Seat

MOST_SOLO_RIVALS = 5  # With more, Grabac would not fit one message.


class Fixture(Struct, frozen=True):
    """Which game of a tournament a table is."""

    venue: str  # This is the tournament's venue, and not the table's.
    round: int
    number: int
    final: bool


class Public(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The part of a table that anyone may know. A view copies these fields as they are."""

    id: str
    venue: str  # This says where the table is. The engine never looks into it.
    language: Language
    options: Options
    seats: tuple[Seat, ...]
    clock: Clock
    match_number: int = 0  # This counts the matches that have been dealt here.
    waiting: tuple[Person, ...] = ()  # They asked for a seat during the match.
    kept_out: tuple[int, ...] = ()  # the `mark` of each person who may not sit down here again
    series: str  # A match and its rematches share this, even if they take several tables.
    split_from: str | None = None  # the id of the crowded lobby that this table was drawn from
    fixture: Fixture | None = None
    reactions_refused: bool = False  # The host chose reactions for Grabac, but the bot may not add them.

    @property
    def match_id(self) -> str:
        return f"{self.id}-{self.match_number}"

    @property
    def deals(self) -> int:
        return self.options.deals_for(len(self.seats))

    @property
    def persons(self) -> list[Person]:
        """Those who are seated, in their order."""
        return [seat.player for seat in self.seats if isinstance(seat.player, Person)]

    @property
    def people(self) -> set[int]:
        """The ids of those who are seated, or are waiting for a seat."""
        return {person.id for person in (*self.persons, *self.waiting)}

    @property
    def host(self) -> Person:
        return self.persons[0]

    @property
    def has_computers(self) -> bool:
        return any(seat.is_computer for seat in self.seats)

    @property
    def levels(self) -> dict[int, Level]:
        """The computers' levels, by seat."""
        return {number: seat.level for number, seat in enumerate(self.seats) if seat.level}

    @property
    def is_rated(self) -> bool:
        return not self.options.friendly and not any(seat.is_computer or seat.is_put_out for seat in self.seats)

    @property
    def people_playing(self) -> tuple[int, ...]:
        """The seats of the people who are still in the match."""
        return self.seats_where(lambda seat: seat.is_playing and not seat.is_computer)

    @property
    def no_shows(self) -> tuple[int, ...]:
        """The seats that a tournament has dealt to people who have yet to press anything."""
        return self.seats_where(lambda seat: seat.is_playing and not seat.took_part) if self.fixture else ()

    @property
    def stop_votes(self) -> tuple[int, ...]:
        return self.seats_where(lambda seat: seat.wants_to_stop)

    def keeps_out(self, user_id: int) -> bool:
        return mark(self.id, user_id) in self.kept_out

    def seats_where(self, condition: Callable[[Seat], bool]) -> tuple[int, ...]:
        return tuple([number for number, seat in enumerate(self.seats) if condition(seat)])

    def seat_of(self, user_id: int) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.user_id == user_id:
                return number
        return None

    def is_waiting(self, user_id: int) -> bool:
        return any(person.id == user_id for person in self.waiting)

    def is_playing(self, user_id: int) -> bool:
        seat = self.seat_of(user_id)
        return seat is not None and self.seats[seat].is_playing

    def require_seat(self, user_id: int) -> int:
        """The seat of someone who is playing here. Anyone else is refused."""
        seat = self.seat_of(user_id)
        if seat is None and self.fixture:
            raise Refused("only_watching")
        if seat is None:
            raise Refused("next_match" if self.is_waiting(user_id) else "not_seated")
        if not self.seats[seat].is_playing:
            raise Refused("you_resigned" if self.seats[seat].has_resigned else "you_were_put_out")
        return seat


class Table(Public, frozen=True, kw_only=True):
    phase: Phase

    @property
    def stage(self) -> Stage:
        return self.phase.stage

    @property
    def is_running(self) -> bool:
        return isinstance(self.phase, InMatch)

    @property
    def match(self) -> Match | None:
        """The one that is being played, or has just ended."""
        return None if isinstance(self.phase, Lobby) else self.phase.match

    @property
    def deal(self) -> Deal | None:
        return self.match.deal if self.match else None

    @property
    def is_against_computers(self) -> bool:
        """Whether this is a match of one person and no other."""
        return self.match is not None and sum(not seat.is_computer for seat in self.seats) == 1

    @property
    def is_solo(self) -> bool:
        return self.is_against_computers and len(self.seats) <= 1 + MOST_SOLO_RIVALS

    @property
    def is_brisk(self) -> bool:
        return self.options.is_brisk and not self.is_solo

    @property
    def may_race_alone(self) -> bool:
        if isinstance(self.phase, Call):
            return not self.is_brisk and len(self.people_playing) > 1
        return isinstance(self.phase, RaceAlone)

    def is_in_match(self, user_id: int) -> bool:
        """Whether a match is running, and this person is still playing it."""
        return self.is_running and self.is_playing(user_id)

    def has_given_up_on(self, user_id: int) -> bool:
        """Whether this person is away, or has resigned by staying so."""
        seats = [seat for seat in self.seats if seat.user_id == user_id]
        return any(seat.is_away or seat.status == Resigned("staying_away") for seat in seats)

    @property
    def awaited(self) -> tuple[int, ...]:
        """The seats that the table is waiting for."""
        if self.clock.is_paused:
            return self.seats_where(lambda seat: seat.is_away) if self.is_running else ()
        match self.phase:
            case Turns(match):
                return match.deal.awaited
            case Call(_, ready):
                # Where they may race alone, Ready wears off, so it does not end the wait for them.
                done = set() if self.may_race_alone else set(ready)
            case RaceAlone(_, runs):
                done = {seat for seat, run in runs.items() if run.is_over}
            case _:
                return ()
        return tuple([number for number, seat in enumerate(self.seats) if seat.is_present and number not in done])


def new_id(rng: Random) -> str:
    return f"{rng.getrandbits(48):012x}"


def mark(key: str, user_id: int) -> int:
    """Stands for a person at one table or tournament. Unlike their id, it may outlive their erasure."""
    return int.from_bytes(blake2s(str(user_id).encode(), digest_size=7, key=key.encode()).digest())


def with_seat(table: Table, number: int, **changes: object) -> Table:
    seats = list(table.seats)
    seats[number] = replace(seats[number], **changes)
    return replace(table, seats=tuple(seats))


def with_seats(table: Table, condition: Callable[[Seat], bool], **changes: object) -> Table:
    for number in table.seats_where(condition):
        table = with_seat(table, number, **changes)
    return table


def with_phase(table: Table, **changes: object) -> Table:
    """The same phase and wait, with some of the phase's data changed."""
    return replace(table, phase=replace(table.phase, **changes))

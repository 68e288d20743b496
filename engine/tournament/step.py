"""The one way to change a tournament."""

from random import Random
from typing import assert_never

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.events import Erased, Sanctioned
from engine.time_events import Outage, TimePassed
from engine.tournament import course, entry, events, signup
from engine.tournament.state import Tournament


def step(tournament: Tournament, event: events.Event, now: float, rng: Random) -> Tournament:
    """The tournament after an event: the very same object if nothing has changed. Raises `Refused`."""
    if tournament.stage == "closed":
        raise Refused("tournament_over")
    match event:
        case events.Entered(person, was_given_up_on):
            return entry.join(tournament, person, now, was_given_up_on=was_given_up_on)
        case events.Withdrew(user_id):
            return entry.leave(tournament, user_id)
        case events.StartedByHand(user_id):
            return course.start_by_hand(tournament, user_id, now, rng)
        case events.StartMoved(starts_at, by):
            return entry.move_start(tournament, starts_at, by, now)
        case events.RoundEnded(round_, by):
            return entry.end_round(tournament, round_, by)
        case events.Cancelled(by):
            return entry.cancel(tournament, by, now)
        case Sanctioned(user_id, how, by):
            return entry.put_out(tournament, user_id, how, by)
        case Erased(user_id):
            return entry.erase(tournament, user_id)
        case events.RoomChanged(table_number, venue):
            return course.with_room(tournament, table_number, venue)
        case events.Reported(reports):
            return course.advance(course.record(tournament, reports, rng), now, rng)
        case events.Voided(table_ids):
            return course.with_voids(tournament, table_ids)
        case events.RoomsClosed(tournament_id, next_start, language):
            if tournament_id != tournament.id:
                return tournament
            if tournament.weekly:
                return signup.next_signup(tournament, next_start, language, rng)
            return replace(tournament, stage="closed")
        case events.Succeeded(successor):
            if not tournament.ending or tournament.weekly:
                raise Refused("tournament_exists")
            return replace(successor, rooms=tournament.rooms)
        case TimePassed():
            return course.advance(tournament, now, rng)
        case Outage():
            return course.after_outage(tournament, event, now)
    assert_never(event)

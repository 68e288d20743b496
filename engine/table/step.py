"""The one way to change a table."""

from random import Random
from typing import assert_never

from engine.refusal import Refused
from engine.table import absence, events, leaving, live_race, lobby, match, outcome, race_alone, solo, standstill
from engine.table.phases import Closed, Result
from engine.table.state import Table
from engine.table.timeouts import pass_time
from engine.time_events import Outage, TimePassed


def step(table: Table, event: events.Event, now: float, rng: Random) -> Table:
    """The table after an event: the very same object if nothing has changed. Raises `Refused`."""
    if isinstance(table.phase, Closed):
        raise Refused("table_closed")
    if isinstance(event, events.Pressed):
        after = _apply_press(absence.note_press(table, event.user_id), event, now, rng)
    else:
        after = _apply_news(table, event, now, rng)
    return table if after is table else absence.go_on(after, now)


def _apply_press(table: Table, event: events.Pressed, now: float, rng: Random) -> Table:
    match event:
        case events.Moved():
            return match.move(table, event, now)
        case events.TookHint():
            return solo.note_hint(table)
        case events.SaidReady(user_id):
            return live_race.say_ready(table, user_id, now)
        case events.AskedToRaceAlone(user_id):
            return race_alone.begin(table, user_id, now)
        case events.SawOwnPool(user_id):
            return race_alone.start_run(table, user_id, now)
        case events.GrabbedAlone(user_id, cards):
            return race_alone.grab(table, user_id, cards, now)
        case events.Joined():
            return lobby.join(table, event, now)
        case events.AddedComputer() | events.RemovedComputer():
            return lobby.change_computers(table, event, now)
        case events.ChoseLanguage() | events.ChoseFormat() | events.ChoseFriendly():
            return lobby.change_settings(table, event, now)
        case events.Started():
            return lobby.start(table, event, now, rng)
        case events.Split():
            return lobby.start_split(table, event, now, rng)
        case events.Left():
            return leaving.leave(table, event, now)
        case events.AskedToStop():
            return leaving.ask_to_stop(table, event, now)
        case events.WithdrewVote(user_id):
            return leaving.withdraw_vote(table, user_id)
        case events.Removed():
            return leaving.remove(table, event, now)
    return table  # Any other press only shows that the person is there.


def _apply_news(table: Table, event: events.News, now: float, rng: Random) -> Table:
    match event:
        case TimePassed():
            return pass_time(table, now, rng)
        case events.ComputerMoved():
            return match.move_computer(table, event, now)
        case events.OutOfReach(wait):
            return standstill.stand_still(table, wait, now)
        case events.Shown(wait):
            return standstill.run_again(table, wait, now)
        case Outage():
            return standstill.after_outage(table, event, now)
        case events.Sanctioned():
            return leaving.put_out(table, event, now)
        case events.LeftServer(user_id):
            return leaving.leave_server(table, user_id, now)
        case events.Erased(user_id):
            return leaving.erase(table, user_id, now)
        case events.ReactionsRefused():
            return live_race.use_buttons(table)
        case events.SteppedAside(venue):
            return solo.step_aside(table, venue)
        case events.Superseded():
            return outcome.close(table, "finished", now) if isinstance(table.phase, Result) else table
        case events.Ended(reason, by):
            return outcome.close(table, reason, now, by)
        case events.DeadlineFell():
            return outcome.meet_deadline(table, now)
    assert_never(event)

"""A match on the wire: starting one, looking at its stored state, and storing a finished deal."""

import sqlite3
import time
from contextlib import closing

from data.store.games.results import record_deal
from engine.results import DealResult, Participant
from tests.support.screens import verbs
from tests.support.wire import until


async def started(trial, size=3, **options):
    """A party whose first panels have arrived, and the player on turn."""
    party = trial.party(size, **options)
    while not (party.board() and "hand" in verbs(party.board())):
        await party.step()
    await until(lambda: all(map(party.panel, party.people)))
    return party, on_turn(trial, party)


def on_turn(trial, party):
    table = trial.audit.table(party)
    return trial.wire.users[table.seats[table.deal.turn].user_id]


def actions(trial, party):
    return trial.audit.table(party).deal.actions


def store_deal(trial, person, channel, name, deal):
    rivals = [Participant(seat, f"Rival {seat}") for seat in range(1, deal.seats)]
    players, venue = (Participant(person.id, person.name), *rivals), f"{trial.guild.id}/{channel.id}"
    result = DealResult(match_id=name, number=1, venue=venue, finished_at=time.time(), players=players, deal=deal)
    with closing(sqlite3.connect(trial.bot.cwd / "dimnjak.db")) as db, db:
        record_deal(db, result)

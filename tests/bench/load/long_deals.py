"""What a move costs late in a deal of the usual length, of ten times that, and of the most that calls can make."""

import asyncio
import sqlite3
import time
from contextlib import closing, suppress
from random import Random
from statistics import median

import msgspec

from engine.actions import Give, Odzacar
from engine.table import match
from engine.table.state import Table
from tests.bench.load.measure import DATABASE, bench, cpu_seconds
from tests.support.chances import whole_deal
from tests.support.crowd.party import Party
from tests.support.stopwatch import milliseconds
from tests.support.wire import NotOffered

SEATS, MOVES = 4, 20


async def long_deals():
    usual = round(median(len(whole_deal(SEATS, f"length {seed}")[-1].actions) for seed in range(21)))
    async with bench() as (wire, bot):
        with closing(sqlite3.connect(bot.cwd / DATABASE, isolation_level=None)) as db:
            for length in (usual, 10 * usual, match.LAST_CALL):
                party = Party(wire, Random(length), SEATS, pace=0.1, odzacar="free")
                await _play_until(party, lambda party=party: party.accepted.total() >= 2)
                await wire.settle()
                await bot.kill()
                longer = _lengthened(msgspec.json.decode(_snapshot(db, party), type=Table), length)
                db.execute(
                    "UPDATE live_tables SET snapshot = ? WHERE channel_id = ?",
                    (msgspec.json.encode(longer), party.channel.id),
                )
                await bot.start()
                for person in party.people:
                    await party.resume(person)
                yield f"a move after {len(longer.deal.actions):,} actions", await _measure(party, bot, db)


async def _measure(party, bot, db):
    moves, cpu = [], cpu_seconds(bot)
    party.on_interaction.append(lambda _, interaction, role: role == "action" and moves.append(interaction))
    await _play_until(party, lambda: len(moves) >= MOVES or party.over)
    return {
        "answer_ms": milliseconds([move.callback_at - move.dispatched_at for move in moves]),
        "cpu_ms": round(1000 * (cpu_seconds(bot) - cpu) / len(moves), 1),
        "stored_bytes": len(_snapshot(db, party)),
    }


async def _play_until(party, is_done):
    async with asyncio.timeout(120):
        while not is_done():
            with suppress(NotOffered):
                await party.step()
            await asyncio.sleep(party.glance_every)


def _snapshot(db, party):
    return db.execute("SELECT snapshot FROM live_tables WHERE channel_id = ?", (party.channel.id,)).fetchone()[0]


def _lengthened(table, length):
    """By free calls, which use up nothing."""
    while (deal := table.deal).phase != "turn" or len(deal.actions) < length:
        seat = deal.awaited[0]
        action = Odzacar(seat) if deal.phase == "turn" else Give(seat, deal.hands[seat][0])
        table = match.play(table, action, time.time())
    return table

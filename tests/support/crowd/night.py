"""A tournament on the wire, with no-shows, a late-comer, a deleted thread, and `kill -9` in each step."""

import asyncio
import sys
import time
from collections import Counter

from tests.support.crowd.entrants import Night
from tests.support.crowd.trials import ordeal
from tests.support.wire import happens, until


async def night(folder, *, players, rounds=3, seed=0, pace=0.6, skip_breaks=False, deals=None, **weather):
    async with ordeal(folder, seed, movable_time=True, **weather) as trial:
        wire, audit = trial.wire, trial.audit
        if not skip_breaks:
            # A fork is back within the second in which the killed bot spent the global limit, as no real start is.
            trial.bot.python = sys.executable
        night = Night(trial, players, pace)
        state = night.look
        await _gather(night, rounds=rounds, **{"deals": deals} if deals else {})
        playing = asyncio.create_task(night.keep_playing())

        async def reach(condition):
            """Where time is skipped, nobody waits for a no-show's clock or for a break."""
            async with asyncio.timeout(60 if skip_breaks else 3600):
                while not condition():
                    assert not playing.done() or state().ending, playing.exception()
                    if not await happens(condition, 0.05) and skip_breaks and night.only_waits():
                        await wire.pass_time(31, quiet=0.05)

        await until(lambda: len(state().rooms) >= len(night.state.games) // 2, 60)
        await night.kill("opening the threads")
        for round_ in range(1, rounds + 2):
            await reach(lambda round_=round_: state().round >= round_)
            await until(lambda round_=round_: not night.undealt(round_), 120)
            night.dealt_after[round_] = round(time.monotonic() - night.started_at[round_], 1)
            if round_ == 1:
                wire.delete_channel(night.parties[night.state.playing[-1].table_id].channel)
                await night.press(night.late_comer, "Join", lambda: night.has_joined(night.late_comer))
            await night.kill("the final" if night.state.in_final else "play")
            if not night.state.in_final:
                await reach(lambda round_=round_: any(g.finishes for g in state().games if g.round == round_))
                await night.kill("results coming in")
                await reach(lambda round_=round_: state().stage == "break" or night.state.round > round_)
                await night.kill("the break")
        await reach(lambda: state().ending)
        await night.kill("the end")
        await playing
        await reach(lambda: not audit.query("SELECT 1 FROM live_tournaments"))
        await wire.settle()
        return _report(night, rounds)


async def _gather(night, **options):
    """From the sign-up to the start. The late-comer signs up, and does not check in."""
    wire, organiser, channel, state = night.wire, night.organiser, night.channel, night.look

    async def each_presses(people, label, done, step):
        for number, person in enumerate(people):
            await night.press(person, label, lambda person=person: done(person))
            if number == len(people) // 2:
                await night.kill(step)

    async def await_call(call, people):
        await until(lambda: night.told(call) == {person.id for person in people}, 60)

    for person in night.people[::2]:
        await person.command(channel, "dimnjak notify")
    opening = organiser.command(channel, "dimnjak tournament", starts="in 30 min", **options)
    await night.kill_at("the call to sign up", "opened", opening)
    await await_call("opened", night.people[::2])
    await each_presses(night.people, "Join", night.has_joined, "sign-up")
    await wire.settle()
    menu = await organiser.click(night.message(), "Organise")
    await night.kill_at("the move", "moved", organiser.click(menu.message, "15 min later"))
    await await_call("moved", night.people)
    await night.kill_at("the call to check in", "check_in", wire.pass_time(35 * 60))
    await await_call("check_in", night.people)
    await each_presses(night.people[:-1], "I'm here", night.is_here, "check-in")
    # The last second passes by itself, since moving time would wait until every table is dealt.
    while (seconds_left := state().deadline - wire.clock.now()) > 2:
        await wire.pass_time(min(seconds_left - 1, 30), quiet=0.05)
    await until(lambda: state().stage != "signup", 30)
    assert not night.has_joined(night.late_comer)


def _report(night, rounds):
    wire, audit, state = night.wire, night.trial.audit, night.state
    places = audit.query("SELECT name, score FROM tournament_places JOIN players ON id = player ORDER BY place")
    expected, final = night.expected_scores(), state.games[-1]
    finalists = [person.name for person in night.parties[final.table_id].people]
    rated = dict(audit.query("SELECT name, matches FROM players JOIN careers ON player = id"))
    owed = {
        p.name: rounds + (p.name in finalists) - (p is night.late_comer)
        for p in night.people
        if p not in night.no_shows
    }
    owed = {name: matches for name, matches in owed.items() if matches}  # one round leaves a late-comer none
    rest = [score for _, score in places[len(finalists) :]]
    faults = {
        "wrong champion": night.champion_faults(),
        "wrong scores": [(name, score) for name, score in places if score != expected[name]],
        "wrong order": [places] * (rest != sorted(rest, reverse=True) or min(map(expected.get, finalists)) < rest[0]),
        "missing from the standings": list(owed.keys() ^ dict(places).keys()),
        "matches miscounted": list(rated.items() ^ owed.items()),
        "tournaments stored": [rows for rows in [audit.query("SELECT id FROM tournaments")] if len(rows) != 1],
        "dealt late": [late for late in night.dealt_after.items() if late[1] > 30],
        "pinged twice": [key for key, times in night.pinged.items() if times > 1],
        "global 429s": [count] if (count := wire.counts.rate_limited["global"]) else [],
        "threads left open": [
            room for room in state.rooms.values() if not wire.channels[int(room.split("/")[1])].archived
        ],
        "log lines": audit.log_faults(night.trial.bot.output),
    }
    return {
        "players": len(night.people),
        "games": len(state.games),
        "dealt again": sum(game.redeals for game in state.games),
        "threads": len(wire.threads_of(night.channel)),
        "kills": dict(Counter(night.kills)),
        "seconds until every table was dealt": night.dealt_after,
        "requests": wire.counts.requests,
        "429s": dict(wire.counts.rate_limited),
        "429s by route": dict(wire.counts.limited_routes),
        "faults": audit.alarms(faults),
    }

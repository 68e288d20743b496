"""Start-up and every command, button and autocomplete, on a small and a large input."""

import asyncio
import time
from random import Random

from tests.bench import standings
from tests.bench.load import alone
from tests.bench.load.long_deals import long_deals
from tests.bench.load.measure import DATABASE, bench
from tests.bench.load.timings import Timings
from tests.support import strategy, tutorial
from tests.support.crowd.party import Party
from tests.support.history import GUILD
from tests.support.wire import Permission, until

ENTRANTS = {"small": 8, "large": 200}
SOLVERS = {"small": 10, "large": 10_000}
SIZES = {"small": (2, 20, 10), "large": (11, 200_000, 50_000)}  # seats, stored matches, stored players


async def features(rounds=3):
    for size, (seats, matches, players) in SIZES.items():

        async def prepare(wire, path, matches=matches, players=players):
            wire.add_guild().id = GUILD
            await asyncio.to_thread(standings.build, path, matches, players)

        async with bench(prepare=prepare) as (wire, bot):
            timings = Timings(wire)
            # The stored players 1 and 2 are each in a tenth of the matches.
            veterans = [wire.add_user(f"Veteran{n}", id=standings.user_id(n)) for n in (1, 2)]
            veterans[0].permissions |= Permission.MANAGE_GUILD
            for number in range(rounds):
                await bot.kill()
                started = time.monotonic()
                await bot.start()
                timings.add("start-up, to connected", time.monotonic() - started)
                await alone.puzzle(wire, bot.cwd / DATABASE, SOLVERS[size], timings)
                await asyncio.gather(
                    _at_tables(wire, Random(number), seats, timings), alone.first_games(wire, Random(number), timings)
                )
                await _between_games(wire.add_channel(wire.guilds[0]), *veterans, timings)
            await _for_good(wire.add_channel(wire.guilds[0]), veterans[0], timings)
            await _tournament(wire, ENTRANTS[size], timings)
            yield f"features, {size} (count, median and worst ms)", timings.report()
    async for measure in long_deals():
        yield measure


class Passers(Party):
    """They always pass, so every round brings a remont. They grab on reactions."""

    def __init__(self, wire, rng, size, timings, **options):
        super().__init__(wire, rng, size, grabac="reactions", **options)
        self._timings = timings

    async def move(self, person, panel, verb, cards):
        return await super().move(person, panel, *((verb, cards) if verb == "remont" else ("dalje", ())))

    async def race(self):
        pool, person = self.pool(), self.rng.choice(self.people)
        for card in strategy.next_grab(pool) or ():
            await self.wire.settle()
            if self.pool().get(card) is None:  # the other tables kept the wire busy until the race was over
                return False
            started = time.monotonic()
            person.react(*pool[card])
            edit = await self._timings.next_edit(lambda request: request.channel_id == self.channel.id)
            self._timings.add("reaction, to the board's edit", edit.at - started - self.wire.weather.round_trip() / 2)
        await self.press_grab(person, self.board(), "action")
        await self.wire.settle()
        return False


async def _at_tables(wire, rng, seats, timings):
    guild, use = wire.guilds[0], timings.use
    ways = ("buttons", "commands")
    parties = [timings.watch(Party(wire, rng, seats, by=by, pace=0.15, guild=guild)) for by in ways]
    # With more computers, the reserve could run out before the person has pressed everything.
    solo = timings.watch(Party(wire, rng, 1, computers=["hard"] * min(seats - 1, 5), guild=guild))
    for party in (*parties, solo):
        party.odzacar_share = 0.1
    passers = [timings.watch(Passers(wire, rng, seats, timings, by=by, pace=0.15, guild=guild)) for by in ways]
    await asyncio.gather(*(party.play() for party in (*parties, *passers)))

    person, channel = solo.people[0], solo.channel
    while not (solo.panel(person) and any(b.get("label") == "Hint" for b in solo.panel(person).buttons)):
        await solo.step()
        await asyncio.sleep(0.1)
    await use(person.click(solo.panel(person), "Hint"))
    await use(person.click(solo.panel(person), "Refresh"))
    await use(person.click(solo.board(), "My cards"))
    await use(person.click(solo.board(), "How to play"))
    await use(person.autocomplete(channel, "swap", "give"))
    await use(person.autocomplete(channel, "odzacar", "card"))
    await use(person.autocomplete(channel, "remont", "first"))
    await use(person.command(channel, "dimnjak hand"))
    await use(person.command(channel, "dimnjak board"))
    await use(person.click(await use(person.click(solo.board(), "Stop")), "Stop the game"))

    party = parties[0]
    (person, rival, *_), channel, result = party.people, party.channel, party.board()
    drawn = await use(person.click(result, _button(result, "picture")), "result's picture")
    await use(person.click(drawn, "Share"), "result's picture, Share")
    review = await timings.use_until_shown(person.click(result, "Review"), "report", lambda shown: shown.files)
    await timings.use_until_shown(person.click(review, "Share"), "report, Share", lambda shown: shown.files)
    await use(person.click(await use(person.click(review.latest, "Step by step")), "Next"))
    await use(person.command(channel, "dimnjak replay"))
    await use(person.autocomplete(channel, "dimnjak replay", "game"))
    lobby = await use(person.click(result, "Rematch"))
    await use(person.click(await use(person.click(lobby, "Srpski")), "English"))
    await use(rival.command(channel, "dimnjak join"))
    await use(rival.command(channel, "dimnjak leave"))
    await use(rival.click(party.board(), "Join"))
    await use(person.click(party.board(), "Start"))
    await wire.settle()
    await use(person.command(channel, "dimnjak stop"))
    await use(rival.click(await use(rival.click(party.board(), "Leave")), "Resign"))


def _button(message, prefix):
    return next(button for button in message.buttons if button.get("custom_id", "").startswith(prefix))


async def _tournament(wire, size, timings):
    channel, organiser = wire.add_channel(wire.guilds[0]), wire.add_user("O", permissions=Permission.MANAGE_EVENTS)
    people, use = [wire.add_user(f"Entrant{number}") for number in range(size)], timings.use
    await use(organiser.command(channel, "dimnjak tournament"))

    async def press(person, verb):
        shown, *_ = await until(lambda: [m for m in person.sees(channel) if strategy.enabled(m.buttons, verb)], 60)
        await use(person.click(shown, strategy.enabled(shown.buttons, verb)[0]), f"tournament {verb}")

    for start in range(0, size, 4):
        await asyncio.gather(*(press(person, "join") for person in people[start : start + 4]))
    await press(organiser, "history")
    await press(organiser, "start")
    for verb in ("mine", "all"):
        await press(people[0], verb)
    for verb in ("organise", "cancel"):
        await press(organiser, verb)


async def _between_games(channel, person, rival, timings):
    use = timings.use
    stats = person.command(channel, "dimnjak stats", versus=rival)
    await timings.use_until_shown(stats, "stats with its picture", lambda shown: shown.files)
    asking = person.command(channel, "leaderboard", period="all")
    board = await timings.use_until_shown(asking, "leaderboard with its picture", lambda shown: shown.files)
    for menu in board.selects:
        await use(person.select(board, menu, menu["options"][-1]["value"]))
    if any(button["label"] == "Next" for button in board.buttons):
        await use(person.click(board, "Next"))
    await timings.use_until_finished(person.click(board, "CSV"))
    settings = await use(person.command(channel, "dimnjak-settings", time_zone="beograd"))
    await use(person.select(settings, settings.selects[0], "en"))
    await use(person.autocomplete(channel, "dimnjak-settings", "time_zone", time_zone="beo"))
    offer = await use(person.command(channel, "dimnjak forget"))
    await timings.use_until_finished(person.click(offer, offer.buttons[0]))
    rules = await use(person.command(channel, "dimnjak rules"))
    lesson = await use(person.click(rules, rules.buttons[0]))
    for _ in range(tutorial.TAPS):
        if not tutorial.is_over(lesson):
            lesson = await use(person.click(lesson, tutorial.asked(lesson)[0]))
    assert tutorial.is_over(lesson), lesson.text


async def _for_good(channel, person, timings):
    """What cannot be done twice on the same data."""
    use = timings.use
    settings = await use(person.command(channel, "dimnjak-settings"))
    question = await use(person.click(settings, _button(settings, "settings:ask")))
    await use(person.click(question, question.buttons[-1]))
    offer = await use(person.command(channel, "dimnjak forget"))
    question = await use(person.click(offer, offer.buttons[-1]))
    await timings.use_until_finished(person.click(question, question.buttons[-1]))

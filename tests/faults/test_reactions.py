"""A moderator removes reactions in the middle of Grabac."""

import pytest

from tests.support import strategy
from tests.support.crowd import trials
from tests.support.crowd.hunters import Hunters
from tests.support.screens import line_of, with_codes
from tests.support.wire import until


@pytest.fixture
async def racing(tmp_path):
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        party = trial.party(11, Hunters, mishaps=None, audit=trial.audit, grabac="reactions")
        while len(party.pool()) < 48:
            await party.step() or await trial.wire.pass_time(0.5, quiet=0.03)
        yield trial, party
        assert not trial.audit.table(party).deal.out
        assert not trial.report()["faults"]


def has_its_letters(party):
    return all(party.wire.bot.id in message.reactions.get(letter, ()) for message, letter in party.pool().values())


def line(party, person):
    return with_codes(line_of(person, party.board().text))


async def test_the_letters_return_and_the_next_tap_counts(racing):
    trial, party = racing
    for person, whole_sheet in zip(party.people, (True, False), strict=False):
        pool = party.pool()
        cards = strategy.next_grab(pool)
        party.touch(person, pool[cards[0]])
        await until(lambda: party.has_picked(person, cards[:1]))  # noqa: B023
        sheet, letter = pool[cards[0]]
        trial.wire.clear_reactions(sheet, None if whole_sheet else letter)
        await until(lambda: has_its_letters(party))
        party.touch(person, pool[cards[0]])  # to Discord, the same reaction once more
        await until(lambda: "✋" not in line(party, person))  # noqa: B023
        for card in cards:
            party.touch(person, pool[card])
        await until(lambda: party.has_picked(person, cards))  # noqa: B023
        await party.press_grab(person, party.board())
        await until(lambda: "✅" in line(party, person) and not party.pool().keys() & set(cards))  # noqa: B023

    # One player's reactions look to the bot like taps of their own.
    person, pool = party.people[2], party.pool()
    cards = strategy.next_grab(pool)
    for card in cards[:3]:
        party.touch(person, pool[card])
    await until(lambda: party.has_picked(person, cards[:3]))
    trial.wire.remove_reaction(pool[cards[0]][0], person, pool[cards[0]][1])
    party.touch(person, pool[cards[3]])
    await until(lambda: party.has_picked(person, cards[1:]))
    await party.press_grab(person, party.board())
    assert line(party, person).endswith("0 · 👀")


async def test_letters_that_were_removed_while_the_bot_was_down_return(racing):
    trial, party = racing
    sheet, _ = next(iter(party.pool().values()))
    await trial.bot.kill()
    trial.wire.clear_reactions(sheet)
    assert not has_its_letters(party)
    await trial.bot.start()
    await until(lambda: has_its_letters(party), 20)
    assert len(party.pool()) == 48


async def test_letters_that_were_removed_in_a_gateway_gap_return(racing):
    trial, party = racing
    sheet, _ = next(iter(party.pool().values()))
    await trial.wire.settle()
    await trial.wire.drop_gateway(resumable=False)
    trial.wire.clear_reactions(sheet)
    while not trial.wire.gateway.all_connected():
        await trial.wire.pass_time(1)
    await trial.wire.pass_time(5, step=1)
    await until(lambda: has_its_letters(party), 3)
    assert len(party.pool()) == 48

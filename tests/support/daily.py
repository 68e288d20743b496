from datetime import UTC, datetime, timedelta
from itertools import combinations

from engine.cards import DECK
from tests.support.puzzle_checker import all_combinations, all_solutions, is_combination

HOUR, DAY = 3600, 86400


async def begin(club, hour=13):
    """With a known secret, on the next Monday at this hour UTC. Returns that date's ordinal."""
    await club.database.write("INSERT INTO puzzle_secret VALUES (1, ?)", (bytes(32),))
    now = datetime.fromtimestamp(club.now, UTC)
    monday = (now + timedelta(days=7 - now.weekday())).replace(hour=hour, minute=0, second=0, microsecond=0)
    await club.restart(monday.timestamp() - club.now)
    return monday.toordinal()


def cards_on(buttons, *, enabled=False):
    cards = [(button["custom_id"].split(":")[-1], button.get("disabled")) for button in buttons]
    return [card for card, disabled in cards if card in DECK and not (enabled and disabled)]


def solution(buttons):
    (found,) = all_solutions(cards_on(buttons))
    return sorted(map(sorted, found))


def decoy(buttons):
    return next(sorted(four) for four in all_combinations(cards_on(buttons)) if sorted(four) not in solution(buttons))


def wrong(buttons):
    return next(four for four in combinations(cards_on(buttons, enabled=True), 4) if not is_combination(four))


async def take(friend, sheet, cards):
    for card in cards:
        await friend.press(sheet, card)


async def solve(friend, sheet=None, *, seconds=0, mistakes=0):
    sheet = sheet or await friend.command("dimnjak daily")
    for _ in range(mistakes):
        await take(friend, sheet, wrong(sheet.buttons))
    await friend.club.wait(seconds)
    for four in solution(sheet.buttons):
        await take(friend, sheet, four)
    return sheet


async def listed(friend, **options):
    shown = await friend.command("leaderboard", by="daily", **options)
    return [line for line in shown.text.splitlines() if line[:1].isdigit()]


def offered_days(shown):
    return {int(option["value"]): option["label"] for part in shown.parts for option in part.get("options", ())}


async def switch_morning_post_on(boss):
    page = await boss.command("dimnjak-settings")
    await boss.press(page, "Morning puzzle post…")
    await boss.press(page, "Post in this channel")
    return page

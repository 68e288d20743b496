"""What a race in one's own time must keep secret until the deal is over."""

import re

from engine.table.phases import RaceAlone

_CODE = r"(?:10|[2-9AJQK])[SHDC]"
_CARDS_IN_A_ROW = re.compile(rf"(?<!\w)(✋ )?({_CODE}(?: {_CODE}){{3,}})(?!\w)")
_POOL_BUTTON = re.compile(rf":pool:[\d.]+:\d+:({_CODE})$")


def runs_of(table):
    """By seat, the races alone that have begun."""
    return table.phase.runs if isinstance(table.phase, RaceAlone) else {}


def secrets_told(table, seat, text, buttons):
    """Of a message for `seat`, or for the public if that is None. `text` has its cards as codes.

    Someone who is racing knows every card of the pool, so it is not enough to look for unknown ones.
    """
    if not table.may_race_alone or any(":card:" in button.get("custom_id", "") for button in buttons):
        return []  # a hand panel is from before Grabac, and slow to arrive
    pool = {found[1]: b for b in buttons if (found := _POOL_BUTTON.search(b.get("custom_id", "")))}
    run = runs_of(table).get(seat)
    own = [set(cards) for _, cards in run.grabs] if run else []
    rows = [cards.split() for picked, cards in _CARDS_IN_A_ROW.findall(text) if not picked]
    fours = [set(row[start : start + 4]) for row in rows for start in range(len(row) - 3)]
    gone = {card for card, button in pool.items() if button.get("disabled")}
    told = []
    if pool and not run:
        told.append("the pool")
    if run and not run.is_over and gone.difference(*own):
        told.append("which cards others have taken")
    for rival, theirs in runs_of(table).items():
        name = table.seats[rival].name
        shows_grab = any(set(cards) in fours and set(cards) not in own for _, cards in theirs.grabs)
        if rival != seat and (shows_grab or re.search(rf"\*\*{re.escape(name)}\*\* \d+ · ", text)):
            told.append(f"the race of {name}")
    return told

"""A game record told move by move with every hand in the open, or as a report."""

from collections.abc import Iterator, Sequence

import msgspec
from rich.segment import Segments

from console.report import report_lines
from console.styling import new_console, standings, with_cards
from data.language.names import printable
from data.language.narration import explain, narrate
from data.language.voice import Voice
from engine import events
from engine.cards import labels
from engine.deal import Deal
from engine.record import Record, replay, replay_accepted
from engine.refusal import Refused

_NAME_SHOWN = 32
_ACTION_SHOWN = 100


def print_story(say: Voice, title: str, record: Record) -> bool:
    """Returns whether every action was accepted."""
    names = [printable(name, _NAME_SHOWN) for name in record.players]
    deals = replay(record)
    last = next(deals)
    accepted = True
    lines = [title, *_opening(say, last, names), ""]
    try:
        for deal in deals:
            first, *rest = _step(say, deal, deal.events[len(last.events) :], names)
            lines += [f"{len(last.actions):>4}  {first}", *(f"      {line}" for line in rest)]
            last = deal
    except Refused as refusal:
        accepted = False
        lines += _refusal(say, record, len(last.actions), refusal)
    lines += ["", *standings(say, names, last.scores, last.phase == "over"), ""]
    _print(lines)
    return accepted


def print_report(say: Voice, title: str, record: Record) -> bool:
    """Returns whether every action was accepted. If not, the refusal is printed in place of the report."""
    deal, refusal = replay_accepted(record)
    lines = _refusal(say, record, len(deal.actions), refusal) if refusal else report_lines(say, record, deal)
    _print([title, *lines, ""])
    return refusal is None


def _refusal(say: Voice, record: Record, index: int, refusal: Refused) -> list[str]:
    action = printable(msgspec.json.encode(record.actions[index]).decode(), _ACTION_SHOWN)
    return [say("replay.refused", index=index, action=action), explain(say, refusal)]


def _print(lines: Sequence[str]) -> None:
    console = new_console()
    # The text is handed over as ready segments, since rich takes seconds to lay out a long record line by line.
    console.print(Segments(with_cards("\n".join(lines)).render(console, end="\n")), crop=False)


def _opening(say: Voice, deal: Deal, names: Sequence[str]) -> Iterator[str]:
    rules = ", ".join(f"{rule}={value}" for rule, value in msgspec.structs.asdict(deal.rules).items())
    yield say("replay.rules", rules=rules)
    for seat, hand in enumerate(deal.hands):
        role = f" ({say('word.dealer')})" if seat == deal.dealer else ""
        yield f"{names[seat]}{role}: {labels(hand)}"
    yield f"{say('word.centre')}: {labels(deal.centre)}"


def _step(say: Voice, deal: Deal, happened: Sequence[events.Event], names: Sequence[str]) -> Iterator[str]:
    for event in happened:
        yield narrate(say, event, names)
        if isinstance(event, events.Declared) and deal.hands[event.seat]:
            yield say("terminal.draws", name=names[event.seat], cards=labels(deal.hands[event.seat]))
        elif isinstance(event, events.GrabacBegan):
            yield labels(deal.pool)

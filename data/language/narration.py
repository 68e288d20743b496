"""Events and refusals in words, for Discord and the terminal alike."""

from collections.abc import Callable, Sequence

from data.language.names import card_name
from data.language.voice import Voice
from engine import events
from engine.cards import Cards, labels
from engine.combinations import POINTS
from engine.refusal import Refused


def narrate(say: Voice, event: events.Event, names: Sequence[str], show: Callable[[Cards], str] = labels) -> str:
    """One line for an event. `names` are by seat, already made safe for where the line goes."""
    key = f"event.{type(event).__name__.lower()}"
    match event:
        case events.Swapped(seat, give, take):
            return say(key, name=names[seat], give=show((give,)), take=show((take,)))
        case events.Passed(seat) | events.Kept(seat) | events.Called(seat) | events.Chose(seat):
            return say(key, name=names[seat])
        case events.Declared(seat, cards, kind) | events.Grabbed(seat, cards, kind):
            return say(key, name=names[seat], cards=show(cards), kind=say(f"kind.{kind}"), n=POINTS[kind])
        case events.Fumbled(seat, cards):
            return say(key, name=names[seat], cards=show(cards))
        case events.Received(seat, gave, got):
            return say(key, name=names[seat], gave=show((gave,)), got=show((got,)))
        case events.Renewed(seat, buried, drawn):
            return say(key, name=names[seat], buried=show(buried), drawn=show(drawn))
        case events.GrabacBegan(cause) | events.Ended(cause):
            return say(f"{key}.{cause}")
        case events.Exchanged():
            return say(key)


def explain(say: Voice, refusal: Refused, escape: Callable[[str], str] = str) -> str:
    """Why, and what to do instead. Text in a refusal is what a user typed, so it goes through `escape`."""
    details = {key: escape(value) if isinstance(value, str) else value for key, value in refusal.details.items()}
    cards = ", ".join(card_name(say, card) for card in refusal.cards) if say.cards_as_words else labels(refusal.cards)
    return say(f"refused.{refusal.code}", cards=cards, **details)

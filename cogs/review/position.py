"""What the screens of a review have in common."""

from collections.abc import Callable, Sequence
from itertools import islice

from cogs.common.markup import CardFaces, literal
from cogs.transport.parts import MAX_LENGTH, Screen, length
from data.language.names import player_name
from data.language.voice import Voice
from data.store.games.archive import ArchivedDeal, Listing
from engine.computer.advice import Comparison
from engine.deal import Deal
from engine.record import replay
from engine.report.verdicts import Verdict
from engine.view import View

POOL_WIDTH = 8
NAME_LIMIT = 14  # so that a hand and its owner share one line of a phone


def listed_names(say: Voice, listing: Listing) -> list[str]:
    return [player_name(say, name, computer=seat in listing.computers) for seat, name in enumerate(listing.names)]


def short_names(say: Voice, listing: Listing) -> list[str]:
    return [literal(name, NAME_LIMIT) for name in listed_names(say, listing)]


def heading(say: Voice, found: ArchivedDeal) -> list[str]:
    title = say("review.title_of" if len(found.numbers) > 1 else "review.title", number=found.listing.number)
    return [f"### {title}", *void_note(say, found)]


def void_note(say: Voice, found: ArchivedDeal) -> list[str]:
    return [f"-# {say('review.void')}"] if found.is_void else []


def table_lines(say: Voice, faces: CardFaces, deal: Deal) -> list[str]:
    """The centre and the reserve, or else the pool."""
    if deal.centre:
        return [f"{faces(deal.centre)} {say('word.centre')}", "-# " + say("review.reserve", n=len(deal.reserve))]
    starts = range(0, len(deal.pool), POOL_WIDTH)
    return [f"**{say('word.grabac')}**", *(faces(deal.pool[start : start + POOL_WIDTH]) for start in starts)]


def known_line(say: Voice, faces: CardFaces, view: View, names: Sequence[str]) -> str | None:
    """What the view's seat knew of its neighbours' hands, which are the ones that reasons speak of."""
    assert view.seat is not None
    known = Comparison(view, view.seat).known
    neighbours = sorted({(view.seat + step) % view.seats for step in (1, -1)})
    hands = [f"{names[seat]} {faces(known[seat])}" for seat in neighbours if known[seat]]
    return f"-# {say('report.known', hands=' · '.join(hands))}" if hands and view.phase != "grabac" else None


def deal_before(found: ArchivedDeal, verdict: Verdict) -> Deal:
    return next(islice(replay(found.record), verdict.action, None))


def fitting(draw: Callable[[CardFaces], Screen], say: Voice, faces: CardFaces) -> Screen:
    """Draws the cards as the reader likes them, or as text if that is too long: an emoji takes 30 characters."""
    shown = draw(faces.for_reader(say))
    return shown if length(shown.parts) + len(shown.without_files) < MAX_LENGTH else draw(CardFaces())

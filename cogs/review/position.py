"""What the screens of a review have in common."""

from collections.abc import Callable

from cogs.common.markup import CardFaces, literal
from cogs.transport.parts import MAX_LENGTH, Screen, length
from data.language.names import player_name
from data.language.voice import Voice
from data.store.games.archive import ArchivedDeal, Listing
from engine.deal import Deal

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


def centre_line(say: Voice, faces: CardFaces, deal: Deal) -> str:
    return f"{faces(deal.centre)} {say('word.centre')}"


def fitting(draw: Callable[[CardFaces], Screen], say: Voice, faces: CardFaces) -> Screen:
    """Draws the cards as the reader likes them, or as text if that is too long: an emoji takes 30 characters."""
    shown = draw(faces.for_reader(say))
    return shown if length(shown.parts) + len(shown.without_files) < MAX_LENGTH else draw(CardFaces())

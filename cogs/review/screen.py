"""One step of a finished deal, with every hand open."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from cogs.common.clicks import OpenReview
from cogs.common.markup import Faces, literal
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, download, menu, row, screen, text
from data.language.names import player_name
from data.language.narration import narrate
from data.language.voice import Voice
from data.store.archive import ArchivedDeal, Listing
from engine.combinations import POINTS, kind_of
from engine.deal import Deal
from engine.record import write_record
from engine.review import Chance, LeftInPool, MissedSwap, review

Direction: TypeAlias = Literal["start", "back", "next", "chance", "end"]

TEXT_LIMIT = 4000  # Discord's, for a whole message
POOL_WIDTH = 8
NAME_LIMIT = 14  # so that a hand and its owner share one line of a phone


class TurnTo(OpenReview, frozen=True):
    verb: Direction  # which button, since two may lead to the same step
    position: int


class ChooseDeal(OpenReview, frozen=True):
    ID = "review:{}:{}:deal"
    chosen: int | Literal[""] = ""


def review_screen(say: Voice, faces: Faces, found: ArchivedDeal, position: int) -> Screen:
    page = _Page(say, found, position)
    blocks = page.blocks(faces)
    if sum(len(line) + 1 for block in blocks for line in block) > TEXT_LIMIT:
        blocks = page.blocks(Faces())  # a card's emoji takes 30 characters
    heading, cards, happened = blocks
    name = f"dimnjak-{game_id(found.listing.match_id, found.listing.number)}.json"
    record = replace(found.record, players=tuple(name or say("word.erased") for name in found.record.players))
    return screen(
        box(
            text(*heading),
            text(*cards),
            divider(),
            text(*happened),
            accent=Accent.GOLD if page.step.missed else Accent.GREY,
        ),
        *page.controls(),
        download(name),
        files=((name, write_record(record)),),
    )


def listed_names(say: Voice, listing: Listing) -> list[str]:
    return [player_name(say, name, computer=seat in listing.computers) for seat, name in enumerate(listing.names)]


def game_id(match_id: str, number: int) -> str:
    return f"{match_id}-{number}"


class _Page:
    def __init__(self, say: Voice, found: ArchivedDeal, position: int) -> None:
        self.say, self.found = say, found
        self.names = [literal(name, NAME_LIMIT) for name in listed_names(say, found.listing)]
        self.last = len(found.record.actions)
        self.position = max(0, min(position, self.last))
        self.chances: list[tuple[int, Chance]] = []
        for index, step in enumerate(review(found.record)):
            self.chances += [(index, chance) for chance in step.missed]
            if index == self.position:
                self.step = step

    def blocks(self, faces: Faces) -> tuple[list[str], list[str], list[str]]:
        say, deal, listing = self.say, self.step.deal, self.found.listing
        title = say("review.title_of" if len(self.found.numbers) > 1 else "review.title", number=listing.number)
        where = say("review.position", number=self.position, of=self.last)
        happened = [narrate(say, event, self.names, faces) for event in self.step.events] or self._summary()
        return (
            [f"### {title}", f"-# {where} · `{game_id(listing.match_id, listing.number)}`"],
            [*self._table(faces), *(self._seat(faces, seat) for seat in range(deal.seats))],
            [*happened, *(f"💡 {self._missed(faces, deal, chance)}" for chance in self.step.missed)],
        )

    def controls(self) -> list[Part | None]:
        say, at, listing = self.say, self.position, self.found.listing
        ahead = sorted({index for index, _ in self.chances if index > at})

        def go(key: Direction, target: int, style: Style = Style.PLAIN) -> Part:
            click = TurnTo(listing.match_id, listing.number, key, target).id
            return button(say(f"review.go.{key}"), click, style, enabled=target != at)

        deals = [(str(number), say("review.deal", number=number)) for number in self.found.numbers]
        chooser = ChooseDeal(listing.match_id, listing.number).id
        return [
            row(go("start", 0), go("back", max(0, at - 1)), go("next", min(self.last, at + 1), Style.PRIMARY)),
            row(go("chance", ahead[0] if ahead else at), go("end", self.last)),
            row(menu(chooser, deals, say("option.game"), str(listing.number))) if len(deals) > 1 else None,
        ]

    def _table(self, faces: Faces) -> list[str]:
        say, deal = self.say, self.step.deal
        if deal.centre:
            return [
                f"{faces(deal.centre)} {say('word.centre')}",
                "-# " + say("review.reserve", n=len(deal.reserve)),
            ]
        starts = range(0, len(deal.pool), POOL_WIDTH)
        return [f"**{say('word.grabac')}**", *(faces(deal.pool[start : start + POOL_WIDTH]) for start in starts)]

    def _seat(self, faces: Faces, seat: int) -> str:
        deal = self.step.deal
        acted = any(getattr(event, "seat", None) == seat for event in self.step.events[:1])
        name = f"**{self.names[seat]}**" if acted else self.names[seat]
        if deal.hands[seat]:
            return f"{faces(deal.hands[seat])} {name} ({deal.scores[seat]})"
        return f"{name} · {self.say('unit.points', n=deal.scores[seat])}"

    def _summary(self) -> list[str]:
        seats = [chance.seat for _, chance in self.chances if not isinstance(chance, LeftInPool)]
        counts = [f"{name} {seats.count(seat)}" for seat, name in enumerate(self.names) if seat in seats]
        if left := len(self.chances) - len(seats):
            counts.append(self.say("review.in_pool", n=left))
        return [
            self.say("review.dealt", name=self.names[self.found.record.dealer]),
            self.say("review.chances", counts=" · ".join(counts)) if counts else self.say("review.flawless"),
        ]

    def _missed(self, faces: Faces, deal: Deal, chance: Chance) -> str:
        kind = kind_of(chance.cards, deal.rules.ace)
        assert kind
        made = f"{faces(chance.cards)} {self.say(f'kind.{kind}')}, +{POINTS[kind]}"
        if isinstance(chance, LeftInPool):
            return self.say("review.missed.pool", made=made)
        name = self.names[chance.seat]
        if isinstance(chance, MissedSwap):
            return self.say(
                "review.missed.swap", name=name, give=faces((chance.give,)), take=faces((chance.take,)), made=made
            )
        return self.say("review.missed.sulundar", name=name, made=made)

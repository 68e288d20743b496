"""A finished deal step by step, with every hand open and the record attached."""

from msgspec.structs import replace

from cogs.common.markup import CardFaces
from cogs.review.clicks import Direction, Seat, TurnTo
from cogs.review.position import fitting, heading, short_names, table_lines
from cogs.review.report import report_button
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, download, row, screen, text
from data.language.narration import narrate
from data.language.voice import Voice
from data.store.games.archive import ArchivedDeal
from engine.combinations import POINTS, kind_of
from engine.deal import Deal
from engine.record import write_record
from engine.review import Chance, LeftInPool, MissedSwap, review


def stepper_screen(say: Voice, faces: CardFaces, found: ArchivedDeal, position: int, seat: Seat = "") -> Screen:
    """The deal after `position` actions. `seat` is the one whose report the way back leads to."""
    return fitting(_Page(say, found, position, seat).draw, say, faces)


class _Page:
    def __init__(self, say: Voice, found: ArchivedDeal, position: int, seat: Seat) -> None:
        self.say = say
        self.found = found
        self.seat = seat
        self.names = short_names(say, found.listing)
        self.last = len(found.record.actions)
        self.position = max(0, min(position, self.last))
        self.chances: list[tuple[int, Chance]] = []  # every missed chance of the deal, with its position
        for index, step in enumerate(review(found.record)):
            self.chances += [(index, chance) for chance in step.missed]
            if index == self.position:
                self.step = step

    def draw(self, faces: CardFaces) -> Screen:
        say, deal, record = self.say, self.step.deal, self.found.record
        where = say("review.position", number=self.position, of=self.last)
        happened = [narrate(say, event, self.names, faces) for event in self.step.events] or self._summary()
        missed = [f"💡 {self._missed(faces, deal, chance)}" for chance in self.step.missed]
        file_name = f"dimnjak-{self.found.listing.game_id}.json"
        players = tuple(name or say("word.erased") for name in record.players)
        return screen(
            box(
                text(*heading(say, self.found), f"-# {where}"),
                text(*table_lines(say, faces, deal), *(self._seat(faces, seat) for seat in range(deal.seats))),
                divider(),
                text(*happened, *missed),
                accent=Accent.GOLD if missed else Accent.GREY,
            ),
            *self._controls(),
            download(file_name),
            files=((file_name, write_record(replace(record, players=players))),),
            without_files=say("refused.file"),
        )

    def _controls(self) -> list[Part | None]:
        say, at, listing = self.say, self.position, self.found.listing
        next_chance = min((index for index, _ in self.chances if index > at), default=at)

        def go(key: Direction, target: int, style: Style = Style.PLAIN) -> Part:
            click = TurnTo(*listing.key, key, target, self.seat).id
            return button(say(f"review.go.{key}"), click, style, enabled=target != at)

        return [
            row(go("start", 0), go("back", max(0, at - 1)), go("next", min(self.last, at + 1), Style.PRIMARY)),
            row(go("chance", next_chance), go("end", self.last)),
            row(report_button(say, self.found, self.seat)),
        ]

    def _seat(self, faces: CardFaces, seat: int) -> str:
        deal = self.step.deal
        # The first event of a step names the player who made it.
        acted = any(getattr(event, "seat", None) == seat for event in self.step.events[:1])
        name = f"**{self.names[seat]}**" if acted else self.names[seat]
        if deal.hands[seat]:
            return f"{faces(deal.hands[seat])} {name} ({deal.scores[seat]})"
        return f"{name} · {self.say('unit.points', n=deal.scores[seat])}"

    def _summary(self) -> list[str]:
        """What the first page says in place of a move: who dealt, and how many chances each player missed."""
        seats = [chance.seat for _, chance in self.chances if not isinstance(chance, LeftInPool)]
        counts = [f"{name} {seats.count(seat)}" for seat, name in enumerate(self.names) if seat in seats]
        if left := len(self.chances) - len(seats):
            counts.append(self.say("review.in_pool", n=left))
        return [
            self.say("review.dealt", name=self.names[self.found.record.dealer]),
            self.say("review.chances", counts=" · ".join(counts)) if counts else self.say("review.flawless"),
        ]

    def _missed(self, faces: CardFaces, deal: Deal, chance: Chance) -> str:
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

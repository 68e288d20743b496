"""What the screens of a table have in common."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from cogs.common.clicks import ShowRules
from cogs.common.markup import NAME_LIMIT, CardFaces, shown_name
from cogs.table.clicks import Origin, Press, PressVerb, TableClick
from cogs.transport.parts import Part, Style, button, link, timestamp
from data.language.narration import narrate
from data.language.voice import Voice
from data.store.core.venues import read_venue
from engine.events import Chose, Event, Received
from engine.ladder import strongest
from engine.table.clock import Paused
from engine.table.seat import Computer, Player
from engine.table.solo import rivals
from engine.table.view import TableView

# How the channel is reached: by the bot, only with the tokens of interactions, or not at all in a private solo game.
Reach: TypeAlias = Literal["bot", "tokens", "none"]

PILE = "🧱"
MOST_NAMED = 3  # in a list of players that must stay short


def name_of(say: Voice, player: Player, limit: int = NAME_LIMIT) -> str:
    if isinstance(player, Computer):
        return f"🤖\u00a0{shown_name(say, player.name, limit, computer=True)}"
    return shown_name(say, player.name, limit)


def seat_names(say: Voice, table: TableView) -> list[str]:
    return [name_of(say, seat.player) for seat in table.seats]


def some_names(say: Voice, names: Sequence[str]) -> str:
    first, others = ", ".join(names[:MOST_NAMED]), names[MOST_NAMED:]
    return f"{first} {say('word.and_more', n=len(others))}" if others else first


def place_of(say: Voice, table: TableView) -> str:
    venue = read_venue(table.venue)
    if venue.solo:
        return say("place.private")
    return f"<#{venue.channel_id}>" if venue.server_id else say("place.chat")


def place_and_rivals(say: Voice, table: TableView, names: Sequence[str]) -> str:
    """Tells one of a player's tables from their others. It stays the same throughout a match."""
    others = [name for seat, name in enumerate(names) if seat != table.seat]
    return f"{place_of(say, table)} · {say('place.rivals', names=some_names(say, others))}"


class Scene:
    """One audience's view of a table, with the words and cards to draw it."""

    def __init__(
        self, table: TableView, faces: CardFaces, say: Voice, reach: Reach = "bot", names: list[str] | None = None
    ) -> None:
        self.reach = reach
        self.table = table
        self.faces = faces.for_reader(say)
        self.say = say
        self.names = names or seat_names(say, table)

    @property
    def host_name(self) -> str:
        return name_of(self.say, self.table.host)

    @property
    def deadline(self) -> float | None:
        return self.table.deadline

    def id_of(self, click: TableClick) -> str:
        """The tutorial overrides this, to take the clicks on these screens for itself."""
        return click.id

    def button(self, verb: PressVerb, style: Style = Style.PLAIN, origin: Origin = "", *, enabled: bool = True) -> Part:
        return self.button_for(Press(self.table.id, verb, origin), f"button.{verb}", style, enabled=enabled)

    def button_for(self, click: TableClick, label: str, style: Style = Style.PLAIN, *, enabled: bool = True) -> Part:
        """`label` is a text's key."""
        return button(self.say(label), self.id_of(click), style, enabled=enabled)

    def back_button(self) -> Part:
        """On a public message. Any press would do, and this one opens the player's cards."""
        return self.button_for(Press(self.table.id, "hand"), "button.back", Style.GO)

    def rules_button(self, label: str = "button.rules") -> Part:
        return button(self.say(label), ShowRules(self.table.language).id)

    def standings_link(self) -> Part | None:
        fixture = self.table.fixture
        return link(self.say("button.tournament"), read_venue(fixture.venue).url) if fixture else None

    def title(self) -> str:
        """What kind of match this is, and which of its deals."""
        table, say, fixture = self.table, self.say, self.table.fixture
        if fixture and fixture.final:
            title = say("tournament.final")
        elif fixture:
            title = say("tournament.game", round=fixture.round, table=fixture.number)
        else:
            title = say("word.dimnjak")
        if table.is_against_computers:
            title += f" · {say('solo.level', level=say(f'level.{strongest(rivals(table))}'))}"
        elif table.options.friendly:
            title += f" · {say('board.friendly')}"
        return self.with_deal_number(title)

    def with_deal_number(self, title: str) -> str:
        table = self.table
        if table.deals == 1:
            return title
        return f"{title} · {self.say('board.deal', number=table.deal_number, of=table.deals)}"

    def clock(self, key: str = "clock.ends") -> str:
        """The deadline, to follow a sentence. A bare "in 1 minute" would read as a reason to wait."""
        if self.table.clock.is_standing:
            return f" · ⏳ {self.say('clock.standing')}"
        deadline = self.deadline
        return f" · ⏳ {self.say(key, when=timestamp(deadline))}" if deadline else ""

    def lapses(self) -> str:
        """When a paused match gives up waiting."""
        assert isinstance(self.table.clock.state, Paused)
        return timestamp(self.table.clock.state.lapses_at)

    def piles(self, points: int) -> str:
        if self.say.cards_as_words:
            return self.say("unit.points", n=points)
        return f"{PILE}\u00a0{points}"

    def listed(self, seats: Sequence[int]) -> str:
        return ", ".join([self.names[seat] for seat in seats])

    def named(self, players: Sequence[Player]) -> str:
        return ", ".join([name_of(self.say, player) for player in players])

    def waiting_for(self) -> str:
        """Who must act, and by when."""
        deal, awaited = self.table.deal, self.table.awaited
        assert deal
        names = some_names(self.say, [self.names[seat] for seat in awaited])
        key = "swapped" if deal.phase == "turn" and deal.swapped else deal.phase
        return self.say(f"waiting.{key}", names=names) + self.clock()

    def last_moves(self, count: int) -> str:
        assert self.table.deal
        lines: list[str] = []
        for event in reversed(self.table.deal.events):
            if type(event) is not Chose:
                lines.append(f"-# {self._told(event)}")
                if len(lines) == count:
                    break
        return "\n".join(reversed(lines))

    def _told(self, event: Event) -> str:
        if type(event) is Received:
            return self.say("panel.received", gave=self.faces((event.gave,)), got=self.faces((event.got,)))
        return narrate(self.say, event, self.names, self.faces)

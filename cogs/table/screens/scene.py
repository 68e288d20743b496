"""What the screens of a table have in common."""

from typing import Literal, TypeAlias

from cogs.common.clicks import ShowRules
from cogs.common.markup import NAME_LIMIT, CardFaces, shown_name
from cogs.table.clicks import BoardVerb, PanelVerb, Press, TableClick
from cogs.transport.parts import Part, Style, button, link, timestamp
from data.language.narration import narrate
from data.language.voice import Voice
from data.store.core.venues import read_venue
from engine.events import Chose, Event, Received
from engine.ladder import strongest
from engine.table.solo import rivals
from engine.table.state import Player
from engine.table.view import TableView

Reach: TypeAlias = Literal["bot", "tokens", "none"]  # how the channel is reached; a private solo game has nothing there

PILE = "🧱"
MOST_NAMED = 3  # of those who are waited for


def name_of(say: Voice, player: Player, limit: int = NAME_LIMIT) -> str:
    name = shown_name(say, player.name, limit, computer=bool(player.level))
    return f"🤖\u00a0{name}" if player.level else name


class Scene:
    """One audience's view of a table, with the words and cards to draw it."""

    def __init__(
        self, table: TableView, faces: CardFaces, say: Voice, reach: Reach = "bot", names: list[str] | None = None
    ) -> None:
        self.reach = reach
        self.table = table
        self.faces = faces.for_reader(say)
        self.say = say
        self.names = names or [name_of(say, player) for player in table.players]

    def id_of(self, click: TableClick) -> str:
        return click.id

    def button(
        self, verb: PanelVerb | BoardVerb, style: Style = Style.PLAIN, about: object = "", *, enabled: bool = True
    ) -> Part:
        click = Press(self.table.id, verb, str(about))
        return button(self.say(f"button.{verb}"), self.id_of(click), style, enabled=enabled)

    def rules_button(self, label: str = "button.rules") -> Part:
        return button(self.say(label), ShowRules(self.table.language).id)

    def standings_link(self) -> Part | None:
        fixture = self.table.fixture
        return link(self.say("button.tournament"), read_venue(fixture.venue).url) if fixture else None

    def heading(self, key: str = "word.dimnjak") -> str:
        table, title = self.table, self.say(key)
        if key == "word.dimnjak" and (fixture := table.fixture):
            title = (
                self.say("tournament.final")
                if fixture.final
                else self.say("tournament.game", round=fixture.round, table=fixture.number)
            )
        if key == "word.dimnjak" and table.against_computers:
            title += f" · {self.say('solo.level', level=self.say(f'level.{strongest(rivals(table))}'))}"
        if table.deals == 1:
            return title
        return f"{title} · {self.say('board.deal', number=table.deal_number, of=table.deals)}"

    def clock(self, key: str = "clock.ends") -> str:
        """A bare "in 1 minute" would read as a reason to wait."""
        deadline = self.table.deadline
        return f" · ⏳ {self.say(key, when=timestamp(deadline))}" if deadline else ""

    def piles(self, points: int) -> str:
        if self.say.cards_as_words:
            return self.say("unit.points", n=points)
        return f"{PILE}\u00a0{points}"

    def listed(self, seats: tuple[int, ...]) -> str:
        return ", ".join([self.names[seat] for seat in seats])

    def waiting_for(self) -> str:
        """Who must act, and by when."""
        deal = self.table.deal
        assert deal
        key = "swapped" if deal.phase == "turn" and deal.swapped else deal.phase
        awaited = self.table.awaited
        names = self.listed(awaited[:MOST_NAMED])
        if others := awaited[MOST_NAMED:]:
            names += " " + self.say("word.and_more", n=len(others))
        return self.say(f"waiting.{key}", names=names) + self.clock()

    def last_moves(self, count: int) -> str:
        assert self.table.deal
        lines: list[str] = []
        for event in reversed(self.table.deal.events):
            if type(event) is not Chose:
                lines.append(f"-# {self.told(event)}")
                if len(lines) == count:
                    break
        return "\n".join(reversed(lines))

    def told(self, event: Event) -> str:
        if type(event) is Received:
            return self.say("panel.received", gave=self.faces((event.gave,)), got=self.faces((event.got,)))
        return narrate(self.say, event, self.names, self.faces)

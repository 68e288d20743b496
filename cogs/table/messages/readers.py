"""The people who read a table's messages: their settings, their DMs, and what they have been told in private."""

from collections.abc import Hashable

from cogs.common.markup import CardFaces
from cogs.table.messages.key_facts import key_facts
from cogs.table.screens.scene import Reach, Scene
from data.store.core.people import People
from engine.table.state import Table
from engine.table.view import TableView


class Readers:
    def __init__(self, faces: CardFaces, people: People, closed_dms: set[int], unaware: set[int]) -> None:
        self.people = people
        self.closed_dms = closed_dms
        self.unaware = unaware  # Their DMs are closed, and they have yet to find My cards.
        self.racing_on_panel: set[int] = set()  # They have pressed their panel in this Grabac.
        self._faces = faces
        self._names: tuple[Hashable, list[str]] = None, []  # They are kept, since making names safe is slow.
        self._notices: dict[int, tuple[Hashable, str]] = {}  # by seat, with the facts that each was about

    def scene(self, view: TableView, reader: int | None, reach: Reach) -> Scene:
        say = self.people.voice(reader or 0, view.language)
        named = say.language, tuple([seat.player for seat in view.seats])
        scene = Scene(view, self._faces, say, reach, self._names[1] if self._names[0] == named else None)
        self._names = named, scene.names
        return scene

    def wants_dms(self, user_id: int) -> bool:
        return self.people[user_id].hands_by_dm and user_id not in self.closed_dms

    def tell(self, table: Table, user_id: int, words: str) -> None:
        """Put a line on this player's panel, until the panel's key facts change."""
        if (seat := table.seat_of(user_id)) is not None:
            self._notices[seat] = key_facts(table, seat) if words else None, words

    def notice(self, seat: int, facts: Hashable) -> str:
        about, words = self._notices.get(seat, (None, ""))
        return words if about == facts else ""

    def forget(self, user_id: int) -> None:
        for people in self.closed_dms, self.unaware, self.racing_on_panel:
            people.discard(user_id)

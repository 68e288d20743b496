"""Names in a list, with namesakes told apart."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from cogs.common.markup import NAME_LIMIT, literal, shown_name
from data.language.names import player_name, printable
from data.language.typed_cards import plain
from data.language.voice import Voice
from data.store.league.champions import Medallist
from data.store.league.leaderboard import Standing
from data.store.puzzle.puzzle_lists import Solver

Listed: TypeAlias = Standing | Medallist | Solver

DISCORD_NAME_LIMIT = 32


class Names:
    """Someone who has a namesake is tagged with their username, or with the end of their id while that is unknown."""

    def __init__(self, say: Voice, people: Iterable[Listed], others: Iterable[str] = ()) -> None:
        """`people` will be shown, and `others` are names elsewhere in the list that they could be taken for."""
        self._say = say
        by_person = {person.user_id: person.name for person in people}
        self._times_used = Counter(map(_as_read, [*by_person.values(), *others]))

    def marked_up(self, person: Listed) -> str:
        name, tag = shown_name(self._say, person.name), self._tag(person)
        return f"{name} ({literal(tag, DISCORD_NAME_LIMIT + 1)})" if tag else name

    def plain(self, person: Listed) -> str:
        name = printable(player_name(self._say, person.name), DISCORD_NAME_LIMIT)
        tag = self._tag(person)
        return f"{name} ({tag})" if tag else name

    def _tag(self, person: Listed) -> str:
        if not person.user_id or self._times_used[_as_read(person.name)] < 2:
            return ""
        return f"@{person.username}" if person.username else f"…{person.user_id % 10_000:04}"


def _as_read(name: str) -> str:
    """Names that differ only in case, accents, script or the part that is cut off are easily taken for one."""
    return plain(printable(name, NAME_LIMIT))

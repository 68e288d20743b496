"""Opening a table, and people and computers coming and going."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import MAX_PLAYERS, Level
from engine.table import absence
from engine.table.clock import begin_wait, restart_clock
from engine.table.match import attend, start
from engine.table.outcome import close, missed_too_much, participants
from engine.table.state import RUNNING, Player, Public, Table, mark, with_player, with_players

T = TypeVar("T")

SPLIT_FROM = 7
COMPUTER_NAMES = ("Iskra", "Žar", "Čađa", "Plamen", "Pepeo", "Cigla", "Ugalj", "Vatra", "Promaja", "Dim")


def new_id(rng: Random) -> str:
    return f"{rng.getrandbits(48):012x}"


def nobody(seat: int) -> int:
    """The id of a seat whose person has been erased."""
    return -1 - MAX_PLAYERS - seat


def open_table(venue: str, host: Player, language: Language, options: Options, now: float, rng: Random) -> Table:
    table = Table(id=new_id(rng), venue=venue, host=host.id, language=language, options=options, players=(host,))
    return restart_clock(table, now)


def deal_to(
    venue: str, players: Sequence[Player], language: Language, options: Options, now: float, rng: Random
) -> Table:
    """A table that has no lobby."""
    table = replace(open_table(venue, players[0], language, options, now, rng), players=tuple(players))
    return start(table, table.host, now, rng)


def in_tables(people: Sequence[T]) -> list[list[T]]:
    """In their order, at tables of four, and of three or five where that does not come out even."""
    fours, over = divmod(len(people), 4)
    sizes = [[4] * fours, [4] * (fours - 1) + [5], [4] * (fours - 1) + [3, 3], [4] * fours + [3]][over]
    queue = iter(people)
    return [list(islice(queue, size)) for size in sizes]


def may_split(table: Public) -> bool:
    return table.stage == "lobby" and len(table.players) >= SPLIT_FROM and table.rated


def split(table: Table, user_id: int, rng: Random, *, moderator: bool) -> list[list[Player]]:
    """A crowded lobby's players at tables drawn by lot. The first has the host."""
    table.require_lobby_host(user_id, moderator=moderator)
    if not may_split(table):
        raise Refused("stale")
    return in_tables(sorted(rng.sample(table.players, len(table.players)), key=lambda p: p.id != table.host))


def keep_only(table: Table, staying: Sequence[Player], as_split: tuple[Player, ...]) -> Table:
    if table.stage != "lobby" or table.players != as_split:
        raise Refused("lobby_changed")
    return replace(table, players=tuple(staying))


def join(table: Table, person: Player, now: float) -> Table:
    """Take a seat, take one's own seat back, or wait for the next match. After a result it is a rematch."""
    seat = table.seat_of(person.id)
    if table.has_removed(person.id):
        raise Refused("removed")
    if table.fixture and (seat is None or table.stage == "result"):
        raise Refused("tournament_table")
    if table.stage == "result":
        return _rematch(table, person, now)
    if seat is not None:
        if table.players[seat].present:
            raise Refused("already_seated")
        return come_back(table, person.id)
    if any(player.id == person.id for player in table.waiting):
        raise Refused("next_match")
    return _add(table, person, now)


def come_back(table: Table, user_id: int) -> Table:
    """Whoever timed out may, and so may whoever left a match that is not rated."""
    seat = table.seat_of(user_id)
    if table.has_removed(user_id):
        raise Refused("removed")
    if seat is None or table.rated:
        seat = table.seated(user_id)
    return attend(table, seat) if table.stage in RUNNING else table


def leave(table: Table, user_id: int, now: float) -> Table:
    """In a running rated match, this is resigning."""
    if any(player.id == user_id for player in table.waiting):
        return replace(table, waiting=tuple(player for player in table.waiting if player.id != user_id))
    seat = table.seated(user_id)
    if table.players[seat].unseen and table.players[seat].present:  # they may have looked at their cards
        table = with_player(table, seat, unseen=False)
    table = _unseat(table, seat, now) if table.stage == "lobby" else absence.withdraw(table, [seat], "resigned")
    return absence.go_on_without_absent(table, now)


def computer_player(number: int, level: Level) -> Player:
    return Player(-1 - number, COMPUTER_NAMES[number % len(COMPUTER_NAMES)], level)


def add_computer(table: Table, user_id: int, level: Level, now: float) -> Table:
    table.require_lobby_host(user_id)
    number = next(number for number in range(MAX_PLAYERS) if table.seat_of(-1 - number) is None)
    return _add(table, computer_player(number, level), now)


def remove_computer(table: Table, user_id: int, now: float) -> Table:
    table.require_lobby_host(user_id)
    seats = [seat for seat, player in enumerate(table.players) if player.level]
    return _unseat(table, seats[-1], now) if seats else table


def set_language(table: Table, user_id: int, language: Language, now: float) -> Table:
    table.seated(user_id)
    if table.stage != "lobby":
        raise Refused("already_started")
    return restart_clock(replace(table, language=language), now)


def stop(table: Table, user_id: int, now: float, *, moderator: bool) -> Table:
    """A player's vote, or the word of a moderator who has no part in the match. A host may close their lobby."""
    seat = table.seat_of(user_id)
    if table.fixture:
        raise Refused("tournament_table")
    if seat is None or (table.players[seat].resigned and not table.at_stake):
        if not moderator:
            raise Refused("cannot_stop")
    elif table.stage in RUNNING:
        return absence.vote(table, table.seated(user_id), now)
    elif table.stage == "lobby":
        table.require_lobby_host(user_id, moderator=moderator)
    return close(table, "stopped", now)


def may_remove(table: Public, by: int, *, moderator: bool) -> bool:
    return moderator or (table.stage == "lobby" and by == table.host)


def remove(table: Table, user_id: int, by: int, now: float, *, moderator: bool) -> Table:
    """In a running match that is a resignation, unless the moderator is a rival."""
    if table.fixture:
        raise Refused("tournament_table")
    if not may_remove(table, by, moderator=moderator):
        raise Refused("cannot_remove")
    if user_id == by or user_id not in table.people or table.stage == "result":
        raise Refused("remove_self" if user_id == by else "not_here")
    seat, own = table.seat_of(user_id), table.seat_of(by)
    table = _keep_out(table, user_id)
    if seat is not None and table.players[seat].resigned:
        return table
    if table.at_stake and seat is not None and own is not None:
        if not table.players[own].resigned:  # or else their loss stands
            if _may_be_losing(table, own):
                raise Refused("moderator_behind")
            table = with_player(table, own, unrated=True)
        table = with_player(table, seat, unrated=True)
    return leave(table, user_id, now)


def note_moderator(table: Table, user_id: int) -> Table:
    return with_players(table, lambda player: player.id == user_id, moderator=True)


def expel(table: Table, user_id: int, now: float, *, may_have_left: bool = False) -> Table:
    """Someone may no longer play here. That is a resignation, but not a rated one if a rival could have caused it.

    One who `may_have_left` the server to escape a loss still bears it, if they are behind those rivals.
    """
    seat = table.seat_of(user_id)
    rivals = table.seats(lambda player: player.moderator and player.id != user_id)
    table = _keep_out(table, user_id) if table.fixture else table
    if seat is None or not (table.at_stake and rivals):
        return leave(table, user_id, now)
    points = _points_so_far(table)
    if not (may_have_left and all(points[seat] < points[rival] for rival in rivals)):
        return leave(with_player(table, table.seated(user_id), unrated=True), user_id, now)
    table = leave(table, user_id, now)
    return replace(table, outcome=table.outcome and replace(table.outcome, played=False))


def erase(table: Table, user_id: int, now: float) -> Table:
    """The person leaves, and their id and name go with them."""
    table = replace(table, waiting=tuple(player for player in table.waiting if player.id != user_id))
    seat = table.seat_of(user_id)
    if seat is None:
        return table
    table = with_player(table, seat, id=nobody(seat), name="")
    table = replace(table, outcome=table.outcome and replace(table.outcome, players=participants(table)))
    return table if table.players[seat].resigned else leave(table, nobody(seat), now)


def _keep_out(table: Table, user_id: int) -> Table:
    return replace(table, removed=(*{*table.removed, mark(table.id, user_id)},))


def _points_so_far(table: Table) -> list[int]:
    assert table.deal
    unbanked = (0,) * len(table.players) if table.stage == "break" else table.deal.scores
    return list(map(sum, zip(table.banked, unbanked, strict=True)))


def _may_be_losing(table: Table, seat: int) -> bool:
    """On points, by forfeit, or in a race alone whose outcome only they know so far."""
    points = _points_so_far(table)
    best, player = max(points[other] for other in table.seats(lambda p: not p.resigned)), table.players[seat]
    return points[seat] < best or player.absent or missed_too_much(player) or seat in table.runs


def _add(table: Table, player: Player, now: float) -> Table:
    if sum(not other.resigned for other in table.players) + len(table.waiting) >= MAX_PLAYERS:
        raise Refused("table_full", n=MAX_PLAYERS)
    if table.stage == "lobby":
        return restart_clock(replace(table, players=(*table.players, player)), now)
    return replace(table, waiting=(*table.waiting, player))


def _unseat(table: Table, seat: int, now: float) -> Table:
    return restart_clock(replace(table, players=table.players[:seat] + table.players[seat + 1 :]), now)


def _rematch(table: Table, person: Player, now: float) -> Table:
    """A lobby for whoever asked, those who were waiting, and the computers.

    The others sit down themselves, so that nobody is entered in a rated match after putting the phone away.
    """
    others = [p for p in table.waiting if p.id != person.id] + [p for p in table.players if p.level]
    lobby = Table(
        id=table.id,
        venue=table.venue,
        host=person.id,
        language=table.language,
        options=table.options,
        players=(person, *(Player(p.id, p.name, p.level, moderator=p.moderator) for p in others[: MAX_PLAYERS - 1])),
        match=table.match,
        wait=table.wait,
        removed=table.removed,
    )
    return begin_wait(lobby, "lobby", now)

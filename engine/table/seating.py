"""Opening a table, and people and computers coming and going."""

from random import Random

from msgspec.structs import replace

from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import MAX_PLAYERS, Level
from engine.table import absence
from engine.table.clock import begin_wait, restart_clock
from engine.table.match import attend
from engine.table.outcome import close, participants
from engine.table.state import RUNNING, Player, Table, with_player

COMPUTER_NAMES = ("Iskra", "Žar", "Čađa", "Plamen", "Pepeo", "Cigla", "Ugalj", "Vatra", "Promaja", "Dim")


def open_table(venue: str, host: Player, language: Language, options: Options, now: float, rng: Random) -> Table:
    id_ = f"{rng.getrandbits(48):012x}"
    table = Table(id=id_, venue=venue, host=host.id, language=language, options=options, players=(host,))
    return restart_clock(table, now)


def join(table: Table, person: Player, now: float) -> Table:
    """Take a seat, take one's own seat back, or wait for the next match. After a result it is a rematch."""
    if table.stage == "result":
        return _rematch(table, person, now)
    seat = table.seat_of(person.id)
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
    if seat is None or table.rated:
        seat = table.seated(user_id)
    return attend(table, seat) if table.stage in RUNNING else table


def leave(table: Table, user_id: int, now: float) -> Table:
    """In a running rated match, this is resigning."""
    if any(player.id == user_id for player in table.waiting):
        return replace(table, waiting=tuple(player for player in table.waiting if player.id != user_id))
    seat = table.seated(user_id)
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
    """A player's vote, or the word of a moderator who has no part in the match. A lobby is its host's to close."""
    seat = table.seat_of(user_id)
    if seat is None or (table.players[seat].resigned and not table.at_stake):
        if not moderator:
            raise Refused("cannot_stop")
    elif table.stage in RUNNING:
        return absence.vote(table, table.seated(user_id), now)
    elif table.stage == "lobby":
        table.require_lobby_host(user_id)
    return close(table, "stopped", now)


def erase(table: Table, user_id: int, now: float) -> Table:
    """The person leaves, and their id and name go with them."""
    table = replace(table, waiting=tuple(player for player in table.waiting if player.id != user_id))
    seat = table.seat_of(user_id)
    if seat is None:
        return table
    nobody = -1 - MAX_PLAYERS - seat
    table = with_player(table, seat, id=nobody, name="")
    table = replace(table, outcome=table.outcome and replace(table.outcome, players=participants(table)))
    return table if table.players[seat].resigned else leave(table, nobody, now)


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
        players=(person, *(Player(p.id, p.name, p.level) for p in others[: MAX_PLAYERS - 1])),
        match=table.match,
        wait=table.wait,
    )
    return begin_wait(lobby, "lobby", now)

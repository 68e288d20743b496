"""Holds what was sent on the wire against the database, which is the truth."""

import re
import sqlite3
import zlib
from collections import Counter, defaultdict
from functools import lru_cache

import msgspec
import orjson

from engine import events
from engine.actions import Give, Grab, Remont, Swap
from engine.cards import in_order
from engine.record import Record, replay
from engine.table.state import Table
from tests.support.crowd.evidence import Evidence
from tests.support.crowd.own_time import runs_of, secrets_told
from tests.support.screens import pool_on, verbs, with_codes
from tests.support.wire import NOBODY, TOKEN_PREFIX
from tests.support.wire.message import PUBLIC, walk

_CARD = re.compile(r"(?<![A-Za-z0-9])(?:10|[2-9AJQK])[SHDC](?![A-Za-z0-9])")
_TABLE_ID = re.compile(r'"custom_id":"[a-z]+:(.{12})')
_DEAL = re.compile(r"(?:deal (?=\d+ of)|:pool:\d+\.)(\d+)")


@lru_cache(maxsize=64)  # Every request of one move is held against the same state.
def _table_in(snapshot):
    return msgspec.json.decode(snapshot, type=Table)


def cards_in(text):
    return set(_CARD.findall(with_codes(text)))


def known_cards(table, seat):
    """Worked out from the deal itself, without the views that are under test."""
    deal = table.deal
    if deal is None:
        return set()
    size = deal.seats * 4
    known = set(deal.deck[size : size + 4])
    if table.stage == "race" or deal.phase == "over" or seat in runs_of(table):
        known.update(deal.pool)
    if seat is not None:
        known.update(deal.deck[seat * 4 : seat * 4 + 4])
    reserve = list(deal.deck[size + 4 :])
    for event in deal.events:
        match event:
            case events.Swapped(_, give, _):
                known.add(give)
            case events.Renewed(_, buried, drawn):
                known.update(drawn)
                reserve = reserve[2:] + list(buried)
            case events.Declared(who, cards):
                known.update(cards, reserve[:4] if who == seat else ())
                del reserve[:4]
            case events.Grabbed(_, cards):
                known.update(cards)
            case events.Received(who, _, got) if who == seat:
                known.add(got)
    return known


class Audit:
    def __init__(self, wire, path):
        self.wire, self.path = wire, path
        self.scanned = 0  # requests that held a card
        self.leaks = []
        self._parties = {}  # by their table's id, or else by that of their channel and of each one's DM
        self.cardless = set()  # ids of channels where nothing public may hold a card
        self._states = {}  # by party, then by deal number: the last that was seen
        self._revealed = defaultdict(set)  # by (party, deal number): who has had the pool face up, as a seat or PUBLIC
        self._told = Counter()  # pings with the result of a race alone, by (channel id, deal number, user id)
        self._given_twins = set()  # people to whom a private follow-up went although Discord said it had failed
        self._db = None
        self._evidence = Evidence(path)
        wire.on_request += [self.scan, self._note_twin]
        wire.on_message.append(self._count_pings)

    def watch(self, party):
        channels = party.channel, *(person.dm for person in party.people)
        for key in [party.table_id] if party.table_id else [channel.id for channel in channels]:
            self._parties[key] = party

    def query(self, sql, *parameters):
        self._db = self._db or sqlite3.connect(self.path, isolation_level=None)
        return self._db.execute(sql, parameters).fetchall()

    def close(self):
        if self._db:
            self._db.close()
        self._db = None

    def table(self, party):
        """Its last stored state. A table that has closed is no longer stored, so that one is remembered."""
        states = self._states.setdefault(party, {})
        where, key = "channel_id = ?", party.channel.id
        if party.is_private:  # its key is drawn by lot
            where, key = "channel_id < 0 AND instr(snapshot, ?)", f'"{party.people[0].name}"'.encode()
        for (snapshot,) in self.query(f"SELECT snapshot FROM live_tables WHERE {where}", key):
            table = _table_in(snapshot)
            if party.table_id in (None, table.id):
                number = table.match.deal_number if table.match else 0
                states[number] = table
                self._revealed[party, number].update([PUBLIC] if table.stage == "race" else runs_of(table))
        return states[max(states)] if states else None

    def alarm(self, name, finding, party=None, request=None):
        """Save what stands behind a fault: with a party, its table and its messages too."""
        if not self._evidence.is_wanted(name, finding):
            return
        tables, messages = {}, []
        if party:
            self.table(party)  # which brings its states up to date
            tables = self._states[party]
            channels = dict.fromkeys([party.channel, *(person.dm for person in party.people)])
            messages = [message for channel in channels for message in channel.by_id.values()]
        self._evidence.save(name, finding, request, tables, messages)

    def alarms(self, faults, party=None):
        """Raise one for each finding in `faults`, which lists them by name. Returns the lists that are not empty."""
        for name, findings in faults.items():
            for finding in findings:
                self.alarm(name, finding, party)
        return {name: findings for name, findings in faults.items() if findings}

    def check(self, parties, faults_of):
        """Likewise for what `faults_of` finds at each party's table."""
        faults = defaultdict(list)
        for party in parties:
            for name, findings in self.alarms(faults_of(party), party).items():
                faults[name] += findings
        return faults

    def _note_leak(self, request, secrets, text, party):
        self.leaks.append((request.route, request.audience, sorted(secrets), text))
        self.alarm("leaks", self.leaks[-1], party, request)

    def scan(self, request):
        text = orjson.dumps(request.body).decode()
        named = _TABLE_ID.search(text)
        party = self._parties.get(request.channel_id) or (named and self._parties.get(named[1]))
        files = "".join(content.decode() for name, content in request.files.items() if name.endswith(".json"))
        coded = with_codes(text)
        cards = cards_in(coded + files)
        if cards and request.channel_id in self.cardless and request.audience == PUBLIC:
            self._note_leak(request, cards, text, party)
        if party is None or request.audience == NOBODY or not (cards or "Grabac" in text):
            return
        if not (table := self.table(party)) or not table.deal:
            return
        self.scanned += bool(cards)
        if files or ("custom_id" in text and '"custom_id":"t:' not in text):
            # A review opens every card, so it must be of a deal that is over.
            finished = [set(record.deck) for record in self.records(party)]
            secret = table.deal.phase != "over" and orjson.dumps(table.deal.deck).decode() in re.sub(r"\s", "", files)
            unknown = cards if secret or not finished else set()
        else:
            number = int(found[1]) if (found := _DEAL.search(text)) else table.match.deal_number
            about = self._states[party].get(number, table)
            unknown = cards - known_cards(about, about.seat_of(request.audience))
            # The match may have ended or paused in the middle of its race.
            if self._revealed[party, about.match.deal_number] & {PUBLIC, about.seat_of(request.audience)}:
                unknown -= set(about.deal.pool)
            parts = list(walk((request.body.get("data") or request.body).get("components") or ()))
            unknown.update(secrets_told(about, about.seat_of(request.audience), coded, parts))
            if '"custom_id"' not in text or request.body.get("type") == 8:
                # A refusal or a suggestion does not say which deal it is about, and may be slow to arrive.
                for state in self._states[party].values():
                    unknown -= known_cards(state, state.seat_of(request.audience))
        if unknown:
            self._note_leak(request, unknown, text, party)

    def records(self, party):
        rows = self.query(
            "SELECT record FROM deals WHERE channel_id = ? AND match_id LIKE ? ORDER BY id",
            party.channel.id,
            f"{party.table_id or ''}%",
        )
        return [msgspec.json.decode(zlib.decompress(record), type=Record) for (record,) in rows]

    def stored_moves(self, party):
        table = self.table(party)
        deals = {record.deck: record.actions for record in self.records(party)}
        deals.update({table.deal.deck: table.deal.actions} if table.deal.deck not in deals else {})
        return Counter(
            (table.seats[action.seat].name, type(action).__name__.lower(), _cards_of(action))
            for actions in deals.values()
            for action in actions
            if hasattr(action, "seat")
        )

    def lost_moves(self, party):
        """Moves that a player saw accepted, and that no stored record holds."""
        # A grab made alone may lose its cards to a rival, but then they are not all left in the pool.
        left = [set(list(replay(record))[-1].pool) for record in self.records(party)] if party.grabbed_alone else []
        unplayed = [
            (name, cards) for n, name, cards in party.grabbed_alone if left[n - 1 :] and left[n - 1] >= {*cards}
        ]
        return list((party.accepted - self.stored_moves(party)).elements()) + unplayed

    def result_pings(self, party):
        """How often each person who is owed it was pinged with the result of a race alone, by (deal number, name)."""
        table = self.table(party)
        matches = [state.match for state in self._states[party].values() if state.match]
        numbers = {match.raced_alone.deal_number for match in matches if match.raced_alone}
        return {
            (number, seat.name): self._told[party.channel.id, number, seat.user_id]
            for number in numbers
            for seat in table.seats
            if seat.user_id and seat.is_playing
        }

    def _note_twin(self, request):
        """Nothing tells the bot of such a message, so it cannot be kept up to date."""
        if request.method == "POST" and "webhooks" in request.route and request.took_effect and request.status >= 500:
            self._given_twins.add(request.audience)

    def _count_pings(self, change, message):
        if change == "create" and (number := _notice_of(message)):
            self._told.update((message.channel.id, number, user_id) for user_id in message.pings)

    def miscounted(self):
        """Players whose running totals are not those of their stored results, and results stored twice."""
        return self.query(
            "SELECT player FROM careers c WHERE (deals, points, matches) != ("
            " (SELECT count(*) FROM deal_seats WHERE player = c.player),"
            " (SELECT total(points) FROM deal_seats WHERE player = c.player),"
            " (SELECT count(*) FROM match_seats JOIN matches m ON m.id = match"
            "  WHERE player = c.player AND (played OR forfeited)))"
            " OR matches > 1 + (player IN (SELECT player FROM tournament_places))"  # a round and the final
            " UNION ALL SELECT min(id) FROM deals GROUP BY record HAVING count(*) > 1"
        )

    def stale_screens(self, party):
        """Of a table that is over: each message that does not show how it ended."""
        table, board = self.table(party), party.board()
        stale = [m for m in party.channel.messages if m.author is self.wire.bot and m is not board]
        # A notice stays on purpose. Discord writes the line about a thread, which a repeated `/dimnjak new` opens.
        stale = [m for m in stale if not _notice_of(m) and not m.started_thread]
        ending = board.text.partition("\n")[0].lstrip("# ")
        if "rematch" in verbs(board):
            scores = [f"{p.name}** · {points} point" for p, points in zip(table.seats, table.match.points, strict=True)]
            if table.stage != "result" or not all(score in board.text for score in scores):
                stale.append(board)
        elif self.query("SELECT 1 FROM live_tables WHERE channel_id = ?", party.channel.id):
            stale.append(board)
        for person in party.people:
            panels = [m for m in person.dm.messages + person.ephemerals(party.channel) if "refresh" in verbs(m)]
            stale += panels + [m for m in person.dm.messages if ending not in m.text and m not in panels]
            stale += [m for m in party.own_sheets(person) if pool_on([m]) and person.id not in self._given_twins]
        return stale

    def log_faults(self, output):
        """Lines that tell of an unhandled error, or hold a token or a card."""
        secrets = (self.wire.token, TOKEN_PREFIX, "Traceback", " ERROR ")
        return [line for line in output.splitlines() if any(s in line for s in secrets) or cards_in(line)]


def _notice_of(message):
    """The number of the deal, if this tells everyone how its race alone went."""
    is_notice = "Grabac is over" in message.content and not message.ephemeral
    return int(message.buttons[0]["custom_id"].rpartition(":")[2]) if is_notice else None


def _cards_of(action):
    match action:
        case Swap(_, give, take):
            return give, take
        case Give(_, card):
            return (card,)
        case Grab(_, cards):
            return in_order(cards)
        case Remont(_, cards):
            return cards
    return ()

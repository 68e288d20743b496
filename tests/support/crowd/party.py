"""Friends who play one match on the wire, going by nothing but their screens."""

import asyncio
import re
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress
from itertools import count

from cogs.host.entrance import FLOOD_LIMIT, FLOOD_SECONDS
from engine.cards import SYMBOLS, label
from tests.support import strategy
from tests.support.wire import NotOffered
from tests.support.wire.message import once_a_version

_numbers = count(1)
_SUIT_OF = {symbol: suit for suit, symbol in SYMBOLS.items()}
_DRAWN = re.compile(r"<:card_(\w+):\d+>|(10|[2-9AJQK])([♠♥♦♣])\ufe0e?")
_VERB = re.compile(rb'"custom_id":"[^:"]*:[^:"]*:([^:"]*)')
RETRY_SECONDS = 20, 60  # after the bot has said that it is busy
OPTION_NAMES = {"swap": ("give", "take"), "give": ("card",), "remont": ("first", "second")}


def with_codes(text):
    """The text with each card, emoji or not, as its code."""
    return _DRAWN.sub(lambda card: card[1] or card[2] + _SUIT_OF[card[3]], text)


@once_a_version
def verbs(message):
    return frozenset(map(bytes.decode, _VERB.findall(message.components_json)))


@once_a_version
def _is_board(message):
    """Or else it is a further sheet of Grabac, or a sheet's last word."""
    buttons = message.buttons if "pool" in verbs(message) else ()
    sheets = {fields[2] for fields in map(strategy.fields, buttons) if fields[:1] == ["pool"]}
    return sheets <= {"0"} and not message.text.startswith("-#")


def asks_for_move(panel):
    return ":dalje:" in panel.enabled_ids or ":card:" in panel.enabled_ids


def says_busy(answer):
    return bool(answer.message) and answer.message.ephemeral and "busy" in answer.message.text.lower()


def offers(message, verb):
    return verb in verbs(message) and bool(strategy.enabled(message.buttons, verb))


def pool_on(messages):
    return {
        strategy.card_of(button): (message, button)
        for message in messages
        if "pool" in verbs(message)
        for button in strategy.enabled(message.buttons, "pool")
        if len(strategy.fields(button)) == 4
    }


class Party:
    """`pace` is the seconds from one action of the game record to the next."""

    table_id = None  # where one channel has several tables in turn
    is_private = False

    def __init__(self, wire, rng, size=4, *, by="buttons", pace=0.0, computers=(), guild=None, channel=None, **options):
        self.wire, self.rng, self.by, self.pace, self.options = wire, rng, by, pace, options
        self.computers = computers
        self.channel = channel or wire.add_channel(guild)
        self._earlier = set(self.channel.by_id)  # other parties' messages
        self.people = [wire.add_user(f"P{next(_numbers)}x") for _ in range(size)]
        self.active = list(self.people)
        self.accepted = Counter()  # (name, verb, cards) of each move that its player saw accepted
        self.grabbed_alone = set()  # (deal number, name, cards), likewise, which a faster rival may yet take
        self.typed = set()  # cards, which a refusal may repeat
        self.on_interaction = []  # each is called with the party, an interaction as it is made, and its role
        self.odzacar_share = 0.0
        self.autocompletes = False  # once for each option of a move's command
        self.races_alone = True  # where the table offers it; otherwise they press Ready
        self.on_panels = []  # those who press Ready and race on their panel
        self.grabs_on = defaultdict(Counter)  # by race, the grabs on the "board" and on a "panel"
        self.glance_every = 0.05 + pace / 25
        self._next_action = 0.0
        self._pressed = defaultdict(lambda: deque(maxlen=FLOOD_LIMIT - 6))

    def board(self):
        """The newest message that is no ping or notice, further sheet of Grabac, or sheet's last word."""
        for message in reversed(self.channel.messages):
            if message.id in self._earlier:
                break
            if not message.content and _is_board(message):
                return message
        return None

    def panel(self, person):
        """Their newest: the private one in the channel, or else their DM."""
        if self.by == "commands" or person.dms_closed:
            for message in reversed(self.channel.by_id.values()):
                if message.audience == person.id and "refresh" in verbs(message):
                    if person.dms_closed or message.age < self.wire.token_lifetime:
                        return message
                    break
        for message in reversed(person.dm.by_id.values()):
            if not message.ephemeral:
                return message
        return None

    @property
    def over(self):
        board = self.board()
        return bool(board and ("rematch" in verbs(board) or "opens another" in board.text))

    async def play(self):
        while not self.over:
            with suppress(NotOffered):  # the screen changed under a finger
                if await self.step():
                    continue
            await asyncio.sleep(self.glance_every)

    async def resume(self, person):
        """Come back to a match in play, and ask for this person's panel."""
        if self.by == "commands":
            await self.send(person.command(self.channel, "dimnjak hand"))
        elif "refresh" in verbs(self.panel(person)):  # one that shows a race has none, and needs none
            await self.send(person.click(self.panel(person), "Refresh"))
        self._next_action = time.monotonic() + self.pace * self.rng.random()

    async def step(self):
        """Whether there was something to do."""
        board = self.board()
        if board is None:
            await self.send(self.people[0].command(self.channel, "dimnjak new", **self.options), "setup")
            return self.board() is not None
        if b'"options":' in board.components_json:
            return await self._fill_lobby(board)
        if self.active and offers(board, "claim"):
            await self._use(self.active[0], board, "Claim the win", "dimnjak claim", "claim")
            return False
        if "alone" in verbs(board) and (self.races_alone or not offers(board, "ready")):
            awaited = [person for person in self.active if f"⏳ {person.name}" in board.text]
            await self._wait_for_pace()
            return any(await asyncio.gather(*map(self.race_alone, awaited[:3])))
        if offers(board, "ready"):
            late = [person for person in self.active if f"⏳ {person.name}" in board.text]
            for person in late:
                panel = person in self.on_panels and self.panel(person)
                await self._use(
                    person, panel if panel and offers(panel, "ready") else board, "Ready", "grabac", "ready"
                )
                await asyncio.sleep(self.pace / 20)
            return bool(late) and not self.pace
        if self.pool():
            await self._wait_for_pace()
            return await self.race()
        for person in self.rng.sample(self.active, len(self.active)):
            if await self._take_turn(person, board):
                return True
        return False

    def pool(self):
        """Each card that can be grabbed, with its message and button."""
        return pool_on(self.channel.messages)

    async def race(self):
        pool, board = self.pool(), self.board()
        racers = [person for person in self.active if "❌" not in line_of(person, board.text)]
        if not racers:
            return False
        person, place = self.rng.choice(racers), "board"
        if own := self.pool_on_panel(person):
            pool, board, place = own, self.panel(person), "panel"
        if not (cards := strategy.next_grab(pool)):
            return False
        if self.by == "commands":
            typed = " ".join(map(label, cards))
            self.typed.update(cards)
            answer = await self.send(person.command(self.channel, "grabac", cards=typed), "action")
        else:
            if "✋" in line_of(person, board.text) and (await self.send(person.click(board, "Clear"))).missed:
                return False
            for card in cards:
                answer = await self.send(person.click(*pool[card]), "action" if card == cards[-1] else "tap")
                if answer.missed:
                    return False
        before = self.accepted.total()
        self.note(answer, "grab", cards)
        if self.by == "buttons":
            self.grabs_on[strategy.fields(pool[cards[0]][1])[1]][place] += self.accepted.total() - before
        return True

    def pool_on_panel(self, person):
        panel = person in self.on_panels and self.panel(person)
        return pool_on([panel]) if panel else {}

    def own_sheets(self, person):
        """The newest of each private sheet of a race alone, wherever it was opened."""
        private = sorted(person.ephemerals(self.channel) + person.ephemerals(person.dm), key=lambda m: m.id)
        # A panel in a live race has the pool too, and a link to its table.
        sheets = [m for m in private if "pool" in verbs(m) and not any("url" in button for button in m.buttons)]
        newest = {strategy.fields(m.buttons[0])[2]: m for m in sheets}
        return [newest[number] for number in sorted(newest)]

    def ways_to_race(self, person):
        """The messages that offer Race alone, by name."""
        ping = next((m for m in reversed(self.channel.messages) if m.content and "alone" in verbs(m)), None)
        ways = {"board": self.board(), "ping": ping, "panel": self.panel(person)}
        return {name: message for name, message in ways.items() if message and "alone" in verbs(message)}

    async def race_alone(self, person):
        """One grab in this person's own pool, or else the press that opens it. Whether there was a grab."""
        sheets = self.own_sheets(person)
        pool = pool_on(sheets)
        if not (cards := strategy.next_grab(pool)):
            if ways := list(self.ways_to_race(person).values()):
                await self.send(person.click(self.rng.choice(ways), "Race alone"), "alone")
            return False
        clear = [(sheets[0], "Clear")] if any("✋" in sheet.text for sheet in sheets) else []
        for place in clear + [pool[card] for card in cards]:
            try:
                answer = await self.send(person.click(*place))
            except NotOffered:  # the race has ended, which must not cut short the others' fours
                return False
            if not answer.message or "pool" not in verbs(answer.message):
                await asyncio.sleep(0.5)  # as a refusal asks
                return False
        if f"✅ {' '.join(cards)}" in with_codes(answer.message.text):
            number = int(strategy.fields(pool[cards[0]][1])[1].partition(".")[2])
            self.grabbed_alone.add((number, person.name, cards))
        return True

    async def resign(self, person):
        while not self.over and not await self._resigned(person):
            await asyncio.sleep(self.glance_every)

    async def _resigned(self, person):
        asked = (await person.command(self.channel, "dimnjak leave")).message
        if asked and "resign" in verbs(asked):
            asked = (await person.click(asked, "Resign")).message
        return asked and "You have resigned" in asked.text

    async def send(self, interaction, role="tap"):
        for observer in self.on_interaction:
            observer(self, interaction, role)
        await interaction
        if self.pace < 1:
            await self._keep_under_flood_limit(interaction.user)
        if role == "setup" and says_busy(interaction):
            await asyncio.sleep(self.rng.uniform(*RETRY_SECONDS))
        return interaction

    async def _keep_under_flood_limit(self, person):
        """With room to spare for what a test does next."""
        now, pressed = self.wire.clock.now, self._pressed[person]
        pressed.append(now())
        while len(pressed) == pressed.maxlen and now() < pressed[0] + FLOOD_SECONDS:
            await asyncio.sleep(0.02)

    def note(self, answer, verb, cards):
        """Count the move if its answer shows it accepted."""
        if answer.message is None:
            return
        name, text, listed = answer.user.name, with_codes(answer.message.text), " ".join(cards)
        if verb == "grab":
            accepted = f"{name} grabs {listed} " in text or f"✅ {listed}" in line_of(answer.user, text)
        elif verb == "swap":
            accepted = f"{name} takes {cards[1]} and leaves {cards[0]}" in text
        elif verb == "remont":
            accepted = f"{name} replaces {listed}" in text
        else:
            accepted = "refresh" in verbs(answer.message)
        if accepted and "⚠️" not in text:
            key = name, verb, tuple(cards)
            # A swap or a grab is told by a line that stays on screen, so a repeat of it proves nothing new.
            self.accepted[key] = 1 if verb in ("swap", "remont", "grab") else self.accepted[key] + 1

    async def _fill_lobby(self, board):
        host = self.people[0]
        if missing := [person for person in self.people if person.name not in board.text]:
            await self._use(missing[0], board, "Join", "dimnjak join", "setup")
        elif (seated := board.text.count("🤖")) < len(self.computers):
            await self.send(host.select(board, "Add computer", self.computers[seated]), "setup")
        else:
            await self._use(host, board, "Start", "dimnjak start", "setup")
            self._next_action = time.monotonic() + self.pace * self.rng.random()
        return False

    async def _use(self, person, board, button, command, role):
        by_command = self.by == "commands"
        await self.send(person.command(self.channel, command) if by_command else person.click(board, button), role)

    async def _take_turn(self, person, board):
        panel = self.panel(person)
        if panel and asks_for_move(panel):
            await self._wait_for_pace()
            panel = self.panel(person)
        elif f"👉 **{person.name}" in board.text and self._may_have_lost_panel(person):
            await self._use(person, board, "My cards", "dimnjak hand", "tap")
            self._next_action = time.monotonic()
            panel = self.panel(person)
        if not panel or not (move := asks_for_move(panel) and strategy.next_move(panel.buttons)):
            return False
        if ":odzacar:" in panel.enabled_ids and self.rng.random() < self.odzacar_share:
            move = "odzacar", ()
        self.note(await self._move(person, panel, *move), *move)
        return True

    def _may_have_lost_panel(self, person):
        """A private panel dies with its token, and then its owner opens another."""
        return (person.dms_closed or self.by == "commands") and time.monotonic() > self._next_action + 2

    async def _move(self, person, panel, verb, cards):
        if self.by == "commands":
            self.typed.update(cards)
            options = dict(zip(OPTION_NAMES.get(verb, ()), map(label, cards), strict=True))
            name = verb.replace("give", "odzacar")
            for option in options if self.autocompletes else ():
                await self.send(person.autocomplete(self.channel, name, option), "autocomplete")
            return await self.send(person.command(self.channel, name, **options), "action")
        by_card = {strategy.card_of(button): button for button in strategy.enabled(panel.buttons, "card")}
        for card in strategy.unpicked(panel.buttons, cards):
            last = verb != "give" and card == strategy.unpicked(panel.buttons, cards)[-1]
            answer = await self.send(person.click(panel, by_card[card]), "action" if last else "tap")
            if last or not answer.message:
                return answer
        if verb == "give":
            panel = self.panel(person) or panel
        offered = [b for b in strategy.enabled(panel.buttons, verb) if strategy.fields(b)[2:] == list(cards)]
        if not offered:
            raise NotOffered(verb)
        return await self.send(person.click(panel, offered[0]), "action")

    async def _wait_for_pace(self):
        now = time.monotonic()
        due = max(now, self._next_action)
        self._next_action = due + self.pace
        await asyncio.sleep(due - now)


def line_of(person, text):
    return next((line for line in text.splitlines() if line.startswith(f"**{person.name}")), "")

"""The simulated player on the wire: a party of friends who open a table, play one match, and note what they saw."""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

from tests.support import strategy
from tests.support.crowd.passing_time import FloodLimit
from tests.support.player import Player
from tests.support.screens import asks_for_move, is_board, is_paused, line_of, verbs, with_codes
from tests.support.wire import NotOffered, happens

_numbers = count(1)
RETRY_SECONDS = 20, 60  # after the bot has said that it is busy
RACING_ALONE_AT_ONCE = 3
LOOK_AGAIN_SECONDS = 0.5  # even if no screen has changed, since a press may have been lost


def says_busy(answer):
    return bool(answer.message) and answer.message.ephemeral and "busy" in answer.message.text.lower()


class Party(Player):
    """With a `pace`, which is for benchmarks, so many seconds pass from one action of the game record to the next."""

    table_id = None  # where one channel has several tables in turn
    is_private = False
    races_alone = True
    skips_waits = True  # in `play`, on a wire whose time can be moved

    def __init__(self, wire, rng, size=4, *, by="buttons", pace=0.0, computers=(), guild=None, channel=None, **options):
        self.wire, self.rng, self.pace, self.options = wire, rng, pace, options
        self.computers = computers
        self.channel = channel or wire.add_channel(guild)
        self._earlier = set(self.channel.by_id)  # other parties' messages
        self.people = [wire.add_user(f"P{next(_numbers)}x") for _ in range(size)]
        super().__init__(self.people, by)
        self.accepted = Counter()  # (name, verb, cards) of each move that its player saw accepted
        self.grabbed_alone = set()  # (deal number, name, cards), likewise, which a faster rival may yet take
        self.typed = set()  # cards, which a refusal may repeat
        self.on_interaction = []  # each is called with the party, an interaction as it is made, and its role
        self.odzacar_share = 0.0
        self.autocompletes = False  # once for each option of a move's command
        self.grabs_on = defaultdict(Counter)  # by race, the grabs on the "board" and on a "panel"
        self.glance_every = 0.05 + pace / 25
        self._next_action = 0.0
        self._flood_limits = defaultdict(lambda: FloodLimit(wire))  # by person

    def board(self):
        """The newest message that is no ping or notice, further sheet of Grabac, or sheet's last word."""
        for message in reversed(self.channel.messages):
            if message.id in self._earlier:
                break
            if not message.content and is_board(message):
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

    def public(self):
        return self.channel.messages

    def private(self, person):
        return sorted(person.ephemerals(self.channel) + person.ephemerals(person.dm), key=lambda message: message.id)

    async def press(self, person, message, button, role):
        return await self.send(person.click(message, button), role)

    async def command(self, person, name, role, /, **options):
        for option in options if self.autocompletes and name != "grabac" else ():
            await self.send(person.autocomplete(self.channel, name, option), "autocomplete")
        return await self.send(person.command(self.channel, name, **options), role)

    async def toggle_reaction(self, person, message, letter):
        board = self.board()
        (person.unreact if person.id in message.reactions.get(letter, ()) else person.react)(message, letter)
        await happens(lambda: self.board() is not board, self.wire.answer_deadline)  # unless the tap is lost

    async def think(self):
        if self.pace:
            now = self.wire.clock.monotonic()
            due = max(now, self._next_action)
            self._next_action = due + self.pace
            await asyncio.sleep(due - now)

    def in_looking_order(self):
        return self.rng.sample(self.active, len(self.active))

    def choose_racer(self, racers, pool):
        return self.rng.choice(racers)

    def choose_move(self, panel):
        move = super().choose_move(panel)
        if move and ":odzacar:" in panel.enabled_ids and self.rng.random() < self.odzacar_share:
            return "odzacar", ()
        return move

    @property
    def over(self):
        board = self.board()
        return bool(board and ("rematch" in verbs(board) or "opens another" in board.text))

    async def play(self):
        while not self.over:
            if self.skips_waits and self.wire.movable_time:
                await self._step_or_skip()
            else:
                await self.step_or_wait()

    async def step_or_wait(self):
        """Do the next thing, or else wait for a screen to change."""
        seen = self._changes()
        if not await self._try_step():
            await self._look_again(seen)

    async def _step_or_skip(self):
        seen = self._changes()
        if not await self._try_step():
            await self.wire.settle(0.02)
            if self._changes() == seen:
                await self.wire.pass_time(1, quiet=0.02)

    async def _try_step(self):
        with suppress(NotOffered):  # the screen changed under a finger
            return await self.step()
        return False

    def _changes(self):
        return self.channel.changes + sum(person.dm.changes for person in self.people)

    async def _look_again(self, seen):
        if self.pace:
            await asyncio.sleep(self.glance_every)
        else:
            await happens(lambda: self._changes() != seen, LOOK_AGAIN_SECONDS)

    async def resume(self, person):
        """Come back to a match in play, and ask for this person's panel."""
        if self.by == "commands":
            await self.send(person.command(self.channel, "dimnjak hand"))
        elif "refresh" in verbs(self.panel(person)):  # one that shows a race has none, and needs none
            await self.send(person.click(self.panel(person), "Refresh"))
        self._next_action = self.wire.clock.monotonic() + self.pace * self.rng.random()

    async def step(self):
        """Whether there was something to do."""
        board = self.board()
        if board is None:
            await self.send(self.people[0].command(self.channel, "dimnjak new", **self.options), "setup")
            return self.board() is not None
        if b'"options":' in board.components_json:
            return await self._fill_lobby(board)
        if away := [person for person in self.active if _shows_away(person, board)]:
            await self.press(away[0], board, "I'm back" if is_paused(board) else "My cards", "tap")
            return False
        return await super().step()

    async def take_turn(self, person, board):
        if f"👉 **{person.name}" in board.text and self._may_have_lost_panel(person):
            panel = self.panel(person)
            if not panel or not asks_for_move(panel):
                await self.use(person, board, "hand", "dimnjak hand", "tap")
                self._next_action = self.wire.clock.monotonic()
        return await super().take_turn(person, board)

    async def get_ready(self, people, board):
        for person in people:
            await super().get_ready([person], board)
            if self.pace:
                await asyncio.sleep(self.pace / 20)
        return bool(people) and not self.pace

    async def move(self, person, panel, verb, cards):
        if self.by == "commands":
            self.typed.update(cards)
        return await super().move(person, panel, verb, cards)

    async def type_grab(self, person, cards):
        self.typed.update(cards)
        return await super().type_grab(person, cards)

    async def grab(self, person, cards, pool, role="action"):
        answer = await super().grab(person, cards, pool, role)
        if answer and answer.message and _shows_accepted(answer, "grab", cards):
            sheet, button = pool[cards[0]]
            _, race, place, _ = strategy.fields(button)
            if place == "panel":
                self.grabs_on[race]["panel"] += 1
            elif sheet.ephemeral:
                self.grabbed_alone.add((int(race.partition(".")[2]), person.name, cards))
            else:
                self.grabs_on[race]["board"] += 1
        return answer

    def ways_to_race(self, person):
        """The messages that offer Race alone, by name."""
        ping = next((m for m in reversed(self.channel.messages) if m.content and "alone" in verbs(m)), None)
        ways = {"board": self.board(), "ping": ping, "panel": self.panel(person)}
        return {name: message for name, message in ways.items() if message and "alone" in verbs(message)}

    async def open_own_pool(self, person):
        if ways := list(self.ways_to_race(person).values()):
            await self.press(person, self.rng.choice(ways), "Race alone", "alone")

    async def race_alone_for(self, people):
        await self.think()
        return any(await asyncio.gather(*map(self.race_alone, people[:RACING_ALONE_AT_ONCE])))

    async def race_alone(self, person):
        try:
            return await super().race_alone(person)
        except NotOffered:  # the race has ended, which must not cut short the others' fours
            return False

    async def resign(self, person):
        while not self.over and not await self._resigned(person):
            await self._look_again(self._changes())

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
            await self._flood_limits[interaction.user].keep_under()
        if self.pace and role == "setup" and says_busy(interaction):
            await asyncio.sleep(self.rng.uniform(*RETRY_SECONDS))
        return interaction

    def note(self, person, answer, verb, cards):
        """Count the move if its answer shows it accepted."""
        if verb != "grab alone" and answer.message and _shows_accepted(answer, verb, cards):
            key = person.name, verb, tuple(cards)
            # A swap or a grab is told by a line that stays on screen, so a repeat of it proves nothing new.
            self.accepted[key] = 1 if verb in ("swap", "remont", "grab") else self.accepted[key] + 1

    async def _fill_lobby(self, board):
        host = self.people[0]
        if missing := [person for person in self.people if person.name not in board.text]:
            await self.use(missing[0], board, "join", "dimnjak join", "setup")
        elif (seated := board.text.count("🤖")) < len(self.computers):
            await self.send(host.select(board, "Add computer", self.computers[seated]), "setup")
        else:
            await self.use(host, board, "start", "dimnjak start", "setup")
            self._next_action = self.wire.clock.monotonic() + self.pace * self.rng.random()
        return False

    def _may_have_lost_panel(self, person):
        """A private panel dies with its token, and then its owner opens another."""
        return (person.dms_closed or self.by == "commands") and self.wire.clock.monotonic() > self._next_action + 2


def _shows_away(person, board):
    """A paused board names those whom it waits for, and any other marks them on their line."""
    if is_paused(board):
        return person.name in board.text.partition("Waiting for")[2]
    if b"away" not in board.components_json:
        return False
    return any(line.startswith(person.name) and line.endswith("· away") for line in board.text.splitlines())


def _shows_accepted(answer, verb, cards):
    name, text, listed = answer.user.name, with_codes(answer.message.text), " ".join(cards)
    if "⚠️" in text:
        return False
    if verb == "grab":
        own_line = text if "**Found: " in text else line_of(answer.user, text)  # a race alone has no other
        return f"{name} grabs {listed} " in text or f"✅ {listed}" in own_line
    if verb == "swap":
        return f"{name} takes {cards[1]} and leaves {cards[0]}" in text
    if verb == "remont":
        return f"{name} replaces {listed}" in text
    return "refresh" in verbs(answer.message)

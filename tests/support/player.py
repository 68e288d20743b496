"""The simulated player, who plays for a table's people and goes by nothing but their screens.

`strategy` chooses its moves. `club.ClubPlayer` and `crowd.party.Party` adapt it to the two Discords.
"""

from abc import ABC, abstractmethod

from engine.cards import label
from tests.support import strategy
from tests.support.screens import (
    asks_for_move,
    button_under_pool,
    is_called,
    legend_on,
    line_of,
    offers,
    pool_on,
    verbs,
)
from tests.support.wire import NotOffered

OPTION_NAMES = {"swap": ("give", "take"), "give": ("card",), "remont": ("first", "second")}


class Player(ABC):
    """`active` are the people whom it plays for, and `by` is "buttons" or "commands".

    An adapter's `press` and `command` return an answer, which has `missed`, and a `message` that may be None.
    Their `role` tells a benchmark what the interaction is for, where "action" completes a move or a grab.
    """

    races_alone = False  # where the table offers it beside Ready
    on_panels = ()  # the people who press Ready and race on their panel

    def __init__(self, active, by):
        self.active, self.by = list(active), by

    # What an adapter provides.

    @abstractmethod
    def board(self):
        """The table's own message."""

    @abstractmethod
    def panel(self, person):
        """This person's newest hand panel, or None."""

    @abstractmethod
    def public(self):
        """The messages that everyone in the table's channel sees, oldest first."""

    @abstractmethod
    def private(self, person):
        """The ephemeral messages that this person sees, oldest first."""

    @abstractmethod
    async def press(self, person, message, button, role): ...

    @abstractmethod
    async def command(self, person, name, role, /, **options): ...

    @abstractmethod
    async def toggle_reaction(self, person, message, letter): ...

    @abstractmethod
    async def think(self):
        """Take a person's time before a move or a grab."""

    @abstractmethod
    def choose_racer(self, racers, pool): ...

    @abstractmethod
    def note(self, person, answer, verb, cards):
        """Learn of each move and grab that the player has chosen, with its answer."""

    # Deciding what to do.

    async def step(self):
        """Do the next thing that the screens ask of anyone. Returns whether there was something to do."""
        board = self.board()
        if "alone" in verbs(board) and (self.races_alone or not offers(board, "ready")):
            return await self.race_alone_for([person for person in self.active if is_called(person, board)])
        if offers(board, "ready"):
            return await self.get_ready([person for person in self.active if is_called(person, board)], board)
        if offers(board, "pool") and self.pool():
            await self.think()
            return await self.race()
        for person in self.in_looking_order():
            if await self.take_turn(person, board):
                return True
        return False

    def in_looking_order(self):
        """Where several people may move, the first of these does."""
        return self.active

    async def take_turn(self, person, board):
        """Returns whether this person's panel asked for a move."""
        panel = self.panel(person)
        if not panel or not asks_for_move(panel):
            return False
        await self.think()
        panel = self.panel(person)
        if not panel or not (move := self.choose_move(panel)):
            return False
        self.note(person, await self.move(person, panel, *move), *move)
        return True

    def choose_move(self, panel):
        return strategy.next_move(panel.buttons)

    async def get_ready(self, people, board):
        for person in people:
            panel = person in self.on_panels and self.panel(person)
            await self.use(person, panel if panel and offers(panel, "ready") else board, "ready", "grabac", "ready")
        return bool(people)

    async def race(self):
        """One grab in a live race. Returns whether it was made."""
        pool, sheet = self.pool(), self.board()
        racers = [person for person in self.active if "❌" not in line_of(person, sheet.text)]
        if not racers:
            return False
        person = self.choose_racer(racers, pool)
        if own := self.pool_on_panel(person):
            pool, sheet = own, self.panel(person)
        if not (cards := strategy.next_grab(pool)):
            return False
        if self.by == "commands" and pool_on([sheet]):
            answer = await self.type_grab(person, cards)
        else:
            if "✋" in line_of(person, sheet.text) and (await self.put_back(person, sheet)).missed:
                return False
            answer = await self.grab(person, cards, pool)
        if answer is None:  # a reaction has no answer
            return True
        self.note(person, answer, "grab", cards)
        return not answer.missed

    async def race_alone_for(self, people):
        await self.think()
        return bool(people) and await self.race_alone(people[0])

    async def race_alone(self, person):
        """One grab in this person's own pool, or else the press that opens it. Returns whether there was a grab."""
        sheets = self.own_sheets(person)
        pool = pool_on(sheets)
        if not (cards := strategy.next_grab(pool)):
            await self.open_own_pool(person)
            return False
        if any("✋" in sheet.text for sheet in sheets) and not _shows_pool(await self.put_back(person, sheets[0])):
            return False
        answer = await self.grab(person, cards, pool, role="tap")
        self.note(person, answer, "grab alone", cards)
        return _shows_pool(answer)

    # Reading the screens.

    def pool(self):
        """Each card that can be grabbed, with its message and its button or letter."""
        messages = self.public()
        return pool_on(messages) or legend_on(messages)

    def pool_on_panel(self, person):
        panel = person in self.on_panels and self.panel(person)
        return pool_on([panel]) if panel else {}

    def own_sheets(self, person):
        """The newest of each private sheet of a race alone, wherever it was opened."""
        # A panel in a live race has the pool too, and a link to its table.
        sheets = [m for m in self.private(person) if "pool" in verbs(m) and not any("url" in b for b in m.buttons)]
        newest = {strategy.fields(sheet.buttons[0])[2]: sheet for sheet in sheets}
        return [newest[number] for number in sorted(newest)]

    # Doing it.

    async def use(self, person, message, verb, command, role):
        """Press the message's button with this verb, or send the command that does the same."""
        if self.by == "commands":
            return await self.command(person, command, role)
        return await self.press(person, message, _button(message, verb), role)

    async def move(self, person, panel, verb, cards):
        if self.by == "commands":
            options = dict(zip(OPTION_NAMES.get(verb, ()), map(label, cards), strict=True))
            return await self.command(person, "odzacar" if verb == "give" else verb, "action", **options)
        by_card = {strategy.card_of(button): button for button in strategy.enabled(panel.buttons, "card")}
        unpicked = strategy.unpicked(panel.buttons, cards)
        for card in unpicked:
            completes_move = verb != "give" and card == unpicked[-1]
            answer = await self.press(person, panel, by_card[card], "action" if completes_move else "tap")
            if completes_move or not answer.message:
                return answer
        panel = panel.latest or panel  # which now offers to give the picked card
        button = _button(panel, verb)
        if strategy.fields(button)[2:] != list(cards):
            raise NotOffered(f"The panel does not offer {verb} with {cards}")
        return await self.press(person, panel, button, "action")

    async def grab(self, person, cards, pool, role="action"):
        """All the taps of a grab, on buttons or reactions, in any kind of race. Returns the last one's answer."""
        answer = await self.pick(person, cards, pool)
        if answer and (answer.missed or not _shows_pool(answer)):
            return answer
        sheet, control = pool[cards[-1]]
        answer = await self.press_grab(person, sheet.latest or sheet, role)
        return None if isinstance(control, str) else answer  # on reactions, Grab is only acknowledged

    async def pick(self, person, cards, pool):
        """Tap each card, but stop at a tap that goes unanswered. Returns the last answer, or None on reactions."""
        answer = None
        for card in cards:
            message, control = pool[card]
            if isinstance(control, str):
                await self.toggle_reaction(person, message, control)
                continue
            answer = await self.press(person, message, control, "tap")
            if answer.missed:
                break
        return answer

    async def press_grab(self, person, sheet, role="tap"):
        if not (button := button_under_pool(sheet)):
            raise NotOffered("The race is not on")
        return await self.press(person, sheet, button, role)

    async def put_back(self, person, sheet):
        """Drop the picks that an unfinished grab has left. If they are the four that it was after, they are grabbed."""
        return await self.press_grab(person, sheet)

    async def type_grab(self, person, cards):
        return await self.command(person, "grabac", "action", cards=" ".join(map(label, cards)))

    async def open_own_pool(self, person):
        board = self.board()
        await self.press(person, board, _button(board, "alone"), "alone")


def _button(message, verb):
    if not (offered := strategy.enabled(message.buttons, verb)):
        raise NotOffered(f"The message does not offer {verb}:\n{message.text}")
    return offered[0]


def _shows_pool(answer):
    return bool(answer.message) and "pool" in verbs(answer.message)

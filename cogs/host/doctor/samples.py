"""The game's own screens for the trial, drawn from a table of six that exists only in memory."""

from random import Random

from cogs.common.markup import CardFaces
from cogs.table.screens.board import board
from cogs.table.screens.panel import panel
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Part, Screen
from data.language.voice import ENGLISH, Voice
from data.store.core.venues import read_venue
from engine.computer import decide
from engine.options import Options
from engine.table.events import Started
from engine.table.live_race import reveal
from engine.table.lobby import open_table
from engine.table.match import play
from engine.table.phases import Call, Turns
from engine.table.picks import Picks
from engine.table.seat import Person, Seat
from engine.table.state import Table
from engine.table.step import step
from engine.table.view import table_view
from engine.view import view_of

PLAYERS = 6  # Their Grabac fills a panel with all the 40 components that a message may have.
PREFIX = "doctor"  # No feature's ids start with it, so a running bot leaves these buttons alone.


class Samples:
    def __init__(self, venue: str, faces: CardFaces, now: float) -> None:
        self._faces = faces
        rng = Random(0)
        seats = [Seat(Person(number, f"Player {number}")) for number in range(1, PLAYERS + 1)]
        dealt = step(open_table(venue, seats, ENGLISH, Options(), now, rng), Started(1), now, rng)
        public = board(Scene(table_view(dealt), faces, Voice(ENGLISH)))
        self.board = _for_trial(public, "board", "press **My cards**. Nobody is playing, and this message will go.")
        self.hand = _for_trial(self._panel(dealt), "hand", "press any card.")
        self.race = _for_trial(self._panel(_played_to_the_race(dealt, now)), "race", "press **Grab** to finish.")

    def _panel(self, table: Table) -> Screen:
        scene = Scene(table_view(table, table.awaited[0] if table.stage == "play" else 0), self._faces, Voice(ENGLISH))
        return panel(scene, read_venue(table.venue).url, picks=(), notice=None, pool_picks=Picks())


def _played_to_the_race(table: Table, now: float) -> Table:
    while isinstance(table.phase, Turns):
        deal = table.phase.match.deal
        move = decide(view_of(deal, deal.awaited[0]), "normal", seed=0)
        assert move
        table = play(table, move, now)
    assert isinstance(table.phase, Call)
    return reveal(table, table.phase.match, now)


def _for_trial(shown: Screen, name: str, instruction: str) -> Screen:
    """The instruction joins the first text, so that the screen keeps its number of components."""
    parts = [_with_trial_ids(part, name) for part in shown.parts]
    heading = parts[0]["components"][0]
    heading["content"] = f"🩺 A trial by Dimnjak's doctor: {instruction}\n{heading['content']}"
    return Screen(parts)


def _with_trial_ids(part: Part, name: str) -> Part:
    if "custom_id" in part:
        return part | {"custom_id": f"{PREFIX}:{name}:{part['custom_id']}"}
    if "components" in part:
        return part | {"components": [_with_trial_ids(child, name) for child in part["components"]]}
    return dict(part)

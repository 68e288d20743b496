"""Which screen each of a table's messages should show now."""

from collections.abc import Hashable, Iterable

from cogs.common.markup import CardFaces
from cogs.table.kinds import AwayPing, Board, Invitation, MessageKind, OwnSheet, Panel, Ping, RaceNews, Sheet, Stored
from cogs.table.screens import board, grabac, panel, pings, result
from cogs.table.screens.lobby import lobby
from cogs.table.screens.scene import Reach, Scene
from cogs.transport.budget import Urgency
from cogs.transport.parts import Screen, note
from cogs.transport.wanted import Wanted
from data.store.core.people import People
from data.store.core.venues import read_venue
from engine.live.table import LiveTable
from engine.table.absence import unwarned
from engine.table.clock import ping_at
from engine.table.picks import Picks
from engine.table.state import BEFORE_RACE, RACING, RUNNING
from engine.table.view import TableView


class Screens:
    def __init__(self, live: LiveTable, faces: CardFaces, people: People, kept: Stored) -> None:
        self._live, self._faces, self._people, self._kept = live, faces, people, kept
        self.is_private = bool(read_venue(live.table.venue).solo)  # then the panel is the only message
        self._names: tuple[object, list[str]] = None, []  # as last shown, since making them safe is slow
        self._notices: dict[int, tuple[Hashable, str]] = {}  # the last private word to each seat

    def scene(self, reader: int = 0) -> Scene:
        """What this person alone sees, in their own language, or else what everyone does."""
        return self._scene(self._live.view(self._live.table.seat_of(reader) if reader else None), reader)

    def _scene(self, view: TableView, reader: int) -> Scene:
        reach: Reach = "none" if self.is_private else "tokens" if self._kept.unreachable else "bot"
        say = self._people.voice(reader, view.language)
        about = say.language, [(player.id, player.name) for player in view.players]
        scene = Scene(view, self._faces, say, reach, self._names[1] if self._names[0] == about else None)
        self._names = about, scene.names
        return scene

    def gets_hand_by_dm(self, user_id: int) -> bool:
        return self._people[user_id].hands_by_dm and user_id not in self._kept.closed_dms and not self.is_private

    def to_ping(self, seats: Iterable[int]) -> tuple[int, ...]:
        players = [self._live.table.players[seat] for seat in seats]
        return tuple([p.id for p in players if p.id > 0 and not p.resigned and self._people[p.id].pings])

    def to_ping_for_turn(self) -> tuple[int, ...]:
        table = self._live.table
        return self.to_ping(seat for seat in table.awaited if table.players[seat].present)

    def notify(self, seat: int, words: str) -> None:
        """Put a line on this seat's panel, until what it must show changes."""
        self._notices[seat] = panel.gist(self._live.view(seat)) if words else None, words

    def sheets(self) -> list[Sheet]:
        table = self._live.table
        by_buttons = table.options.grab_by == "buttons"
        if table.stage not in (*RACING, *(("countdown",) if by_buttons else BEFORE_RACE)) or table.may_race_alone:
            return []
        race = f"{table.match}.{table.deal_number}.{table.options.grab_by}"
        return [Sheet(race, index) for index in range(by_buttons, len(grabac.sheets(self._live.view())))]

    def news(self) -> RaceNews | None:
        """If it has yet to be posted."""
        table = self._live.table
        news = RaceNews(table.match, table.raced_alone.deal_number) if table.raced_alone else None
        return None if news == self._kept.news else news

    def invited(self) -> tuple[int, ...]:
        """Those who have yet to sit down in a lobby. At a table that was dealt for them, all until each has played."""
        table, kept = self._live.table, self._kept
        if table.fixture or (kept.invited and kept.occasion == "dealt"):
            present = [p for p in table.players if p.present and table.stage in RUNNING]
            is_fresh = table.stage == "play" and table.deal_number == 1 and any(not p.turns for p in present)
            # The ping is what adds them to the thread, so it is sent even if their DMs were quicker.
            return tuple(p.id for p in present) if is_fresh or not kept.called else ()
        return tuple(user_id for user_id in kept.invited if table.stage == "lobby" and table.seat_of(user_id) is None)

    def wanted(self, kind: MessageKind, board_url: str) -> Wanted | None:
        table = self._live.table
        match kind:
            case Board() if not self.is_private:
                return self._board()
            case Panel(user_id, dm) if table.deal and (seat := table.seat_of(user_id)) is not None:
                return self._panel(user_id, seat, board_url, may_post=dm and self.gets_hand_by_dm(user_id))
            case Ping(wait, user_id) if user_id and wait == table.wait and table.seat_of(user_id) in table.awaited:
                return Wanted(pings.turn_by_dm(self.scene(user_id), user_id, board_url), wait, key_facts=wait)
            case Ping(wait, 0) if (
                wait == table.wait and ping_at(table) is not None and (people := self.to_ping_for_turn())
            ):
                return Wanted(pings.turn(self.scene(), people), wait, key_facts=table.stage)
            case Sheet(_, index) if kind in self.sheets():
                return self._sheet(self.scene(), index)
            case OwnSheet(user_id, index):
                scene = self.scene(user_id)
                if scene.table.run and index < len(grabac.sheets(scene.table)):
                    return self._sheet(scene, index)
                return Wanted(note(result.race_summary(scene)), table.wait, may_post=False)
            case AwayPing(seat, user_id) if table.at_stake and (player := table.players[seat]).presence in (
                "away",
                "gone",
            ):
                occasion, shown = (
                    (player.timeouts, player.turns - player.covered),
                    pings.away(self.scene(user_id), seat),
                )
                return Wanted(shown, table.wait, key_facts=occasion, may_post=seat in unwarned(table))
            case Invitation(match) if match == table.match and (people := self.invited()):
                shown = pings.invitation(self.scene(), people, self._kept.occasion)
                return Wanted(shown, table.wait, key_facts=kind, once=not self._kept.unreachable)
            case RaceNews(match, deal, only) if (
                RaceNews(match, deal) == self.news() and kind not in self._kept.news_by_dm
            ):
                people = (only,) if only else self.to_ping(range(len(table.players)))
                return Wanted(pings.race_news(self.scene(only), people), table.wait, key_facts=kind, once=True)
        return None

    def _board(self) -> Wanted:
        table, scene = self._live.table, self.scene()
        match table.stage:
            case "lobby":
                shown = lobby(scene, holds_threads=self._kept.holds_threads)
            case "play":
                shown = board.board(scene, table.seats(lambda player: player.id in self._kept.untold))
            case "call" | "laying" | "alone":
                shown = grabac.call(scene)
            case "countdown" | "reveal" | "race":
                shown = grabac.race(scene, 0, self._live.race_picks)
            case "break":
                shown = result.deal_over(scene)
            case "result" | "closed":
                shown = result.result(scene) if table.closure in (None, "finished") else result.closed(scene)
        urgency = Urgency.MUST_ACT if table.stage in ("call", *RACING) else Urgency.NORMAL
        may_move = self._kept.unreachable or (table.stage == "play" and table.brisk)
        return Wanted(shown, table.wait, urgency, may_post=table.stage != "closed", may_move=may_move)

    def _sheet(self, scene: Scene, index: int) -> Wanted:
        view = scene.table
        if view.run or view.options.grab_by == "buttons":
            shown = grabac.race(scene, index, self._live.race_picks)
            return Wanted(shown, view.wait, Urgency.MUST_ACT, may_post=not view.run)
        letters = grabac.LETTERS[: len(grabac.sheets(view)[index])]
        return Wanted(grabac.legend(scene, index), view.wait, Urgency.MUST_ACT, reactions=letters)

    def _panel(self, user_id: int, seat: int, board_url: str, *, may_post: bool) -> Wanted:
        view = self._live.view(seat)
        gist, picks, (about, notice) = panel.gist(view), self._live.picks(view), self._notices.get(seat, (None, ""))
        words = notice if about == gist else ""

        def draw() -> Screen:
            scene, kept = self._scene(view, user_id), self._kept
            unreached = kept.unreachable and any(view.players[s].id in kept.closed_dms for s in view.awaited)
            untold = f"-# {scene.say('panel.untold')}" if unreached and seat not in view.awaited else None
            return panel.panel(scene, board_url, picks, words or untold, self._live.race_picks.get(seat, Picks()))

        urgency = Urgency.MUST_ACT if seat in view.awaited else Urgency.NORMAL
        # Alone, nothing else tells them that Grabac has moved on.
        whole_gist = gist, self._people[user_id], self.is_private and view.wait
        return Wanted(
            draw, view.wait, urgency, whole_gist, may_post=may_post and view.stage not in ("result", "closed")
        )

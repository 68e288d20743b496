"""Which screen each of a table's messages should show now."""

from collections.abc import Hashable

from cogs.common.markup import Faces
from cogs.table.kinds import AwayPing, Board, Invitation, MessageKind, OwnSheet, Panel, Ping, RaceNews, Sheet, Stored
from cogs.table.screens import board, grabac, panel, pings, result
from cogs.table.screens.lobby import lobby
from cogs.table.screens.scene import Scene
from cogs.transport.budget import Urgency
from cogs.transport.parts import note
from cogs.transport.synced import Wanted
from engine.live.table import LiveTable
from engine.table.absence import unwarned
from engine.table.clock import ping_at
from engine.table.state import BEFORE_RACE, RACING, RUNNING


class Screens:
    def __init__(self, live: LiveTable, faces: Faces, kept: Stored, *, solo: bool) -> None:
        self._solo = solo
        self._live, self._faces, self._kept = live, faces, kept
        self._notices: dict[int, tuple[Hashable, str]] = {}  # the last private word to each seat

    def scene(self, seat: int | None = None) -> Scene:
        return Scene(
            self._live.view(seat), self._faces, "solo" if self._solo else "tokens" if self._kept.unreachable else "bot"
        )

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
            case Board():
                return self._board()
            case Panel(user_id, dm) if table.deal and (seat := table.seat_of(user_id)) is not None:
                return self._panel(seat, board_url, reachable=dm and user_id not in self._kept.closed_dms)
            case Ping(wait, user_id) if user_id and wait == table.wait and table.seat_of(user_id) in table.awaited:
                return Wanted(pings.turn_by_dm(self.scene(), user_id, board_url), wait, gist=wait)
            case Ping(wait, 0) if wait == table.wait and ping_at(table) is not None and not self._solo:
                return Wanted(pings.turn(self.scene()), wait, gist=table.stage)
            case Sheet(_, index) if kind in self.sheets():
                return self._sheet(self.scene(), index)
            case OwnSheet(user_id, index):
                scene = self.scene(table.seat_of(user_id))
                if scene.table.run and index < len(grabac.sheets(scene.table)):
                    return self._sheet(scene, index)
                return Wanted(note(result.race_summary(scene)), table.wait, may_post=False)
            case AwayPing(seat) if table.at_stake and (player := table.players[seat]).presence in ("away", "gone"):
                occasion, shown = (player.timeouts, player.turns - player.covered), pings.away(self.scene(), seat)
                return Wanted(shown, table.wait, gist=occasion, may_post=seat in unwarned(table))
            case Invitation(match) if match == table.match and (people := self.invited()):
                shown = pings.invitation(self.scene(), people, self._kept.occasion)
                return Wanted(shown, table.wait, gist=kind, once=not self._kept.unreachable)
            case RaceNews(match, deal, only) if (
                RaceNews(match, deal) == self.news() and kind not in self._kept.news_by_dm
            ):
                return Wanted(pings.race_news(self.scene(), only), table.wait, gist=kind, once=True)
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

    def _panel(self, seat: int, board_url: str, *, reachable: bool) -> Wanted:
        scene = self.scene(seat)
        view, gist, (about, notice) = scene.table, panel.gist(scene.table), self._notices.get(seat, (None, ""))
        unreached = self._kept.unreachable and any(view.players[s].id in self._kept.closed_dms for s in view.awaited)
        untold = f"-# {scene.say('panel.untold')}" if unreached and seat not in view.awaited else None
        shown = panel.panel(scene, board_url, self._live.picks(view), notice if notice and about == gist else untold)
        urgency = Urgency.MUST_ACT if seat in view.awaited else Urgency.NORMAL
        return Wanted(shown, view.wait, urgency, gist, may_post=reachable and view.stage not in ("result", "closed"))

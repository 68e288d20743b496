"""Which screen each of a table's messages should show now."""

from typing import TYPE_CHECKING

from cogs.delivery.budget import Urgency
from cogs.delivery.slot import Wish
from cogs.screens import grabac, result
from cogs.screens.board import board, ping, warning
from cogs.screens.common import Scene, table_url
from cogs.screens.lobby import lobby
from cogs.screens.panel import essence, panel
from cogs.screens.parts import Screen, note
from engine.table.absence import unwarned
from engine.table.state import RACING

if TYPE_CHECKING:
    from cogs.tables.live import LiveTable


def board_wish(live: "LiveTable") -> Wish:
    table, scene = live.table, live.scene()
    match table.stage:
        case "lobby":
            shown = lobby(scene)
        case "play":
            untold = live.display.untold
            shown = board(scene, [seat for seat, p in enumerate(table.players) if p.id in untold])
        case "call" | "laying" | "alone":
            shown = grabac.call(scene)
        case "countdown" | "reveal" | "race":
            shown = _race(live, scene, 0)
        case "break":
            shown = result.deal_over(scene)
        case "result" | "closed":
            shown = result.result(scene) if table.closure in (None, "finished") else result.closed(scene)
    return Wish(
        shown,
        table.wait,
        Urgency.MUST_ACT if table.stage in ("call", *RACING) else Urgency.NORMAL,
        may_post=table.stage != "closed",
        may_move=table.stage == "play" and table.brisk,
    )


def sheet_wish(live: "LiveTable", sheet: int) -> Wish:
    table, scene = live.table, live.scene()
    if table.options.grab_by == "buttons":
        return Wish(_race(live, scene, sheet), table.wait, Urgency.MUST_ACT)
    letters = grabac.LETTERS[: len(grabac.sheets(scene.table)[sheet])]
    return Wish(grabac.legend(scene, sheet), table.wait, Urgency.MUST_ACT, reactions=letters)


def ping_wish(live: "LiveTable") -> Wish:
    return Wish(ping(live.scene()), live.table.wait, essence=live.table.stage)


def warning_wish(live: "LiveTable", seat: int) -> Wish | None:
    table = live.table
    if not table.at_stake or table.players[seat].presence not in ("away", "gone"):
        return None
    return Wish(warning(live.scene(), seat), table.wait, essence="once", may_post=seat in unwarned(table))


def news_wish(live: "LiveTable") -> Wish:
    return Wish(result.race_news(live.scene()), live.table.wait, essence="once")


def run_wish(live: "LiveTable", user_id: int, sheet: int) -> Wish | None:
    table = live.table
    seat = table.seat_of(user_id)
    if seat in table.runs and sheet < len(grabac.sheets(live.view(seat))):
        shown = _race(live, live.scene(seat), sheet)
    else:
        shown = note(result.race_summary(live.scene()))
    return Wish(shown, table.wait, Urgency.MUST_ACT, may_post=False)


def panel_wish(live: "LiveTable", user_id: int, *, may_post: bool) -> Wish | None:
    table = live.table
    seat = table.seat_of(user_id)
    if seat is None or table.deal is None:
        return None
    scene, place = live.scene(seat), live.display.board.place
    view = scene.table
    url = table_url(table, place.message_id if place else None)
    return Wish(
        panel(scene, url, live.drafts.picks(view, seat), live.drafts.notice(view)),
        table.wait,
        Urgency.MUST_ACT if seat in view.awaited else Urgency.NORMAL,
        essence(view),
        may_post=may_post and table.stage not in ("result", "closed"),
    )


def _race(live: "LiveTable", scene: Scene, sheet: int) -> Screen:
    return grabac.race(scene, sheet, live.drafts.race)

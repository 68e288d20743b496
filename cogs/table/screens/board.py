"""The public board during play, and the ping for whoever is waited for."""

from collections.abc import Iterable
from typing import Literal

from cogs.table.clicks import Numbered, OnBoard, OnPanel, Ready
from cogs.table.screens.scene import Scene, name_of, piles
from cogs.transport.parts import Part, Screen, Style, box, calling, divider, mentions, row, screen, text
from engine.table.absence import claimant, overdue


def board(scene: Scene, without_dm: Iterable[int] = ()) -> Screen:
    """`without_dm` are the seats that have yet to learn that their DMs are closed."""
    table, say, faces = scene.table, scene.say, scene.faces
    deal = table.deal
    assert deal
    reserve = say("unit.cards", n=deal.reserve_size)
    closed = scene.listed(tuple(without_dm))
    return screen(
        box(
            text(
                f"**{scene.heading()}**",
                f"-# {say('word.centre')}",
                f"# {faces(deal.centre[:2])}",
                f"# {faces(deal.centre[2:])}",
                f"-# {say('word.reserve')}: {reserve}",
            ),
            divider(),
            text(*[_seat_line(scene, seat) for seat in range(deal.seats)]),
            divider(),
            text(scene.last_moves(4)),
            text(
                scene.waiting_for(),
                f"📪 {say('board.no_dm', names=closed)}" if closed else None,
                *remarks(scene),
            ),
        ),
        row(scene.button("hand", OnBoard(table.id, "hand"), Style.PRIMARY), scene.rules_button(), claim_button(scene)),
        seat_controls(scene),
    )


def seat_controls(scene: Scene) -> Part | None:
    table = scene.table
    stop = scene.button("stop", Numbered(table.id, "stop", table.match))
    return row(scene.button("join", OnBoard(table.id, "join")), scene.button("leave", OnBoard(table.id, "leave")), stop)


def remarks(scene: Scene) -> list[str]:
    table, say = scene.table, scene.say
    lines = []
    if table.waiting:
        lines.append(say("board.waiting", names=", ".join(name_of(say, player) for player in table.waiting)))
    if table.reactions_refused:
        lines.append(say("board.no_reactions"))
    return [*calls_to_end(scene), *(f"-# {line}" for line in lines)]


def calls_to_end(scene: Scene) -> list[str]:
    """The votes to stop, and what may be claimed."""
    table, say = scene.table, scene.say
    lines = []
    if votes := table.stop_votes:
        lines.append(
            f"🛑 {say('board.stop_votes', votes=len(votes), needed=table.votes_to_stop, names=scene.listed(votes))}"
        )
    if (seat := claimant(table)) is not None:
        lines.append(say("board.claim", name=scene.names[seat]))
    elif late := overdue(table, table.awaited):
        lines.append(say("board.overdue", names=scene.listed(late)))
    return lines


def claim_button(scene: Scene) -> Part | None:
    table = scene.table
    if claimant(table) is not None:
        return scene.button(
            "claim", OnBoard(table.id, "claim") if table.seat is None else OnPanel(table.id, "own_claim")
        )
    if not overdue(table, table.awaited) or table.seat in table.awaited:
        return None
    click = OnBoard(table.id, "hand_over") if table.seat is None else OnPanel(table.id, "own_hand_over")
    return scene.button("hand_over", click)


def ping(scene: Scene) -> Screen:
    table = scene.table
    assert table.deal
    people = tuple(table.players[seat].id for seat in table.awaited if table.players[seat].present)
    if table.may_race_alone:
        return calling(
            people, scene.say("ping.alone", mentions=mentions(people)) + scene.clock(), *call_buttons(scene, "ping")
        )
    press = call_buttons(scene, "ping") if table.stage == "call" else [scene.button("hand", OnBoard(table.id, "hand"))]
    return calling(people, scene.say(f"ping.{table.deal.phase}", mentions=mentions(people)), *press)


def warning(scene: Scene, seat: int) -> Screen:
    person = (scene.table.players[seat].id,)
    back = scene.button("back", OnBoard(scene.table.id, "hand"), Style.GO)
    return calling(person, scene.say("ping.away", mentions=mentions(person)), back)


def call_buttons(scene: Scene, source: Literal["board", "ping"]) -> list[Part]:
    table = scene.table
    ready = scene.button("ready", Ready(table.id, source), Style.GO, enabled=table.stage == "call")
    return (
        [ready, scene.button("alone", OnBoard(table.id, "alone"), Style.PRIMARY)] if table.may_race_alone else [ready]
    )


def _seat_line(scene: Scene, seat: int) -> str:
    table, say = scene.table, scene.say
    assert table.deal
    points = table.deal.scores[seat]
    name = f"👉 **{scene.names[seat]}**" if seat in table.awaited else scene.names[seat]
    facts = [
        f"{name}  {piles(points)}",
        say("board.total", n=table.banked[seat] + points) if table.deal_number > 1 else None,
        say("word.dealer") if seat == table.deal.dealer else None,
        say(f"board.{'resigned' if table.players[seat].resigned and table.rated else 'away'}")
        if table.players[seat].absent
        else None,
    ]
    return " · ".join(filter(None, facts))

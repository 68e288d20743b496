"""The public board during play, and the ping for whoever is waited for."""

from collections.abc import Iterable

from cogs.screens.common import Scene, name_of, piles
from cogs.screens.parts import Part, Screen, Style, box, divider, row, screen, text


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
        row(scene.button("hand", style=Style.PRIMARY), scene.rules_button()),
        seat_controls(scene),
    )


def seat_controls(scene: Scene) -> Part | None:
    return row(scene.button("join"), scene.button("leave"), scene.button("stop", scene.table.match))


def remarks(scene: Scene) -> list[str]:
    table, say = scene.table, scene.say
    lines = []
    if table.waiting:
        lines.append(say("board.waiting", names=", ".join(name_of(say, player) for player in table.waiting)))
    if table.stop_votes:
        lines.append(say("board.stop_votes", votes=len(table.stop_votes), needed=table.votes_to_stop))
    if table.reactions_refused:
        lines.append(say("board.no_reactions"))
    return [f"-# {line}" for line in lines]


def ping(scene: Scene) -> Screen:
    table = scene.table
    assert table.deal
    people = tuple(table.players[seat].id for seat in table.awaited if table.players[seat].present)
    mentions = " ".join(f"<@{user_id}>" for user_id in people)
    words = scene.say(f"ping.{table.deal.phase}", mentions=mentions)
    press = scene.button("ready", "ping", style=Style.GO) if table.stage == "call" else scene.button("hand")
    return Screen(screen(text(words), row(press)).parts, pings=people)


def _seat_line(scene: Scene, seat: int) -> str:
    table, say = scene.table, scene.say
    assert table.deal
    points = table.deal.scores[seat]
    name = f"👉 **{scene.names[seat]}**" if seat in table.awaited else scene.names[seat]
    facts = [
        f"{name}  {piles(points)}",
        say("board.total", n=table.banked[seat] + points) if table.deal_number > 1 else None,
        say("word.dealer") if seat == table.deal.dealer else None,
        say("board.away") if table.players[seat].away else None,
    ]
    return " · ".join(filter(None, facts))

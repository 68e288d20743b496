"""The public board during play."""

from collections.abc import Iterable

from cogs.table.screens.scene import Scene, name_of
from cogs.transport.parts import Part, Screen, Style, box, divider, row, screen, text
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
                f"# {faces(deal.centre)}",  # emojis grow with a heading, and no component enlarges them further
                f"-# {say('word.reserve')}: {reserve}",
            ),
            divider(),
            text(*[_seat_line(scene, seat) for seat in range(deal.seats)]),
            divider(),
            text(scene.last_moves(4)),
            text(
                scene.waiting_for(),
                f"📪 {say('board.no_dm', names=closed)}" if closed else None,
                f"📬 {say('board.dealt')}" if table.is_opening else None,
                *remarks(scene),
            ),
        ),
        row(scene.button("hand", Style.PRIMARY), scene.rules_button(), claim_button(scene)),
        seat_controls(scene),
    )


def seat_controls(scene: Scene) -> Part | None:
    if scene.table.fixture:
        return row(scene.standings_link(), scene.button("leave"))
    return row(scene.button("join"), scene.button("leave"), scene.button("stop", about=scene.table.match))


def remarks(scene: Scene) -> list[str]:
    table, say = scene.table, scene.say
    lines = []
    if table.waiting:
        lines.append(say("board.waiting", names=", ".join(name_of(say, player) for player in table.waiting)))
    if table.reactions_refused:
        lines.append(say("board.no_reactions" if scene.reach == "bot" else "board.no_reactions_here"))
    if scene.reach == "tokens" and table.seat is None:
        lines.append(say("board.by_tokens"))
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
    may_hand_over = overdue(table, table.awaited) and table.seat not in table.awaited
    return (
        scene.button("claim") if claimant(table) is not None else scene.button("hand_over") if may_hand_over else None
    )


def call_buttons(scene: Scene, source: str) -> list[Part]:
    table = scene.table
    ready = scene.button("ready", Style.GO, source, enabled=table.stage == "call")
    return [ready, scene.button("alone", Style.PRIMARY)] if table.may_race_alone else [ready]


def _seat_line(scene: Scene, seat: int) -> str:
    table, say = scene.table, scene.say
    assert table.deal
    points = table.deal.scores[seat]
    name = f"👉 **{scene.names[seat]}**" if seat in table.awaited else scene.names[seat]
    facts = [
        f"{name}  {scene.piles(points)}",
        say("board.total", n=table.banked[seat] + points) if table.deal_number > 1 else None,
        say("word.dealer") if seat == table.deal.dealer else None,
        say(f"board.{'resigned' if table.players[seat].resigned and table.rated else 'away'}")
        if table.players[seat].absent
        else None,
    ]
    return " · ".join(filter(None, facts))

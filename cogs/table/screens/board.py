"""The public board during play, and during a pause."""

from collections.abc import Sequence

from cogs.table.clicks import Origin, Stop
from cogs.table.screens.scene import Scene, name_of
from cogs.transport.parts import Accent, Part, Screen, Style, box, divider, row, screen, text
from engine.table.seat import Away, PutOut, Resigned, Seat


def board(scene: Scene, without_dm: Sequence[int] = ()) -> Screen:
    """`without_dm` are the seats that have yet to learn that their DMs are closed."""
    table, say, faces = scene.table, scene.say, scene.faces
    deal = table.deal
    assert deal
    is_fresh = any(seat.is_present and not seat.took_part for seat in table.seats)
    return screen(
        box(
            text(
                f"**{scene.title()}**",
                f"-# {say('word.centre')}",
                f"# {faces(deal.centre)}",  # Emojis grow with a heading, and no component enlarges them further.
                f"-# {say('word.reserve')}: {say('unit.cards', n=deal.reserve_size)}",
            ),
            divider(),
            text(*[_seat_line(scene, seat) for seat in range(deal.seats)]),
            divider(),
            text(scene.last_moves(4)),
            text(
                scene.waiting_for(),
                f"📪 {say('board.no_dm', names=scene.listed(without_dm))}" if without_dm else None,
                f"📬 {say('board.dealt')}" if is_fresh else None,
                *remarks(scene),
            ),
        ),
        row(scene.button("hand", Style.PRIMARY), scene.rules_button()),
        seat_controls(scene),
    )


def paused(scene: Scene) -> Screen:
    return screen(
        pause_box(scene, *remarks(scene)), row(scene.back_button(), scene.rules_button()), seat_controls(scene)
    )


def pause_box(scene: Scene, *more: str | None) -> Part:
    table = scene.table
    points = " · ".join(
        f"{name}\u00a0{scene.piles(each)}" for name, each in zip(scene.names, table.points, strict=True)
    )
    waiting = scene.say("board.paused", names=scene.listed(table.awaited), when=scene.lapses())
    return box(text(f"**{scene.title()}**", f"-# {points}", f"⏸️ {waiting}", *more), accent=Accent.GREY)


def seat_controls(scene: Scene) -> Part | None:
    table = scene.table
    if table.fixture:
        return row(scene.standings_link(), scene.button("leave"))
    stop = scene.button_for(Stop(table.id, table.match_number), "button.stop")
    return row(scene.button("join"), scene.button("leave"), stop)


def remarks(scene: Scene) -> list[str]:
    table, say = scene.table, scene.say
    small = []
    if table.waiting:
        small.append(say("board.waiting", names=scene.named(table.waiting)))
    if table.reactions_refused:
        small.append(say("board.no_reactions" if scene.reach == "bot" else "board.no_reactions_here"))
    if scene.reach == "tokens" and table.seat is None:
        small.append(say("board.by_tokens"))
    return [*announcements(scene), *(f"-# {line}" for line in small)]


def announcements(scene: Scene) -> list[str]:
    """What every screen of a match must say: who is gone by another's hand, and the votes to stop."""
    table, say, lines = scene.table, scene.say, []
    for name, seat in zip(scene.names, table.seats, strict=True):
        match seat.status:
            case PutOut(how, by):
                moderator = name_of(say, by) if by else say("put_out.a_moderator")
                lines.append(f"🛡️ {say(f'put_out.{how}', by=moderator, name=name)} {say('put_out.unrated')}")
            case Resigned("leaving_server"):
                lines.append(f"🚪 {say('board.left_server', name=name)}")
    if table.is_running and (votes := table.stop_votes):
        needed = len(table.people_playing)
        lines.append(f"🛑 {say('board.stop_votes', votes=len(votes), needed=needed, names=scene.listed(votes))}")
    return lines


def status_word(scene: Scene, seat: Seat) -> str | None:
    match seat.status:
        case Away():
            return scene.say("status.away")
        case Resigned(how):
            return scene.say("status.stayed_away" if how == "staying_away" else "status.resigned")
        case PutOut():
            return scene.say("status.put_out")
    return None


def call_buttons(scene: Scene, origin: Origin) -> list[Part]:
    table = scene.table
    ready = scene.button("ready", Style.GO, origin, enabled=table.stage == "call")
    return [ready, scene.button("alone", Style.PRIMARY)] if table.may_race_alone else [ready]


def _seat_line(scene: Scene, seat: int) -> str:
    table, say = scene.table, scene.say
    assert table.deal
    name = f"👉 **{scene.names[seat]}**" if seat in table.awaited else scene.names[seat]
    facts = [
        f"{name}  {scene.piles(table.deal.scores[seat])}",
        say("board.total", n=table.points[seat]) if table.deal_number > 1 else None,
        say("word.dealer") if seat == table.deal.dealer else None,
        status_word(scene, table.seats[seat]),
    ]
    return " · ".join(filter(None, facts))

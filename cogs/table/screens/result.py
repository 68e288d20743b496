"""The end of a deal, a match or a table."""

from collections import Counter
from typing import Literal

from msgspec.structs import astuple, replace

from cogs.common.clicks import OpenReview
from cogs.common.markup import ladder_line, shown_rating
from cogs.common.result_link import picture_button
from cogs.table.clicks import Rematch
from cogs.table.screens.board import remarks
from cogs.table.screens.scene import Scene
from cogs.table.screens.solo import again_buttons, new_game_button
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, row, screen, text, timestamp
from engine.events import Declared, Grabbed
from engine.table.outcome import places

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
DETAILS_UP_TO = 6  # seats; with more, the combinations would push the winner off a phone


def place_mark(place: int, *, medals: bool = True) -> str:
    """The dot is escaped because Discord would renumber a list, and with it the shared places."""
    return MEDALS[place] if medals and place in MEDALS else f"{place}\\."


def result(scene: Scene) -> Screen:
    table = scene.table
    return screen(
        box(
            text(f"## {closing_words(scene)}", scene.last_moves(2)),
            divider(),
            text(*standings(scene, details=True)),
            text(f"-# {scene.say('result.next_round')}" if table.fixture and not table.fixture.final else None),
            text(f"-# {ladder_line(scene.say, table.ladder)}" if table.ladder else None),
            accent=Accent.GOLD,
        ),
        row(*again_buttons(scene) if table.solo else ()),
        row(_what_next(scene), last_review_button(scene), picture_button(scene.say, table)),
    )


def _what_next(scene: Scene) -> Part:
    return new_game_button(scene) if scene.reach == "none" else scene.standings_link() or rematch_button(scene)


def deal_over(scene: Scene, *beside_review: Part | None) -> Screen:
    table, say = scene.table, scene.say
    assert table.deadline
    return screen(
        box(
            text(f"### {scene.heading('result.deal_over')}", scene.last_moves(2)),
            divider(),
            text(*standings(scene, details=True)),
            text(say("result.next_deal", when=timestamp(table.deadline)), *remarks(scene)),
        ),
        # And no Leave, which a late tap meant for Grabac could hit.
        row(review_button(scene, table.deal_number), *beside_review),
    )


def closed(scene: Scene) -> Screen:
    table, say = scene.table, scene.say
    if table.fixture:
        lines = [*standings(scene), f"-# {say('result.cut_short')}"] if any(table.banked) else []
    else:
        lines = [*([say("result.settled"), *standings(scene)] if table.outcome else []), f"-# {say('closed.again')}"]
    return screen(box(text(f"### {closing_words(scene)}", *lines), accent=Accent.GREY), row(scene.standings_link()))


def closing_words(scene: Scene) -> str:
    table = scene.table
    if table.closure not in (None, "finished"):
        return scene.say(f"closed.{table.closure}")
    assert table.outcome
    winners = tuple(seat for seat, place in enumerate(table.outcome.places) if place == 1)
    return scene.say("result.winner" if len(winners) == 1 else "result.tie", names=scene.listed(winners))


def standings(scene: Scene, *, details: bool = False) -> list[str]:
    table, say = scene.table, scene.say
    outcome = table.outcome
    ratings = {change.seat: change for change in table.ratings}
    lines = []
    for place, seat in sorted(
        (place, seat) for seat, place in enumerate(outcome.places if outcome else places(table.banked))
    ):
        facts = [
            f"{place_mark(place)} **{scene.names[seat]}**",
            say("unit.points", n=table.banked[seat]),
        ]
        if not table.players[seat].counts:
            facts.append(say("result.no_show" if table.players[seat].no_show else "result.unrated"))
        elif outcome and seat in outcome.forfeited:
            facts.append(say(f"result.forfeited.{table.players[seat].presence}"))
        lines.append(" · ".join(facts))
        small = _combinations(scene, seat) if details and len(table.players) <= DETAILS_UP_TO else []
        if change := ratings.get(seat):
            rating = shown_rating(change.after, change.provisional)
            small.insert(0, say("result.rating", rating=rating, change=f"{change.after - change.before:+}"))
        lines += [f"-# {line}" for line in small]
    return (
        [*lines, f"-# {say('result.unplayed')}"]
        if outcome and not (outcome.played or (table.fixture and table.closure))
        else lines
    )


def race_summary(scene: Scene) -> str:
    """How the last Grabac went that was raced alone."""
    table, race = scene.table, scene.table.raced_alone
    if race is None or table.stage == "alone":
        return scene.say("refused.race_over")
    points = " · ".join(f"{name} +{won}" for name, won in zip(scene.names, race.points, strict=True))
    ending = f"\n**{closing_words(scene)}**" if table.outcome and race.deal_number == table.deals else ""
    return scene.say("result.race", points=points) + ending


def _combinations(scene: Scene, seat: int) -> list[str]:
    """A deal's combinations card by card, two to a line of a phone, and a whole match's by kind."""
    table = scene.table
    assert table.deal
    if table.outcome and table.deals > 1:
        return [f"{count} × {scene.say(f'kind.{kind}')}" for kind, count in Counter(table.made[seat]).most_common()]
    if table.deal.phase != "over":
        return []
    made = [scene.faces(e.cards) for e in table.deal.events if isinstance(e, Declared | Grabbed) and e.seat == seat]
    return ["\u2003".join(made[start : start + 2]) for start in range(0, len(made), 2)]


def rematch_button(scene: Scene, channel_id: int | Literal[""] = "") -> Part:
    table, options = scene.table, scene.table.options
    click = Rematch(
        table.id, table.language, options.deals, options.turn_seconds, options.grab_by, *astuple(options.rules)
    )
    return button(scene.say("button.rematch"), replace(click, channel_id=channel_id).id, Style.GO)


def last_review_button(scene: Scene) -> Part | None:
    table = scene.table
    assert table.deal
    finished = table.deal_number - (table.deal.phase != "over")
    return review_button(scene, finished) if finished else None


def review_button(scene: Scene, number: int) -> Part:
    return button(scene.say("button.review"), OpenReview(scene.table.match_id, number).id)

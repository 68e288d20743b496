"""The end of a deal, a match or a table."""

from collections import Counter
from collections.abc import Sequence

from cogs.common.clicks import OpenReview
from cogs.common.markup import MEDALS, ladder_line, shown_rating, still_needed
from cogs.common.result_link import picture_button
from cogs.table.clicks import Rematch
from cogs.table.screens.board import announcements, remarks, status_word
from cogs.table.screens.scene import Scene, name_of
from cogs.table.screens.solo import again_buttons, new_game_button
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, row, screen, text, timestamp
from data.language.voice import Voice
from engine.events import Declared, Grabbed
from engine.rating import MOST_FROM_A_RIVAL
from engine.results import RatingChange
from engine.table.outcome import counted_seats, places
from engine.table.phases import Racer
from engine.table.seat import Person

DETAILS_UP_TO = 6  # With more seats, the combinations would push the winner off a phone.


def place_mark(place: int, *, medals: bool = True) -> str:
    """The dot is escaped because Discord would renumber a list, and with it the shared places."""
    return MEDALS[place] if medals and place in MEDALS else f"{place}\\."


def result(scene: Scene) -> Screen:
    table = scene.table
    is_series = table.tally.matches > 1 and not table.is_solo
    return screen(
        box(
            text(f"## {closing_words(scene)}", scene.last_moves(2)),
            divider(),
            text(*standings(scene, details=True), *what_it_counts_for(scene)),
            text(tally_line(scene, table.persons) if is_series else None),
            text(f"-# {scene.say('result.next_round')}" if table.fixture and not table.fixture.final else None),
            accent=Accent.GOLD,
        ),
        row(*again_buttons(scene)) if table.is_solo else None,
        row(_what_next(scene), last_review_button(scene), picture_button(scene.say, table)),
    )


def deal_over(scene: Scene, *beside_review: Part | None) -> Screen:
    table, say = scene.table, scene.say
    next_deal = say("result.next_deal", when=timestamp(table.deadline)) if table.deadline else None
    return screen(
        box(
            text(f"### {scene.with_deal_number(say('result.deal_over'))}", scene.last_moves(2)),
            divider(),
            text(*standings(scene, details=True)),
            text(next_deal, *remarks(scene)),
        ),
        # There is no Leave here, since a late tap meant for Grabac could hit it.
        row(review_button(scene, table.deal_number), *beside_review),
    )


def closed(scene: Scene) -> Screen:
    """A table that has closed without a result."""
    again = None if scene.table.fixture else f"-# {scene.say('closed.again')}"
    return screen(ending_box(scene, again), row(scene.standings_link()))


def ending_box(scene: Scene, *more: str | None) -> Part:
    lines = [*standings(scene), *what_it_counts_for(scene)] if scene.table.deal else []
    return box(text(f"### {closing_words(scene)}", *lines, *more), accent=Accent.GREY)


def closing_words(scene: Scene) -> str:
    table, say = scene.table, scene.say
    if table.stopped_by:
        return say("closed.stopped_by", by=name_of(say, table.stopped_by))
    if not table.has_result:
        return say(f"closed.{table.closure}")
    winners = [seat for seat, place in enumerate(_places(scene)) if place == 1]
    if not winners:
        return say("result.no_winner")
    return say("result.winner" if len(winners) == 1 else "result.tie", names=scene.listed(winners))


def standings(scene: Scene, *, details: bool = False) -> list[str]:
    """Each seat's place and points as they stand. A match that was cut short has no medals."""
    table, say = scene.table, scene.say
    ratings = {change.seat: change for change in table.earned.ratings}
    unrated = {each.seat: each.until for each in table.earned.unrated}
    lines = []
    for place, seat in sorted((place, seat) for seat, place in enumerate(_places(scene))):
        mark = place_mark(place, medals=table.is_running or table.has_result)
        facts = [f"{mark} **{scene.names[seat]}**", say("unit.points", n=table.points[seat]), _remark_on(scene, seat)]
        lines.append(" · ".join(filter(None, facts)))
        if change := ratings.get(seat):
            lines.append(f"-# {_rating_line(say, change)}")
        if seat in unrated:
            lines.append(f"-# {say('result.erased_lately', until=timestamp(unrated[seat], 'd'))}")
        if details and len(table.seats) <= DETAILS_UP_TO:
            lines += [f"-# {line}" for line in _combinations(scene, seat)]
    return lines


def what_it_counts_for(scene: Scene) -> list[str]:
    """Who was put out, and why a match between people earns no rating if it does not."""
    table = scene.table
    if table.has_computers or any(seat.is_put_out for seat in table.seats):
        reason = None
    elif table.options.friendly:
        reason = "result.friendly"
    elif not counted_seats(table):
        reason = "result.too_few"
    elif table.was_played:
        reason = None if table.earned.ratings else "result.nobody_to_rate"
    elif table.earned.ratings:
        reason = "result.unplayed" if table.has_result else "result.resigning_costs"
    else:
        reason = "result.unrated"
    lines = announcements(scene)
    if reason:
        lines.append(f"-# {scene.say(reason)}")
    if any(change.is_capped for change in table.earned.ratings):
        lines.append(f"-# {scene.say('result.cap', most=MOST_FROM_A_RIVAL)}")
    if table.fixture and table.closure in ("lapsed", "put_out"):
        lines.append(f"-# {scene.say('result.cut_short')}")
    elif table.fixture and table.has_result and not _was_played_out(scene):
        lines.append(f"-# {scene.say('result.time_up' if len(table.people_playing) > 1 else 'result.left_alone')}")
    if table.earned.ladder:
        lines += [f"-# {scene.say('solo.hinted')}"] if table.hinted and table.has_result else []
        lines.append(f"-# {ladder_line(scene.say, table.earned.ladder)}")
    return lines


def tally_line(scene: Scene, people: Sequence[Person]) -> str | None:
    """The running score of a match and its rematches, the leader first."""
    tally = scene.table.tally
    if not tally.matches or not people:
        return None
    ranked = sorted(people, key=lambda person: tally.wins.get(person.id, 0), reverse=True)
    wins = " · ".join(f"{name_of(scene.say, person)}\u00a0{tally.wins.get(person.id, 0)}" for person in ranked)
    return f"🏁 {scene.say('result.tally', n=tally.matches, wins=wins)}"


def race_summary(scene: Scene) -> str:
    """How the last Grabac went that was raced alone, and who was faster."""
    table, say, race = scene.table, scene.say, scene.table.raced_alone
    if race is None or table.stage == "alone":
        return say("refused.race_over")
    ranked = sorted(zip(scene.names, race.racers, strict=True), key=lambda named: named[1].points, reverse=True)
    lines = [say("result.race"), *(_racer_line(scene, name, racer) for name, racer in ranked)]
    if any(racer.grabs < racer.finds for racer in race.racers):
        lines.append(f"-# {say('result.race_rule')}")
    if table.has_result and race.deal_number == table.deals:
        lines.append(f"**{closing_words(scene)}**")
    return "\n".join(lines)


def rematch_button(scene: Scene) -> Part:
    return scene.button_for(Rematch(scene.table.id), "button.rematch", Style.GO)


def last_review_button(scene: Scene) -> Part | None:
    """For the last deal that was finished, if any was."""
    table = scene.table
    assert table.deal
    finished = table.deal_number if table.deal.phase == "over" else table.deal_number - 1
    return review_button(scene, finished) if finished else None


def review_button(scene: Scene, number: int) -> Part:
    return button(scene.say("button.review"), OpenReview(scene.table.match_id, number).id)


def _places(scene: Scene) -> tuple[int, ...]:
    table = scene.table
    return places(table.seats, table.points, hinted=table.hinted and table.has_result)


def _was_played_out(scene: Scene) -> bool:
    table = scene.table
    assert table.deal
    return table.deal_number == table.deals and table.deal.phase == "over"


def _what_next(scene: Scene) -> Part:
    return new_game_button(scene) if scene.reach == "none" else scene.standings_link() or rematch_button(scene)


def _rating_line(say: Voice, change: RatingChange) -> str:
    rating, moved = shown_rating(change.after, change.provisional), f"{change.after - change.before:+}"
    line = say("result.rating_capped" if change.is_capped else "result.rating", rating=rating, change=moved)
    lacks = still_needed(say, change.matches_needed, needs_win=change.needs_win)
    return f"{line} · {lacks}" if lacks else line


def _remark_on(scene: Scene, number: int) -> str | None:
    table, seat = scene.table, scene.table.seats[number]
    if not (table.is_running or seat.counts or seat.is_put_out):
        return scene.say("status.did_not_play")
    return status_word(scene, seat) if table.is_running or not seat.is_away else None


def _racer_line(scene: Scene, name: str, racer: Racer) -> str:
    line = f"**{name}** +{racer.points}"
    if racer.first_find is None:
        return line
    seconds = scene.say("unit.seconds", n=max(round(racer.first_find), 1))
    return f"{line} · {scene.say('result.finds', n=racer.finds, scored=racer.grabs, time=seconds)}"


def _combinations(scene: Scene, seat: int) -> list[str]:
    """A deal's combinations card by card, two to a line of a phone, and a whole match's by kind."""
    table = scene.table
    assert table.deal
    if table.has_result and table.deals > 1:
        return [f"{count} × {scene.say(f'kind.{kind}')}" for kind, count in Counter(table.made[seat]).most_common()]
    made = [scene.faces(e.cards) for e in table.deal.events if isinstance(e, Declared | Grabbed) and e.seat == seat]
    per_line = 1 if scene.say.cards_as_words else 2
    return ["\u2003".join(made[start : start + per_line]) for start in range(0, len(made), per_line)]

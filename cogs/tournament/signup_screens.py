"""What a tournament shows before its start."""

from collections.abc import Sequence
from typing import Literal

from cogs.common.markup import shown_name
from cogs.common.table_options import duration_in_words, options_in_words
from cogs.table.clicks import Notify
from cogs.tournament.clicks import TournamentClick
from cogs.tournament.parts import and_more, interventions, verb_button
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, row, screen, text, timestamp
from data.language.voice import Voice
from engine.tournament.course import expected_length
from engine.tournament.signup import CHECK_IN_SECONDS, SHORTEST_CHECK_IN_SECONDS, is_before_check_in
from engine.tournament.state import MIN_ENTRANTS, Tournament

NEWEST_NAMES = 30
ROUNDED_TO_SECONDS = 5 * 60
DELAY_MINUTES = (15, 60)


def signup(tournament: Tournament) -> Screen:
    say, count = Voice(tournament.language), len(tournament.present)
    length = round(expected_length(tournament) / ROUNDED_TO_SECONDS) * ROUNDED_TO_SECONDS
    pitch = say("tournament.pitch", n=tournament.rounds, time=duration_in_words(say, length))
    final = say("tournament.final_each") if tournament.final_options != tournament.options else None
    return screen(
        box(
            text(f"## 🏆 {say('tournament.title')}", pitch),
            text(*_when(say, tournament), say("tournament.weekly") if tournament.weekly else None),
            divider(),
            text(*_entrants(say, tournament)),
            text(
                *interventions(say, tournament),
                f"-# {options_in_words(say, tournament.options)}",
                final and f"-# {final}",
            ),
            accent=Accent.GOLD,
        ),
        row(
            _join_button(say, tournament),
            verb_button(say, tournament, "leave"),
            verb_button(say, tournament, "start", Style.GO, enabled=count >= MIN_ENTRANTS),
        ),
        row(
            button(say("button.notify_on"), Notify("on").id),
            verb_button(say, tournament, "history"),
            verb_button(say, tournament, "organise"),
        ),
    )


def ping(tournament: Tournament, people: Sequence[int]) -> Screen:
    """For the last call. The mentions come last, since a phone's notification shows only the beginning."""
    say, call = Voice(tournament.language), tournament.calls[-1]
    mentions = " ".join(f"<@{user_id}>" for user_id in people)
    words = text(say(f"tournament.ping.{call}"), *_when(say, tournament), mentions)
    join, leave = _join_button(say, tournament, "ping"), verb_button(say, tournament, "leave", origin="ping")
    if call == "opened":
        buttons = [join, button(say("button.notify_off"), Notify("off").id)]
    else:
        buttons = [leave] if tournament.here_since is None else [join, leave]
    return Screen(screen(words, row(*buttons)).parts, pings=tuple(people))


def entered(say: Voice, tournament: Tournament) -> Screen:
    """The answer to Join or I'm here on a ping."""
    if is_before_check_in(tournament):
        return screen(text(say("tournament.own.listed"), *_when(say, tournament)))
    return screen(text(say("tournament.own.listed"), say("tournament.own.pinged_at_start")))


def delay_buttons(say: Voice, tournament: Tournament) -> list[Part]:
    """Each carries the time that it sets, so that a second tap moves nothing."""
    if tournament.stage != "signup" or tournament.starts_at is None:
        return []
    return [
        button(
            say("tournament.later", time=say("unit.minutes", n=minutes)),
            TournamentClick(tournament.id, "move", round(tournament.starts_at) + 60 * minutes).id,
        )
        for minutes in DELAY_MINUTES
    ]


def question_before_moving(say: Voice, tournament: Tournament, starts_at: float) -> Screen:
    words = say("tournament.ask_move", time=timestamp(starts_at, "F"))
    move = verb_button(say, tournament, "move", Style.PRIMARY, number=round(starts_at))
    return screen(text(words, say("tournament.moving_once") if tournament.weekly else None), row(move))


def question_before_starting(say: Voice, tournament: Tournament) -> Screen:
    """Entrants who expect a later start may well miss a short check-in."""
    to_answer = duration_in_words(say, SHORTEST_CHECK_IN_SECONDS)
    words = say("tournament.ask_start", when=timestamp(tournament.deadline), time=to_answer)
    return screen(text(words), row(verb_button(say, tournament, "start_now", Style.DANGER)))


def _when(say: Voice, tournament: Tournament) -> list[str]:
    """When it starts, and what it takes to be dealt in."""
    if starts := tournament.starts_at:
        when = say("tournament.starts", time=timestamp(starts, "F"), when=timestamp(starts))
    else:
        when = say("tournament.starts_by_hand")
    if tournament.here_since is not None:
        return [when, say("tournament.check_in_now")]
    if is_before_check_in(tournament):
        return [when, say("tournament.check_in_later", time=duration_in_words(say, CHECK_IN_SECONDS))]
    return [when]


def _entrants(say: Voice, tournament: Tournament) -> list[str | None]:
    def names(numbers: list[int]) -> str:
        newest = [shown_name(say, tournament.entrants[number].name) for number in numbers[-NEWEST_NAMES:]]
        return " ".join([", ".join(newest), *and_more(say, len(numbers) - NEWEST_NAMES)])

    awaited = tournament.awaited
    here = [number for number in tournament.present if number not in awaited]
    if awaited:
        heading = say("tournament.here", n=len(here), of=len(tournament.present))
    else:
        heading = say("tournament.players", n=len(here))
    return [
        f"**{heading}**",
        names(here),
        f"-# {say('tournament.not_here', names=names(awaited))}" if awaited else None,
        say("tournament.needs", n=MIN_ENTRANTS - len(here)) if len(here) < MIN_ENTRANTS else None,
    ]


def _join_button(say: Voice, tournament: Tournament, origin: Literal["", "ping"] = "") -> Part:
    """During check-in the one button serves both those who have signed up and those who have not."""
    label = say("tournament.button.join" if tournament.here_since is None else "tournament.check_in")
    return button(label, TournamentClick(tournament.id, "join", 0, origin).id, Style.PRIMARY)

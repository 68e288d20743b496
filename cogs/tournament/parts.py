"""The pieces that a tournament's screens share."""

from typing import Literal

from cogs.common.markup import shown_name
from cogs.tournament.clicks import TournamentClick, TournamentVerb
from cogs.transport.parts import Part, Style, button
from data.language.voice import Voice
from engine.tournament.state import FINAL_TABLE, Tournament

LATEST_INTERVENTIONS = 5


def verb_button(
    say: Voice,
    tournament: Tournament,
    verb: TournamentVerb,
    style: Style = Style.PLAIN,
    *,
    number: int = 0,
    origin: Literal["", "ping"] = "",
    enabled: bool = True,
) -> Part:
    click = TournamentClick(tournament.id, verb, number, origin)
    return button(say(f"tournament.button.{verb}"), click.id, style, enabled=enabled)


def interventions(say: Voice, tournament: Tournament) -> list[str]:
    """The latest things that organisers and moderators have done. A moved start is old news once play has begun."""
    lines = []
    for each in tournament.interventions[-LATEST_INTERVENTIONS:]:
        by = shown_name(say, each.by.name) if each.by else say("put_out.a_moderator")
        if each.act not in ("moved", "ended_round", "cancelled"):
            name = shown_name(say, each.whom.name if each.whom else "")
            lines.append(f"🛡️ {say(f'put_out.{each.act}', by=by, name=name)}")
        elif each.act != "moved" or tournament.stage == "signup":
            lines.append(f"🛡️ {say(f'tournament.by.{each.act}', by=by)}")
    for game in [game for game in tournament.games if game.is_void and not game.final][-LATEST_INTERVENTIONS:]:
        lines.append(f"🛡️ {say('tournament.void_game', round=game.round, table=game.number)}")
    return lines


def table_name(say: Voice, number: int) -> str:
    return say("tournament.final") if number == FINAL_TABLE else say("tournament.thread", table=number)


def and_more(say: Voice, left_out: int) -> list[str]:
    return [say("word.and_more", n=left_out)] if left_out > 0 else []

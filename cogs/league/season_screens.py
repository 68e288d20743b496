"""A season's announcement, and the list of past champions."""

from cogs.common.markup import shown_rating
from cogs.common.names import Names
from cogs.common.paging import page_buttons
from cogs.league.clicks import OpenChampions, OpenLeaderboard, TurnChampions
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, row, screen, text, timestamp
from data.language.voice import Voice
from data.store.league.champions import Champions, Medallist, Podium
from engine.rating import PROVISIONAL_MATCHES

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
NAMED_CHAMPIONS = 2  # a season's line names no more, so that ten seasons of shared titles fit one message


def announcement_screen(say: Voice, podium: Podium, role_note: str | None) -> Screen:
    names = Names(say, podium.medallists)
    lines = [_medal_line(names, medallist) for medallist in podium.medallists]
    if any(medallist.provisional for medallist in podium.medallists):
        lines.append(f"-# {say('standings.provisional', n=PROVISIONAL_MATCHES)}")
    return screen(
        box(
            text(f"### {say('season.over', number=podium.season)}"),
            text(*lines) or text(say("season.no_champion")),
            divider(),
            text(role_note, f"-# {say('season.next', number=podium.season + 1)}"),
            accent=Accent.GOLD,
        ),
        row(button(say("season.standings"), final_standings(podium.season).id), champions_button(say)),
    )


def final_standings(season: int) -> OpenLeaderboard:
    """The click on an announcement's first button, by which the announcement is recognised in its channel."""
    return OpenLeaderboard("rating", season)


def champions_button(say: Voice) -> Part:
    return button(say("season.champions"), OpenChampions().id)


def champions_screen(say: Voice, champions: Champions) -> Screen:
    names = Names(say, [champion for podium in champions.podiums for champion in podium.champions])
    lines = [
        f"{season_champions(say, podium, names)} · {timestamp(podium.closed_at, 'd')}" for podium in champions.podiums
    ]
    labels = say("standings.previous"), say("standings.next")
    return screen(
        box(text(f"### {say('season.champions')}"), text(*lines) or text(say("season.none_yet")), accent=Accent.GOLD),
        row(*page_buttons(labels, champions.number, champions.pages, lambda to: TurnChampions(number=to).id)),
    )


def season_champions(say: Voice, podium: Podium, names: Names | None = None) -> str:
    names = names or Names(say, podium.medallists)
    champions = podium.champions
    named = ", ".join(f"**{names.marked_up(champion)}**" for champion in champions[:NAMED_CHAMPIONS])
    more = f" +{len(champions) - NAMED_CHAMPIONS}" if len(champions) > NAMED_CHAMPIONS else ""
    return f"🏆 {say('standings.season', number=podium.season)}: {named}{more}"


def _medal_line(names: Names, medallist: Medallist) -> str:
    name = names.marked_up(medallist)
    rating = "" if medallist.rating is None else f" · {shown_rating(medallist.rating, medallist.provisional)}"
    return f"{'## ' if medallist.rank == 1 else ''}{MEDALS[medallist.rank]} {name}{rating}"

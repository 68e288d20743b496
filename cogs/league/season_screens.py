"""A season's announcement, and the list of past champions."""

from cogs.common.markup import shown_rating
from cogs.common.names import Names
from cogs.league.clicks import LeaderboardClick
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, row, screen, text, timestamp
from data.language.voice import Voice
from data.store.league.champions import Champions, Medallist, Podium
from engine.rating import PROVISIONAL_MATCHES

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
NAMED_CHAMPIONS = 2  # in a season's one line, so that ten seasons of shared titles fit a message


def announcement_screen(say: Voice, podium: Podium, role_note: str | None) -> Screen:
    names = Names(say, podium.medallists)
    lines = [_medal_line(names, medallist) for medallist in podium.medallists]
    if any(medallist.provisional for medallist in podium.medallists):
        lines.append(f"-# {say('standings.provisional', n=PROVISIONAL_MATCHES)}")
    return screen(
        box(
            text(f"### {say('season.over', number=podium.season)}"),
            text(*lines or [say("season.no_champion")]),
            divider(),
            text(role_note, f"-# {say('season.next', number=podium.season + 1)}"),
            accent=Accent.GOLD,
        ),
        row(button(say("season.standings"), final_standings(podium.season).id), champions_button(say)),
    )


def final_standings(season: int) -> LeaderboardClick:
    return LeaderboardClick("open", "rating", season)


def champions_button(say: Voice) -> Part:
    return button(say("season.champions"), LeaderboardClick("champions").id)


def champions_screen(say: Voice, champions: Champions) -> Screen:
    names = Names(say, [champion for podium in champions.podiums for champion in podium.champions])
    lines = [
        f"{season_champions(say, podium, names)} · {timestamp(podium.closed_at, 'd')}" for podium in champions.podiums
    ]

    def turn(label: str, to: int) -> Part:
        return button(label, LeaderboardClick("champions_page", choice=str(to)).id, enabled=0 <= to < champions.pages)

    back, on = turn(say("standings.previous"), champions.number - 1), turn(say("standings.next"), champions.number + 1)
    return screen(
        box(text(f"### {say('season.champions')}"), text(*lines or [say("season.none_yet")]), accent=Accent.GOLD),
        row(back, on) if champions.pages > 1 else None,
    )


def season_champions(say: Voice, podium: Podium, names: Names | None = None) -> str:
    names, champions = names or Names(say, podium.medallists), podium.champions
    named = ", ".join(f"**{names.marked_up(champion)}**" for champion in champions[:NAMED_CHAMPIONS])
    more = f" +{len(champions) - NAMED_CHAMPIONS}" if len(champions) > NAMED_CHAMPIONS else ""
    return f"🏆 {say('standings.season', number=podium.season)}: {named}{more}"


def _medal_line(names: Names, medallist: Medallist) -> str:
    name = names.marked_up(medallist)
    rating = "" if medallist.rating is None else f" · {shown_rating(medallist.rating, medallist.provisional)}"
    return f"{'## ' if medallist.rank == 1 else ''}{MEDALS[medallist.rank]} {name}{rating}"

"""A season's announcement, and the list of past champions."""

from msgspec.structs import replace

from cogs.common.markup import MEDALS, shown_name
from cogs.common.names import Names
from cogs.common.paging import page_buttons
from cogs.league.clicks import OpenChampions, OpenLeaderboard, TurnChampions
from cogs.transport.parts import Accent, Part, Screen, box, button, row, screen, text, timestamp
from data.language.voice import Voice
from data.store.league.champions import Champions, Medallist, Podium, Recap
from engine.rating import MATCHES_TO_RANK

NAMED_CHAMPIONS = 2  # a season's line names no more, so that ten seasons of shared titles fit one message


def announcement_screen(say: Voice, podium: Podium, recap: Recap, role_note: str | None, pings: list[int]) -> Screen:
    """It is one plain text, as every message that pings is."""
    names = Names(say, podium.medallists)
    medals = [_medal_line(names, medallist) for medallist in podium.medallists]
    words = text(
        f"### {say('season.over', number=podium.season)}",
        *medals or [say("season.no_champion", n=MATCHES_TO_RANK)],
        say("season.congratulations", names=" ".join(f"<@{user_id}>" for user_id in pings)) if pings else None,
        role_note,
        _recap_line(say, recap),
        f"-# {say('season.next', number=podium.season + 1)}",
    )
    buttons = row(button(say("season.standings"), final_standings(podium.season).id), champions_button(say))
    return replace(screen(words, buttons), pings=tuple(pings))


def _recap_line(say: Voice, recap: Recap) -> str | None:
    facts = [say("season.players", n=recap.players)]
    for key, feat in ("season.most_wins", recap.most_wins), ("season.best_climb", recap.best_climb):
        if feat:
            facts.append(say(key, name=shown_name(say, feat.name), amount=feat.amount))
    return " · ".join(facts) if recap.players else None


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
    rating = "" if medallist.rating is None else f" · {medallist.rating}"
    return f"{'## ' if medallist.rank == 1 else ''}{MEDALS[medallist.rank]} {name}{rating}"

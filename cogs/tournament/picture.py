"""The picture of a tournament's end."""

from typing import NamedTuple
from zlib import crc32

from data.language.names import player_name
from data.language.voice import Voice
from data.pictures.placings import Placing, in_words
from engine.tournament.standings import final_places
from engine.tournament.state import Tournament

PLACES = 10


class Picture(NamedTuple):
    name: str
    content: bytes
    words: str


def final_placings(tournament: Tournament) -> list[Placing]:
    """A finalist's score is their points in the final. Empty unless there is a champion."""
    say, placings = Voice(tournament.language), []
    for row in final_places(tournament)[:PLACES]:
        name = player_name(say, tournament.entrants[row.entrant].name)
        if row.final_points is None:
            placings.append(Placing(row.place, name, note=say("picture.rounds_score", score=row.score)))
        else:
            placings.append(Placing(row.place, name, str(row.final_points)))
    return placings


def draw_ending(tournament: Tournament, server: str) -> Picture:
    from data.pictures.lettering import in_title  # Pillow is loaded only when first needed
    from data.pictures.ranking import ranking_png

    say, placings = Voice(tournament.language), final_placings(tournament)
    champions = [placing.name for placing in placings if placing.rank == 1]
    title = say("tournament.champion", name=in_title(champions[0])) if len(champions) == 1 else say("tournament.shared")
    subtitle = say("picture.tournament", n=len(final_places(tournament)))
    if placings[0].score:
        subtitle += f" · {say('picture.final_points')}"
    content = ranking_png(server, title, subtitle, placings)
    # A message is edited only if its parts differ, and those hold the file's name but not its content.
    return Picture(f"dimnjak-tournament-{crc32(content):08x}.png", content, in_words(f"{title} {subtitle}", placings))

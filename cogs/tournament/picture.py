"""The picture of a tournament's end."""

from typing import NamedTuple
from zlib import crc32

from data.language.names import player_name
from data.language.voice import Voice
from data.pictures.placings import Placing, in_words
from engine.tournament.standings import final_places, is_decided
from engine.tournament.state import Tournament

PLACES = 10


class Picture(NamedTuple):
    name: str
    content: bytes
    words: str


def final_points(tournament: Tournament) -> dict[int, int]:
    """By entrant. Empty unless a final decided it."""
    if not is_decided(tournament):
        return {}
    final = tournament.games[-1]
    return {entrant: finish.points for entrant, finish in zip(final.seats, final.finishes, strict=True)}


def final_placings(tournament: Tournament) -> list[Placing]:
    """A finalist's score is their points in the final. Empty unless there is a champion."""
    if not (rows := final_places(tournament)[:PLACES]):
        return []
    say, points = Voice(tournament.language), final_points(tournament)
    placings = []
    for place, row in enumerate(rows, 1):
        in_rounds = row.entrant not in points and not tournament.games[0].final
        note = say("picture.rounds_score", score=row.score) if in_rounds else ""
        name = player_name(say, tournament.entrants[row.entrant].name)
        placings.append(Placing(place, name, str(points.get(row.entrant, "")), note))
    return placings


def draw_ending(tournament: Tournament, server: str) -> Picture:
    from data.pictures.lettering import in_title  # Pillow is loaded only when first needed
    from data.pictures.ranking import ranking_png

    say, placings = Voice(tournament.language), final_placings(tournament)
    title = say("tournament.champion", name=in_title(placings[0].name))
    subtitle = say("picture.tournament", n=len(final_places(tournament)))
    if placings[0].score:
        subtitle += f" · {say('picture.final_points')}"
    content = ranking_png(server, title, subtitle, placings)
    # A message is edited only if its parts differ, and those hold the file's name but not its content.
    return Picture(f"dimnjak-tournament-{crc32(content):08x}.png", content, in_words(f"{title} {subtitle}", placings))

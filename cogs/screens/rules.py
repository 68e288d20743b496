"""The rules on one screen."""

from cogs.screens.markup import Faces
from cogs.screens.parts import Screen, Style, box, button, divider, route, row, screen, text
from data.language.voice import Voice

EXAMPLES = {
    "suit": ("2H", "6H", "9H", "KH"),
    "rank": ("8S", "8H", "8D", "8C"),
    "run": ("3S", "4H", "5C", "6D"),
    "pair_run": ("3S", "3H", "4D", "5C"),
    "short_run": ("2S", "2H", "2C", "3D"),
}


def rules(say: Voice, faces: Faces) -> Screen:
    examples = {name: faces(cards) for name, cards in EXAMPLES.items()}
    return screen(
        box(
            text(say("rules.turn")),
            divider(),
            text(say("rules.combinations", **examples)),
            divider(),
            text(say("rules.calls")),
        ),
        row(button(say("button.tutorial"), route("learn", say.language), Style.GO)),
    )

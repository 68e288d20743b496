"""Builds the welcome, the rules and the tutorial."""

from cogs.common.feature import Feature
from cogs.common.languages import VoiceFor
from cogs.common.markup import CardFaces
from cogs.learning.rules import Rules
from cogs.learning.tutorial import Tutorial
from cogs.learning.welcome import Welcome
from cogs.transport.transport import Transport
from data.store.core.people import People
from data.store.core.servers import Servers


def build(*, transport: Transport, voice: VoiceFor, servers: Servers, people: People, faces: CardFaces) -> Feature:
    welcome = Welcome(transport, servers, people)
    rules = Rules(answers=transport.answers, voice=voice, faces=faces, people=people)
    tutorial = Tutorial(transport.answers, faces, people)
    return Feature(cogs=[welcome, rules], click_handlers=[welcome.on_click, rules.on_click, tutorial.on_click])

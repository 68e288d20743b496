"""Imported by the process from which bots are forked, so that what every start of bot.py repeats is done once.

`cogs.host.serve` is left out: it takes its event loop and its randomness on import, and each run has its own.
"""

import gc
from importlib import import_module

from tests.support.wire import launcher

launcher.follow_offsets()  # first, since the bot's modules keep references to the clocks

for name in ("cogs.host.wiring", "cogs.host.doctor.start", "uvloop"):
    import_module(name)

voice = import_module("data.language.voice")
voice.language_names()  # which reads every catalogue
for card in import_module("engine.cards").DECK:
    import_module("data.pictures.cards").card_png(card)

gc.freeze()  # or each fork's first collection would copy every page

"""The wheel's `dimnjak/__init__.py`. Its folder holds what the checkout's top level does, and is imported likewise."""

import sys
from pathlib import Path


def main() -> None:
    # First on the path, ahead of any other `console` or `data`. The search process inherits the path.
    sys.path.insert(0, str(Path(__file__).parent))
    import bot

    bot.main()

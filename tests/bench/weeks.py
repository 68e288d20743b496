"""Four weeks of the default night, at 10 s a move: uv run python -m tests.bench.weeks [SEED]"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.club import open_club
from tests.support.weeks import four_weeks


async def main(seed):
    with TemporaryDirectory() as folder:
        async with open_club(Path(folder), seed) as club:
            nights, notifications = await four_weeks(club)
    print(*nights, sep="\n")
    for name, counts in notifications.items():
        print(name, sum(counts.values()), counts)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 0))

"""Draws each kind of picture with awkward names, and times it.

uv run python -m tests.bench.pictures FOLDER [LANGUAGE]
"""

import sys
import time
from pathlib import Path
from statistics import median

from data.language.voice import Voice
from tests.support.gallery import gallery

SAMPLES = 30


def main(folder, language="en"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    print("| Picture | First ms | Median ms | Worst ms | kB |\n|---|---|---|---|---|")
    for name, draw in gallery(Voice(language)).items():
        times = []
        for _ in range(1 + SAMPLES):
            start = time.process_time()
            png = draw()
            times.append(1000 * (time.process_time() - start))
        Path(folder, f"{name}.png").write_bytes(png)
        print(f"| {name} | {times[0]:.0f} | {median(times[1:]):.0f} | {max(times[1:]):.0f} | {len(png) / 1000:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])

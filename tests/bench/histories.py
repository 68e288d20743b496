"""The long run of the search over the histories of tables. It fails if any history breaks a rule.

uv run python -m tests.bench.histories [--steps 1000000] [--seed 0]
"""

import argparse
import json
import sys

from tests.support.histories import search


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    counts, faults = search(arguments.steps, arguments.seed)
    found = {": ".join(fault): {"histories": len(names), "first": names[0]} for fault, names in faults.items()}
    print(json.dumps({"counts": counts, "faults": found}, indent=2, sort_keys=True))
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

"""What earlier releases wrote."""

from pathlib import Path

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").iterdir())
FIRST = RELEASES[0]
BEFORE_3_0 = RELEASES[:2]  # Their tables had another shape, and their ratings another rule.

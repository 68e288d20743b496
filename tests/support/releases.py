"""What earlier releases wrote."""

from pathlib import Path

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").iterdir())
FIRST = RELEASES[0]

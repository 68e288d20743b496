"""What earlier releases wrote."""

from pathlib import Path

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").iterdir())
FIRST = RELEASES[0]
# Their tables had another shape, and their ratings another rule.
BEFORE_3_0 = [release for release in RELEASES if release.name.startswith(("1.", "2."))]

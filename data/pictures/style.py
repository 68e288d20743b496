"""The colours and sizes of every picture. They have their own dark ground, so they read in both of Discord's themes."""

WIDTH = 720  # a little over twice a phone's message
MARGIN = 32
LEFT, RIGHT, MIDDLE = MARGIN, WIDTH - MARGIN, WIDTH // 2

# Type sizes. Nothing below SMALL is legible on a phone.
SMALL, BODY, LARGE, TITLE = 24, 28, 34, 40

GROUND, PANEL, GRID = "#191c26", "#262b39", "#3a4152"
INK, FAINT = "#f7f3ea", "#aab1c2"
BRICK, MORTAR = "#b5482e", "#9c3b25"
GOLD, SILVER, BRONZE = "#f5bd42", "#c9d0dc", "#dc9660"
GOOD, BAD = "#5fd68b", "#ff8078"
MEDALS = {1: GOLD, 2: SILVER, 3: BRONZE}

# By seat. Not everyone can tell eleven colours apart, so each should stand beside a name.
PLAYERS = (
    "#ffb03a",
    "#56b4f5",
    "#f272a6",
    "#e9e6dc",
    "#4fd18b",
    "#a98bff",
    "#ff6347",
    "#e3ea52",
    "#3fe0dc",
    "#b58a63",
    "#8494b0",
)


def tint(colour: str, strength: float, ground: str = GROUND) -> str:
    """The colour as it looks when laid thinly over the ground."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(over * strength + under * (1 - strength)) for over, under in channels).hex()

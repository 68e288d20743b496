"""Tops of decks for `Club.seat`: each seat's hand, the centre, then the reserve."""

# For three. The first seat completes a run by giving KC for 4C. Nobody else can score soon.
THREE = "3S 4H 5D KC  2C 7D 9S KH  2D 7C 9H JS  4C 8D 10C QD  9C 10H AD 6D"
# For three. The last seat holds a run from the start.
THREE_WITH_A_RUN = "3S 4H 5D KC  2C 7D 9S KH  6S 7C 7H 8S  4C 8D 10C QD  9C 10H AD 6D"
# For eleven. The first seat's Sulundar draws the last four cards, and so starts a Grabac of 48.
ELEVEN = "3H 4S 5D 6C"

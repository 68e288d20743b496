"""Tops of decks for `Club.seat`: each seat's hand, the centre, then the reserve."""

# For three. The first seat completes a run by giving KC for 4C. Nobody else can score soon.
THREE = "3S 4H 5D KC  2C 7D 9S KH  2D 7C 9H JS  4C 8D 10C QD  9C 10H AD 6D"
# For three. The last seat holds a run from the start.
THREE_WITH_A_RUN = "3S 4H 5D KC  2C 7D 9S KH  6S 7C 7H 8S  4C 8D 10C QD  9C 10H AD 6D"
# For eleven. The first seat's Sulundar draws the last four cards, and so starts a Grabac of 48.
ELEVEN = "3H 4S 5D 6C"
# For two. The second seat can declare four runs in a row, for 8 points. The first cannot score soon.
SECOND_LEADS = "2C 7D 9S KH  3S 4H 5D 6C  2D 7C 10H KS  3H 4S 5C 6D  3D 4C 5S 6H  3C 4D 5H 6S  AD 8C 10D QS"
# Every hand is one rank, so one player can declare until the reserve is empty. A duel's pool is the 2s, 3s and kings.
ALL_RANKS = " ".join(rank + suit for rank in ("A", *map(str, range(2, 11)), "J", "Q", "K") for suit in "SHDC")

"""Finished deals and matches, and the ratings, leaderboards and stats drawn from them."""

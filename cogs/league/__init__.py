"""Leaderboards, seasons, champions, players' stats and the picture of a result."""

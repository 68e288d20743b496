"""Leaderboards on request and live in a channel, the close of seasons, and champions."""

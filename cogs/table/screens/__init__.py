"""Screens: pure functions from a view to a Discord message."""

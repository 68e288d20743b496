"""Getting interactions from Discord, and screens to it: the cheapest way, newest first. It knows no game."""

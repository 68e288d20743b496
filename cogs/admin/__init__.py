"""For those who manage a server: its settings, and voids, bars and resets with their log."""

"""`/dimnjak replay` and the Review button."""

"""What people type and press at a table, turned into the engine's events."""

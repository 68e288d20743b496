"""Live tables: their commands, buttons, clocks and messages."""

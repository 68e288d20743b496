"""A table: who sits at it, its match of deals, and its clocks. Each step is pure and may raise `Refused`."""

"""Running tables: the engine's only async part. It is given a store, a clock and randomness, and others subscribe."""

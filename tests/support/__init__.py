"""What tests and benchmarks share: the two Discords, the simulated players, and independent checkers."""

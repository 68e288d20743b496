"""Daily puzzles, and people's attempts at them."""

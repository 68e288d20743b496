"""The daily puzzle: sixteen cards, and one way to clear them in four combinations."""

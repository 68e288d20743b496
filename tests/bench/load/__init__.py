"""The load benchmark of docs/figures.md."""

"""The load benchmark of docs/performance.md."""

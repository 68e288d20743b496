"""Tables and tournaments as they run: locks, commits, timers, and the computers' moves."""

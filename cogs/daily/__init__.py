"""The daily puzzle, its list and its morning post."""

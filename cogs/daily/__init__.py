"""The daily puzzle. Its list and its morning post are among the leaderboards."""

"""The report on a finished deal: how the chances went, and verdicts on a player's moves."""

"""The game. No Discord, storage or wording; time and randomness are handed in."""

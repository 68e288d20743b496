"""`bot.py doctor`, and the checks of a normal start. Its words are for the host, in English."""

"""For a newcomer: the welcome, the rules and the tutorial."""

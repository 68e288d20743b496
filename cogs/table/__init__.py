"""A table in Discord: its commands and buttons, which messages it has, and their screens."""

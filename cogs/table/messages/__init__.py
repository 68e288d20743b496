"""A table's messages in Discord: one class for each kind, and what keeps them up to date."""

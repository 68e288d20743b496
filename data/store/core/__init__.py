"""The database file, its migrations and backups, and the settings of servers and people."""

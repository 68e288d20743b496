"""`/dimnjak-admin`: voids, bars, resets and their log."""

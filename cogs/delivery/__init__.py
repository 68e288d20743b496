"""Getting screens to Discord: the cheapest way, newest first, within the rate limit."""

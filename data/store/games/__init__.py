"""Running tables and tournaments, and the results that they leave."""

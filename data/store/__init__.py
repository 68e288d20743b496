"""The database: live tables, servers, results, and the ratings, leaderboards and stats drawn from them."""

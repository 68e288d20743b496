-- Every match is rated by one rule.
ALTER TABLE matches DROP COLUMN forfeits_cost;
-- False for someone who had recently erased themselves. The match is rated among the others.
ALTER TABLE match_seats ADD COLUMN rated INTEGER NOT NULL DEFAULT TRUE;

-- A running total: the rating that a player has won from a rival, less what they have lost to them.
CREATE TABLE winnings (
    player INTEGER NOT NULL,
    opponent INTEGER NOT NULL, -- stays when they are erased, as their seats do
    net REAL NOT NULL,
    PRIMARY KEY (player, opponent)
) WITHOUT ROWID;
ALTER TABLE rating_changes ADD COLUMN capped INTEGER NOT NULL DEFAULT FALSE;

-- Those of its `matches` that were `played`, since any reset. A place in a season takes a few.
ALTER TABLE standings ADD COLUMN played INTEGER NOT NULL DEFAULT 0;
-- A closed season in which nobody's rating had settled ranked the provisional ones, and goes on doing so.
UPDATE standings SET rating_order = rating WHERE (guild_id, period) IN (
    SELECT guild_id, period FROM closed_seasons JOIN standings USING (guild_id)
    WHERE period = 'season-' || number AND rating IS NOT NULL GROUP BY guild_id, period HAVING min(provisional)
);

-- The ratings are not worked out here, so that this file never depends on the code that does it.
-- The bot does that for the servers in this table when it starts, by whatever rule it then has.
INSERT OR IGNORE INTO recomputations SELECT guild_id FROM servers WHERE guild_id IN (SELECT guild_id FROM matches);

-- The tournament as it ended, as JSON in which each entrant is a number in `players`, so that a void can place them anew.
ALTER TABLE tournaments ADD COLUMN course TEXT;

-- All that an erasure leaves of a person, for a while, so that erasing buys no new rating and no second try at a puzzle.
DROP TABLE spent_attempts;
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY,
    user_hash BLOB NOT NULL UNIQUE,
    expires_at REAL NOT NULL,
    last_puzzle INTEGER NOT NULL -- the latest date whose puzzle they had opened, or 0
);
CREATE TABLE erasure_key (key BLOB NOT NULL);
INSERT INTO erasure_key VALUES (randomblob(32));

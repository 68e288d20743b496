CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    language TEXT,
    time_zone TEXT NOT NULL DEFAULT 'UTC',
    options BLOB NOT NULL DEFAULT '{}',
    removed_at REAL -- when the bot was found to be gone from the server
);

-- The open season is the one after the last of these.
CREATE TABLE closed_seasons (
    guild_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    closed_at REAL NOT NULL,
    PRIMARY KEY (guild_id, number)
) WITHOUT ROWID;

-- A person in one server. No other table below holds a Discord user id or a person's name, so deleting
-- this row erases them from every result. AUTOINCREMENT keeps a newcomer from inheriting their number.
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (user_id, guild_id)
);

-- The truth: finished deals and matches. Each keeps the periods it fell in when it was played.

CREATE TABLE deals (
    id INTEGER PRIMARY KEY,
    match_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    finished_at REAL NOT NULL,
    periods TEXT NOT NULL, -- a JSON array; empty with an added computer player, which counts for stats alone
    record BLOB NOT NULL, -- the game record without names, deflated
    UNIQUE (match_id, number)
);
CREATE INDEX deals_by_channel ON deals (guild_id, channel_id);

CREATE TABLE deal_seats (
    deal INTEGER NOT NULL REFERENCES deals ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    player INTEGER,
    computer_name TEXT,
    points INTEGER NOT NULL,
    suits INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    grabs INTEGER NOT NULL,
    wrong_grabs INTEGER NOT NULL,
    PRIMARY KEY (deal, seat)
) WITHOUT ROWID;
CREATE INDEX deal_seats_by_player ON deal_seats (player);

CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    match_id TEXT NOT NULL UNIQUE,
    guild_id INTEGER NOT NULL,
    finished_at REAL NOT NULL,
    periods TEXT NOT NULL -- as in deals; empty means unrated
);
CREATE INDEX matches_by_server ON matches (guild_id);

CREATE TABLE match_seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    player INTEGER,
    points INTEGER NOT NULL,
    place INTEGER NOT NULL,
    forfeited INTEGER NOT NULL,
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;
CREATE INDEX match_seats_by_player ON match_seats (player);

-- Running totals, so that no query grows with history. All can be rebuilt from the tables above.

CREATE TABLE careers (
    player INTEGER PRIMARY KEY,
    matches INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    streak INTEGER NOT NULL DEFAULT 0,
    best_streak INTEGER NOT NULL DEFAULT 0,
    deals INTEGER NOT NULL DEFAULT 0,
    points INTEGER NOT NULL DEFAULT 0,
    suits INTEGER NOT NULL DEFAULT 0,
    ranks INTEGER NOT NULL DEFAULT 0,
    runs INTEGER NOT NULL DEFAULT 0,
    grabs INTEGER NOT NULL DEFAULT 0,
    wrong_grabs INTEGER NOT NULL DEFAULT 0,
    rated_matches INTEGER NOT NULL DEFAULT 0,
    mu REAL,
    sigma REAL
);

CREATE TABLE rating_changes (
    player INTEGER NOT NULL,
    match INTEGER NOT NULL,
    before INTEGER NOT NULL,
    after INTEGER NOT NULL,
    provisional INTEGER NOT NULL,
    PRIMARY KEY (player, match)
) WITHOUT ROWID;

-- One row for each pair who have met, with player < rival.
CREATE TABLE rivalries (
    player INTEGER NOT NULL,
    rival INTEGER NOT NULL,
    ahead INTEGER NOT NULL,
    level INTEGER NOT NULL,
    behind INTEGER NOT NULL,
    PRIMARY KEY (player, rival)
) WITHOUT ROWID;
CREATE INDEX rivalries_by_rival ON rivalries (rival);

CREATE TABLE standings (
    player INTEGER NOT NULL,
    period TEXT NOT NULL,
    guild_id INTEGER NOT NULL,
    matches INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    points INTEGER NOT NULL DEFAULT 0,
    grabs INTEGER NOT NULL DEFAULT 0,
    rating INTEGER, -- after the player's last match in the period
    provisional INTEGER NOT NULL DEFAULT 1,
    rating_gain INTEGER NOT NULL DEFAULT 0,
    rating_order INTEGER, -- the rating, lowered while provisional so that it ranks after every settled one
    PRIMARY KEY (player, period)
) WITHOUT ROWID;
CREATE INDEX standings_by_rating ON standings (guild_id, period, rating_order DESC);
CREATE INDEX standings_by_wins ON standings (guild_id, period, wins DESC);
CREATE INDEX standings_by_points ON standings (guild_id, period, points DESC);
CREATE INDEX standings_by_grabs ON standings (guild_id, period, grabs DESC);

-- Unknown for an earlier match that ended before any of its deals did.
ALTER TABLE matches ADD COLUMN channel_id INTEGER;
UPDATE matches SET channel_id = (SELECT channel_id FROM deals WHERE deals.match_id = matches.match_id);
CREATE INDEX matches_by_channel ON matches (guild_id, channel_id);
CREATE INDEX deals_by_server ON deals (guild_id);

-- Follows the bars in `admin_actions`, so that lists need no hashing.
ALTER TABLE players ADD COLUMN barred INTEGER NOT NULL DEFAULT FALSE;

-- The admins' log. With the results it is the truth: an action is in force until it has `undone_at`.
-- People appear by their number in `players`, so an erasure leaves them nameless here too.
CREATE TABLE admin_actions (
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL, -- void, bar or reset
    made_at REAL NOT NULL,
    made_by INTEGER NOT NULL,
    undone_at REAL,
    undone_by INTEGER,
    match_id TEXT, -- of a void
    player INTEGER, -- of a bar, and of a reset unless it is the whole server's
    user_hash BLOB, -- of a bar, while it is in force
    after_match INTEGER, -- of a reset: the server's latest match at the time
    periods TEXT, -- of a reset: those under way at the time, as in `matches`
    PRIMARY KEY (guild_id, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX voids ON admin_actions (match_id) WHERE match_id IS NOT NULL AND undone_at IS NULL;
CREATE UNIQUE INDEX bars ON admin_actions (user_hash) WHERE user_hash IS NOT NULL;

-- Each server has its own key for `user_hash`, so one person's bars in two servers look unrelated.
CREATE TABLE bar_keys (
    guild_id INTEGER PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    key BLOB NOT NULL
);

-- Servers whose totals do not yet follow their latest action. No season of theirs closes meanwhile.
CREATE TABLE recomputations (
    guild_id INTEGER PRIMARY KEY REFERENCES servers ON DELETE CASCADE
);

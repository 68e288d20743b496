-- Made at random when the first puzzle is needed. Every puzzle is derived from it.
CREATE TABLE puzzle_secret (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    secret BLOB NOT NULL
);

-- Each date's puzzle, from when it is first needed. A day is a date's ordinal, with 0001-01-01 as 1.
CREATE TABLE puzzles (
    day INTEGER PRIMARY KEY,
    layout TEXT NOT NULL,
    pool TEXT NOT NULL UNIQUE -- the same cards in order
);

-- Someone who has opened a puzzle. Attempts belong to no server, and name a person only through this row.
CREATE TABLE puzzlers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL UNIQUE
);

CREATE TABLE puzzle_attempts (
    puzzler INTEGER NOT NULL,
    practice INTEGER NOT NULL, -- only a person's latest practice is kept
    day INTEGER NOT NULL,
    started_at REAL NOT NULL,
    grabs TEXT NOT NULL DEFAULT '[]',
    ending TEXT, -- NULL also once it has expired, which the time alone decides
    seconds INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (puzzler, practice, day)
) WITHOUT ROWID;

-- Who opened a date's puzzle in which server.
CREATE TABLE puzzle_entries (
    guild_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    player INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, player)
) WITHOUT ROWID;
CREATE INDEX puzzle_entries_by_player ON puzzle_entries (player);

-- What an erasure leaves of an attempt until its date is over, so that it cannot buy a second one.
CREATE TABLE spent_attempts (
    day INTEGER NOT NULL,
    user_hash BLOB NOT NULL,
    PRIMARY KEY (day, user_hash)
) WITHOUT ROWID;

CREATE TABLE morning_posts (
    guild_id INTEGER PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    channel_id INTEGER, -- NULL while it is switched off
    posted_day INTEGER NOT NULL DEFAULT 0
);

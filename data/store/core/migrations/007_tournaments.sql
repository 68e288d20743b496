-- Each running tournament as one JSON snapshot, with where its message is.
CREATE TABLE live_tournaments (
    channel_id INTEGER PRIMARY KEY,
    snapshot BLOB NOT NULL,
    messages BLOB NOT NULL DEFAULT '{}'
);

-- How each of its tables ended, written in that table's own commit. It names nobody.
CREATE TABLE tournament_reports (
    channel_id INTEGER NOT NULL,
    table_id TEXT NOT NULL,
    report BLOB NOT NULL,
    PRIMARY KEY (channel_id, table_id)
) WITHOUT ROWID;

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    finished_at REAL NOT NULL,
    players INTEGER NOT NULL
);
CREATE INDEX tournaments_by_server ON tournaments (guild_id);

CREATE TABLE tournament_places (
    tournament INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    place INTEGER NOT NULL,
    player INTEGER,
    score INTEGER NOT NULL,
    PRIMARY KEY (tournament, place)
) WITHOUT ROWID;
CREATE INDEX tournament_places_by_player ON tournament_places (player);

-- Those who have asked to be pinged when a table opens in a channel.
CREATE TABLE notified (
    id INTEGER PRIMARY KEY,
    channel_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    pinged_at REAL NOT NULL DEFAULT 0,
    UNIQUE (channel_id, user_id)
);

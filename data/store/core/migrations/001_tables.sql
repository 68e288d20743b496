-- Each live table as one JSON snapshot, with where its messages are.
CREATE TABLE live_tables (
    channel_id INTEGER PRIMARY KEY,
    snapshot BLOB NOT NULL,
    messages BLOB NOT NULL
);

-- Opening a DM costs a request, so each person's is opened once.
CREATE TABLE dm_channels (
    user_id INTEGER PRIMARY KEY,
    channel_id INTEGER NOT NULL
);

-- What the bot remembers about itself, such as which commands it has registered.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

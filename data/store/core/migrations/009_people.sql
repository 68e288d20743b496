-- What a person has chosen for themselves, in every server. No row means the defaults.
CREATE TABLE preferences (
    user_id INTEGER PRIMARY KEY,
    chosen BLOB NOT NULL
);

-- Each person's record against each level of the computer, wherever they played.
CREATE TABLE ladder (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL,
    level TEXT NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    UNIQUE (user_id, level)
);

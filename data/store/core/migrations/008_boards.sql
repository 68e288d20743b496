ALTER TABLE players ADD COLUMN username TEXT NOT NULL DEFAULT ''; -- tells namesakes apart; empty until it is known
ALTER TABLE players ADD COLUMN departed INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN checked_at REAL NOT NULL DEFAULT 0; -- when Discord was last asked if they are a member
-- Its condition is UNLISTED in leaderboard.py, word for word.
CREATE INDEX players_unlisted ON players (guild_id) WHERE departed OR barred;

-- A server that has anything to be kept up in the background.
CREATE TABLE leagues (
    guild_id INTEGER PRIMARY KEY,
    open_month TEXT, -- the season closes when this month is over; NULL if seasons close only by hand
    channel_id INTEGER, -- where a close is announced
    unannounced INTEGER, -- a closed season's number
    role_id INTEGER, -- the champion's
    chooser_role_id INTEGER -- the highest role of the admin who chose it; NULL for the server's owner
);

CREATE TABLE live_leaderboards (
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    measure TEXT NOT NULL,
    period TEXT NOT NULL,
    message_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, channel_id, measure, period)
) WITHOUT ROWID;

-- As it stood at the close. Rank 1 is a champion.
CREATE TABLE podiums (
    guild_id INTEGER NOT NULL,
    season INTEGER NOT NULL,
    player INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season, player)
) WITHOUT ROWID;

INSERT INTO podiums SELECT guild_id, number, player, rank FROM (
    SELECT guild_id, number, player, rank() OVER best AS rank,
        row_number() OVER (PARTITION BY guild_id, number ORDER BY rating_order DESC, player) AS position
    FROM closed_seasons JOIN standings USING (guild_id)
    WHERE period = 'season-' || number AND rating_order IS NOT NULL
    WINDOW best AS (PARTITION BY guild_id, number ORDER BY rating_order DESC)
) WHERE rank <= 3 AND position <= 10;

-- Without a privileged intent the bot cannot list a role's members, so it remembers whom it gave one.
CREATE TABLE role_holders (
    player INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    given INTEGER NOT NULL, -- false while the request may or may not have arrived
    PRIMARY KEY (player, role_id)
) WITHOUT ROWID;
CREATE INDEX role_holders_by_server ON role_holders (guild_id);

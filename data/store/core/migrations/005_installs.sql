-- A place that is played in without the bot cannot remove it, so its data goes after a year without play.
ALTER TABLE servers ADD COLUMN has_bot INTEGER NOT NULL DEFAULT TRUE;
ALTER TABLE servers ADD COLUMN played_at REAL;

UPDATE servers SET played_at = (SELECT max(finished_at) FROM deals WHERE deals.guild_id = servers.guild_id);
-- One that has played since the bot was found missing never had it.
UPDATE servers SET has_bot = FALSE, removed_at = NULL WHERE removed_at > 0 AND played_at > removed_at;

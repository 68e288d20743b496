-- A match that is not `played` ended too early to count for anyone but those who forfeited it.
ALTER TABLE matches ADD COLUMN played INTEGER NOT NULL DEFAULT TRUE;
-- Without `forfeits_cost` a match is rated by its places alone, as those already stored were.
ALTER TABLE matches ADD COLUMN forfeits_cost INTEGER NOT NULL DEFAULT FALSE;

-- Live tables. Whoever left a rated match was promised that they could come back, so they are only away.
CREATE TEMP VIEW readable AS
SELECT channel_id, CAST(snapshot AS TEXT) AS old FROM live_tables WHERE CASE WHEN json_valid(CAST(snapshot AS TEXT))
THEN (SELECT min(type = 'object') FROM json_each(CAST(snapshot AS TEXT), '$.players')) END;

UPDATE live_tables SET snapshot = CAST(json_set(
    json_remove(old, '$.active_at', '$.played_at', '$.ready', '$.stop_votes'),
    '$.lot', random() & 0x7FFFFFFFFFFFFFFF,
    '$.players', json(( -- newer SQLite takes a subquery's JSON for plain text
        SELECT json_group_array(json_set(
            json_remove(value, '$.away', '$.left', '$.missing_since'),
            '$.presence', CASE
                WHEN json_extract(value, '$.left') AND (json_extract(value, '$.id') < 0 OR EXISTS (
                    SELECT 1 FROM json_each(old, '$.players') AS other
                    WHERE json_extract(other.value, '$.level') IS NOT NULL
                )) THEN 'resigned'
                WHEN json_extract(value, '$.away') THEN 'away'
                ELSE 'here'
            END,
            '$.absence', coalesce(json_extract(value, '$.away'), 0),
            '$.deserted', json(iif(
                json_extract(value, '$.left') OR json_extract(value, '$.away')
                    AND json_extract(value, '$.missing_since') < json_extract(old, '$.played_at'),
                'true', 'false'
            )),
            '$.vote', 2 * (seat.key IN (SELECT value FROM json_each(old, '$.stop_votes'))),
            '$.ready_at', iif(
                json_extract(old, '$.stage') = 'call' AND seat.key IN (SELECT value FROM json_each(old, '$.ready')),
                json_extract(old, '$.since'), NULL
            )
        )) FROM json_each(old, '$.players') AS seat
    ))
) AS BLOB)
FROM readable WHERE readable.channel_id = live_tables.channel_id;

DROP VIEW readable;

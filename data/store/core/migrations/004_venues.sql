-- A live table names its place with one string.
CREATE TEMP VIEW readable AS
SELECT channel_id, old, json_extract(old, '$.guild_id') || '/' || channel_id AS venue
FROM (SELECT channel_id, CAST(snapshot AS TEXT) AS old FROM live_tables)
WHERE CASE WHEN json_valid(old) THEN json_type(old, '$.guild_id') = 'integer' END;

UPDATE live_tables SET snapshot = CAST(json_set(
    json_remove(old, '$.guild_id', '$.channel_id', '$.outcome.guild_id'),
    iif(json_type(old, '$.outcome') = 'object', '$.outcome.venue', '$.venue'), venue, '$.venue', venue
) AS BLOB)
FROM readable WHERE readable.channel_id = live_tables.channel_id;

DROP VIEW readable;

-- Its messages are listed by kind, in place of keys such as "dm:123" and "sheet:1.2.buttons:0".
CREATE TEMP VIEW places AS
SELECT channel_id, value AS place, substr(key, 1, instr(key || ':', ':') - 1) AS kind,
    substr(key, instr(key || ':', ':') + 1) AS rest
FROM live_tables, json_each(iif(json_valid(CAST(messages AS TEXT)), CAST(messages AS TEXT), '{}'), '$.places');

UPDATE live_tables SET messages = CAST(json_set(
    json_remove(CAST(messages AS TEXT), '$.places'),
    '$.messages', json(( -- newer SQLite takes a subquery's JSON for plain text
        SELECT json_group_array(json_array(CASE kind
            WHEN 'board' THEN json_array('Board')
            WHEN 'ping' THEN json_array('Ping', CAST(rest AS INTEGER))
            WHEN 'sheet' THEN json_array(
                'Sheet', substr(rest, 1, instr(rest, ':') - 1), CAST(substr(rest, instr(rest, ':') + 1) AS INTEGER)
            )
            ELSE json_array('Panel', CAST(rest AS INTEGER), json(iif(kind = 'dm', 'true', 'false')))
        END, json(place)))
        FROM places
        WHERE places.channel_id = live_tables.channel_id AND kind IN ('board', 'ping', 'sheet', 'dm', 'ephemeral')
    )),
    '$.leftovers', json((
        SELECT json_group_array(json(place)) FROM places WHERE places.channel_id = live_tables.channel_id AND kind = 'old'
    ))
) AS BLOB)
WHERE json_valid(CAST(messages AS TEXT));

DROP VIEW places;

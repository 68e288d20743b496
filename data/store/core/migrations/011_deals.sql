-- The indices, as a JSON array, of the record's actions that the clock or the computer made for a person.
ALTER TABLE deals ADD COLUMN unattended TEXT NOT NULL DEFAULT '[]';
-- The table's. NULL for a deal from before this format.
ALTER TABLE deals ADD COLUMN language TEXT;
-- Only its player saw it, so it is listed for nobody else.
ALTER TABLE deals ADD COLUMN private INTEGER NOT NULL DEFAULT FALSE;

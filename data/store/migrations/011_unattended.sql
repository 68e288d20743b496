-- The indices, as a JSON array, of the record's actions that the clock or the computer made for a person.
ALTER TABLE deals ADD COLUMN unattended TEXT NOT NULL DEFAULT '[]';

-- What a source says beyond the fixed columns. An edit of a key has the field meta.KEY in _metadata_edits.
ALTER TABLE _poems ADD COLUMN meta MAP(VARCHAR, VARCHAR);

ALTER TABLE _lines ADD COLUMN speaker VARCHAR;
ALTER TABLE _lines ADD COLUMN label VARCHAR;
ALTER TABLE _lines ADD COLUMN is_shared BOOLEAN;   -- NULL stands for false

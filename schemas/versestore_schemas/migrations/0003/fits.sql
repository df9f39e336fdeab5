-- A checksum of the poems that a tagger learned from, and whether it is to learn again since they have changed.
ALTER TABLE _runs ADD COLUMN fitted_on VARCHAR;
ALTER TABLE _runs ADD COLUMN outdated BOOLEAN;

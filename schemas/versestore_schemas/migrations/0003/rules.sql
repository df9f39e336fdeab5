-- A checksum of the language's rules and models, which is part of a tagger's identity.
ALTER TABLE _runs ADD COLUMN rules VARCHAR;

-- The options with which each file was last read, as JSON.
CREATE TABLE _readings (origin VARCHAR NOT NULL, options VARCHAR NOT NULL);

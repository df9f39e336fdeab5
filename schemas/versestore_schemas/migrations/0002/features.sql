-- Samples may be of a work, a speaker or a key of meta. Until now they were an author's.
ALTER TABLE _samples ADD COLUMN group_name VARCHAR;
UPDATE _samples SET group_name = author;

-- A saved matrix now keeps the counts of all its families' features, so that a correction need not count them again.
CREATE TABLE _matrix_features (matrix VARCHAR, column_no INTEGER, family VARCHAR, part VARCHAR, feature VARCHAR);

-- The poems whose annotation a revision changed, until what is saved is renewed. A revision with no row changed more.
CREATE TABLE _changes (revision BIGINT NOT NULL, poem_id INTEGER NOT NULL);

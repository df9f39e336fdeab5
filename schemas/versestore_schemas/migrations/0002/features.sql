-- Samples may be of a work, a speaker or a key of meta. Until now they were an author's.
ALTER TABLE _samples ADD COLUMN group_name VARCHAR;
UPDATE _samples SET group_name = author;

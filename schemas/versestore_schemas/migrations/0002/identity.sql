-- The highest poem_id that was removed. None is given out twice, since users' tables and saved conditions hold them.
ALTER TABLE _meta ADD COLUMN removed_id INTEGER DEFAULT 0;

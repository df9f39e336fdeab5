-- A label with a NULL `ok` withdraws the reviewer's earlier one.
ALTER TABLE _audit_labels ALTER ok DROP NOT NULL;
ALTER TABLE _audit_labels ADD COLUMN review VARCHAR;

-- The newest import of each review, which is one person's work on a review page, or one sheet's file.
CREATE TABLE _reviews (
    review VARCHAR NOT NULL,
    saved_at VARCHAR NOT NULL,      -- when it last changed, in ISO form
    signed VARCHAR NOT NULL,        -- the name that it gave
    reviewer VARCHAR NOT NULL       -- the name under which its labels stand
);

-- How each file is read, as `Remembered` has it. A file of which the user has said nothing has no row.
CREATE TABLE _readings (
    origin VARCHAR NOT NULL, lang VARCHAR, text_only BOOLEAN, prose BOOLEAN, verbatim BOOLEAN, author VARCHAR,
    corpus VARCHAR, encoding VARCHAR, reader VARCHAR, trust_lang BOOLEAN,
    rulings STRUCT(anchor VARCHAR, role VARCHAR, starts BOOLEAN)[], tables VARCHAR[], link VARCHAR, sketch UINTEGER[]
);

-- Earlier formats kept no options. Two show in the poems, and a nameless table stands for whatever gave their metadata.
INSERT INTO _readings (origin, text_only, prose, verbatim, trust_lang, rulings, tables, sketch)
SELECT origin, false, lower(origin) LIKE '%.txt' AND bool_and(kind = 'prose'),
       lower(origin) LIKE '%.txt' AND count(*) = 1 AND bool_and(
           kind = 'verse' AND poem_id IN (SELECT poem_id FROM _lines WHERE regexp_full_match(text, '[* ]+'))
       ), false, [], [''], []
FROM _poems GROUP BY origin ORDER BY origin;

-- Poems that their files no longer hold. Their texts are in _kept_lines, and people's work on them stays where it was.
CREATE TABLE _shelf AS FROM _poems LIMIT 0;

-- Where the poems stand in the order of their files, if that is not the order of their ids.
CREATE TABLE _places (poem_id INTEGER NOT NULL, place INTEGER NOT NULL);

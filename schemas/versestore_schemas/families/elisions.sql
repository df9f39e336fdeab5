-- By metre, the place of the syllable that an elision leaves, named as in word_ends, or none in the line: 2a
-- view: versification
-- layers: quantity, metre
SELECT poem_id, line_no, concat_ws('/', metre, beats, elision) AS item
FROM layer_quantity JOIN layer_metre USING (poem_id, line_no) WHERE strlen(elision) = strlen(beats);

SELECT item, part, if(n = 0, 'none',
       strlen(replace(beats[:n], '0', '')) || CASE WHEN beats[n] = '1' THEN 'a' WHEN beats[n + 1] = '0' THEN 'b' ELSE 'c' END) AS feature
FROM (
    SELECT item, fields[1] AS part, fields[2] AS beats, unnest(
        if(contains(fields[3], '1'), [n FOR n IN generate_series(1, strlen(fields[3])) IF fields[3][n] = '1'], [0])) AS n
    FROM (SELECT item, string_split(item, '/') AS fields FROM items)
);

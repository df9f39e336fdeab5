-- By metre, a beat's number and the long and short syllables from it to the next: 1 –⏑⏑
-- view: versification
-- layers: quantity, metre
SELECT poem_id, line_no, concat_ws('/', metre, beats, quantity) AS item
FROM layer_quantity JOIN layer_metre USING (poem_id, line_no) WHERE strlen(quantity) = strlen(beats);

SELECT item, fields[1] AS part,
       unnest([n || ' ' || translate(fields[3][starts[n]:starts[n + 1] - 1], '10', '–⏑') FOR n IN range(1, len(starts))]) AS feature
FROM (
    SELECT *, [n FOR n IN generate_series(1, strlen(fields[2])) IF fields[2][n] = '1'] AS starts
    FROM (SELECT item, string_split(item, '/') AS fields FROM items)
);

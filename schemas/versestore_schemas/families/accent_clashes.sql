-- By metre, a beat's number in a quantitative line, and whether a word's accent falls on it: 4 clash, 5 match
-- view: versification
-- layers: quantity, metre, stress
SELECT poem_id, line_no, concat_ws('/', metre, beats, stress) AS item
FROM layer_quantity JOIN layer_metre USING (poem_id, line_no) JOIN layer_stress USING (poem_id, line_no)
WHERE quantity IS NOT NULL AND strlen(beats) = strlen(stress);

SELECT item, fields[1] AS part,
       unnest([n || if(fields[3][starts[n]] = '1', ' match', ' clash') FOR n IN generate_series(1, len(starts))]) AS feature
FROM (
    SELECT *, [n FOR n IN generate_series(1, strlen(fields[2])) IF fields[2][n] = '1'] AS starts
    FROM (SELECT item, string_split(item, '/') AS fields FROM items)
);

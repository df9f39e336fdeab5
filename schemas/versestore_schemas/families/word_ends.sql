-- By metre, where a word ends inside a quantitative line: a on a foot's beat, b between its shorts, c at its end: 3a
-- view: versification
-- layers: quantity, metre, syllables
SELECT poem_id, line_no, concat_ws('/', metre, beats, array_to_string(
    [if(syllable_tokens[n] = syllable_tokens[n + 1], '0', '1') FOR n IN range(1, len(syllable_tokens))], '')) AS item
FROM layer_quantity JOIN layer_metre USING (poem_id, line_no) JOIN layer_syllables USING (poem_id, line_no)
WHERE quantity IS NOT NULL AND strlen(beats) = len(syllable_tokens);

SELECT item, part,
       strlen(replace(beats[:n], '0', '')) || CASE WHEN beats[n] = '1' THEN 'a' WHEN beats[n + 1] = '0' THEN 'b' ELSE 'c' END AS feature
FROM (
    SELECT item, fields[1] AS part, fields[2] AS beats,
           unnest([n FOR n IN generate_series(1, strlen(fields[3])) IF fields[3][n] = '1']) AS n
    FROM (SELECT item, string_split(item, '/') AS fields FROM items)
);

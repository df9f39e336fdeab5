-- By metre, how words divide the syllables of a quantitative line from its last beat but one: 3+2
-- view: versification
-- layers: quantity, metre, syllables
-- top: 100
SELECT poem_id, line_no, metre || '/' || array_to_string(
    [if(syllable_tokens[n] = syllable_tokens[n + 1], 'x', 'x ') FOR n IN generate_series(
        strlen(regexp_replace(beats, '10*10*$', '')) + 1, len(syllable_tokens))], '') AS item
FROM layer_quantity JOIN layer_metre USING (poem_id, line_no) JOIN layer_syllables USING (poem_id, line_no)
WHERE quantity IS NOT NULL AND strlen(beats) = len(syllable_tokens);

SELECT item, split_part(item, '/', 1) AS part,
       array_to_string([strlen(word) FOR word IN string_split(trim(split_part(item, '/', 2)), ' ')], '+') AS feature
FROM items;

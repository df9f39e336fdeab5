-- Two words in a row, whatever marks lie between, with | for the line's start or end: | and
-- view: wording
-- layers: tokens
-- top: 2000
SELECT poem_id, line_no, a || ' ' || b AS feature
FROM (
    SELECT poem_id, line_no, unnest(words) AS a, unnest(words[2:]) AS b
    FROM (SELECT poem_id, line_no, string_split('|' || letters_of(array_to_string(forms, ' ')) || '|', ' ') AS words FROM layer_tokens)
);

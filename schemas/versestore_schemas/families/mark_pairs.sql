-- A mark with the word or mark before or after it, with | for the line's start or end: , and
-- view: punctuation
-- layers: tokens
-- top: 2000
SELECT poem_id, line_no, a || ' ' || b AS feature
FROM (
    SELECT poem_id, line_no, unnest(tokens) AS a, unnest(tokens[2:]) AS b
    FROM (SELECT poem_id, line_no, string_split('| ' || lower(plain_line(forms)) || ' |', ' ') AS tokens FROM layer_tokens)
) WHERE contains(',;:.!?…/()-', a) OR contains(',;:.!?…/()-', b);

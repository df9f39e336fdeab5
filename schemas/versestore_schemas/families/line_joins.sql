-- The mark that ends a line, or ∅, with the next line's first word or its case, the next line's mark, or the line's place in four: ; | and
-- view: punctuation
-- layers: tokens
-- top: 500
SELECT poem_id, line_no, unnest([
    mark || ' | ' || lead(lower(opening)) OVER poem,
    mark || ' | ' || lead(if(opening = lower(opening), '(small)', '(capital)')) OVER poem,
    mark || ' then ' || lead(mark) OVER poem,
    mark || ' at line ' || ((line_no - 1) % 4 + 1) || ' of 4'
]) AS feature
FROM (
    SELECT poem_id, line_no, tokens[1] AS opening, if(is_word(tokens[-1]), '∅', tokens[-1]) AS mark
    FROM (SELECT poem_id, line_no, string_split(plain_line(forms), ' ') AS tokens FROM layer_tokens)
)
WINDOW poem AS (PARTITION BY poem_id ORDER BY line_no);

-- 2 to 5 letters in a row within a word, with _ for its start or end: ing_
-- view: wording
-- layers: tokens
-- top: 2000
SELECT poem_id, line_no, unnest(forms) AS item FROM layer_tokens;

SELECT item, n AS part, substr(word, start, n) AS feature
FROM (
    SELECT *, unnest(generate_series(1, length(word) - n + 1)) AS start
    FROM (SELECT item, '_' || left(plain_word(item), 40) || '_' AS word, unnest([2, 3, 4, 5]) AS n FROM items WHERE is_word(item))
);

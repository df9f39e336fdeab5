-- A word as it is spelt (1), and its last three letters (2): loue
-- view: punctuation
-- layers: tokens
-- top: 2000
SELECT poem_id, line_no, unnest(forms) AS item FROM layer_tokens;

SELECT item, unnest([1, 2]) AS part, unnest([plain_word(item), '…' || right(plain_word(item), 3)]) AS feature FROM items WHERE is_word(item);

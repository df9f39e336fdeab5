-- A word (1), and its first four letters (2): rive
-- view: wording
-- layers: tokens
-- top: 2000
SELECT poem_id, line_no, unnest(forms) AS item FROM layer_tokens;

SELECT item, unnest([1, 2]) AS part, unnest([plain_word(item), left(plain_word(item), 4)]) AS feature FROM items WHERE is_word(item);

-- The marks after a line's last word, but for quotation marks, or none: ! -
-- view: punctuation
-- layers: tokens
SELECT poem_id, line_no, coalesce(array_to_string(forms[word_no + 1:], ''), '') AS item
FROM (SELECT *, last_word_no(forms) AS word_no FROM layer_tokens) WHERE word_no IS NOT NULL;

SELECT item, coalesce(nullif(array_to_string([mark FOR mark IN plain_marks(item) IF mark != '"'], ' '), ''), 'none') AS feature
FROM items;

-- 1, 2 or 3 punctuation marks that follow each other in a line, whatever words lie between: , , .
-- view: punctuation
-- layers: tokens
-- top: 400
SELECT poem_id, line_no, array_to_string([if(is_word(form), '  ', form) FOR form IN forms], '').regexp_replace(' +', '  ', 'g') AS item
FROM layer_tokens;

SELECT item, unnest(marks || ngrams(marks, 2) || ngrams(marks, 3)) AS feature
FROM (SELECT item, plain_marks(item) AS marks FROM items);

-- 1, 2 or 3 tokens in a row, each a mark, A for a word with a capital or a for one without: , A a
-- view: punctuation
-- layers: tokens
-- top: 500
SELECT poem_id, line_no, plain_line(forms)
       .regexp_replace('(^| )''?[\p{Ll}\p{Lo}\pN]\S*', '\1a', 'g').regexp_replace('(^| )''?[\p{Lu}\p{Lt}]\S*', '\1A', 'g') AS item
FROM layer_tokens;

SELECT item, unnest(shapes[2:-2] || ngrams(shapes, 2) || ngrams(shapes, 3)) AS feature
FROM (SELECT item, string_split('| ' || item || ' |', ' ') AS shapes FROM items WHERE item != '');

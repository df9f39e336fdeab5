-- A mark, inside a word or outside, but for quotation marks: ;
-- view: punctuation
-- layers: tokens
-- top: 100
SELECT poem_id, line_no, unnest(regexp_extract_all(plain_line(forms), '[^\pL\pM\pN ]')) AS feature FROM layer_tokens;

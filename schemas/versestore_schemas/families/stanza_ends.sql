-- The mark that ends a line, or ∅, and whether the stanza ends there too: , ends a stanza
-- view: punctuation
-- layers: tokens
-- top: 100
SELECT poem_id, line_no, if(is_word(token), '∅', token) || if(closes, ' ends a stanza', ' inside a stanza') AS feature
FROM (
    SELECT poem_id, line_no, split_part(plain_line(forms), ' ', -1) AS token,
           line_no = max(line_no) OVER (PARTITION BY poem_id, stanza_no) AS closes
    FROM layer_tokens JOIN _lines USING (poem_id, line_no)
);

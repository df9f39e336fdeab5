-- The part of speech of a word inside a line, and its case: NOUN capital
-- view: punctuation
-- layers: tokens, pos
-- top: 100
SELECT poem_id, line_no, tag || if(regexp_matches(form, '^\PL*\p{Lu}'), ' capital', ' small') AS feature
FROM (
    SELECT poem_id, line_no, unnest(words[2:]).form AS form, unnest(words[2:]).tag AS tag
    FROM (
        SELECT poem_id, line_no, [{'form': t[1], 'tag': t[2]} FOR t IN list_zip(forms, upos) IF t[2] != 'PUNCT'] AS words
        FROM layer_tokens JOIN layer_pos USING (poem_id, line_no)
    )
);

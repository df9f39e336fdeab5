CREATE OR REPLACE MACRO _edited(original, edits, field) AS
CASE WHEN map_contains(edits, field) THEN edits[field] ELSE original::VARCHAR END;

CREATE OR REPLACE MACRO _edited_meta(meta, edits) AS
CASE WHEN edits IS NULL THEN coalesce(meta, MAP {}) ELSE map_from_entries(list_sort(list_concat(
    [entry FOR entry IN map_entries(meta) IF NOT map_contains(edits, 'meta.' || entry.key)],
    [{'key': entry.key[6:], 'value': entry.value} FOR entry IN map_entries(edits)
     IF starts_with(entry.key, 'meta.') AND entry.value IS NOT NULL]
))) END;

-- A scene goes by its play and number, and so does any part whose title is only a number.
CREATE OR REPLACE MACRO _poem_name(source_id, title, work, meta) AS
CASE WHEN work IS NOT NULL AND meta['act'] IS NOT NULL
     THEN concat_ws(' ', work, coalesce(meta['act'] || '.' || meta['scene'], 'Act ' || meta['act']), meta['play_part'])
     WHEN work IS NOT NULL AND coalesce(meta['scene'], meta['play_part']) IS NOT NULL
     THEN concat_ws(' ', work, coalesce(meta['play_part'], 'Scene'), meta['scene'])
     WHEN work != title AND regexp_full_match(
         title, '(?i:prologue|epilogue|(?:act|scene|canto|book|part)\b|\d|[\s.,:]|\b(?:[ivx]+|(?-i:[IVXLC]+))\b)+'
     ) THEN work || ' ' || title
     ELSE coalesce(title, source_id) END;

CREATE OR REPLACE VIEW poems AS
WITH edited AS (
    SELECT poem_id, source_id, corpus, lang,
           coalesce(merged_into, _edited(author, edits, 'author')) AS author,
           _edited(born, edits, 'born')::INTEGER AS born,
           _edited(title, edits, 'title') AS title,
           _edited(work, edits, 'work') AS work,
           _edited(year, edits, 'year')::INTEGER AS year,
           kind, line_count, duplicate_of,
           _edited(marked_duplicate OR duplicate_of IS NOT NULL, edits, 'is_duplicate')::BOOLEAN AS is_duplicate,
           _edited_meta(meta, edits) AS meta
    FROM _poems
    LEFT JOIN _duplicates USING (poem_id)
    LEFT JOIN (SELECT poem_id, map(list(field), list(value)) AS edits FROM _metadata_edits GROUP BY poem_id) USING (poem_id)
    LEFT JOIN _author_merges ON spelling = _edited(author, edits, 'author')
), named AS (
    SELECT * EXCLUDE (plain),
           CASE WHEN kind = 'prose' AND bool_or(kind = 'verse') OVER (PARTITION BY plain) THEN plain || ' (prose)' ELSE plain END AS name
    FROM (SELECT *, _poem_name(source_id, title, work, meta) AS plain FROM edited)
)
SELECT * EXCLUDE (name),
       CASE WHEN count(*) OVER (PARTITION BY name) > 1 THEN name || ' [' || poem_id || ']' ELSE name END AS display_name
FROM named;
COMMENT ON VIEW poems IS 'One row for each poem or prose document';
COMMENT ON COLUMN poems.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN poems.source_id IS 'Its id in the source, else its file';
COMMENT ON COLUMN poems.corpus IS 'The collection that it was ingested with';
COMMENT ON COLUMN poems.lang IS 'Language code, such as cs';
COMMENT ON COLUMN poems.author IS 'NULL if unknown';
COMMENT ON COLUMN poems.born IS 'The author''s year of birth';
COMMENT ON COLUMN poems.title IS 'The poem''s title';
COMMENT ON COLUMN poems.work IS 'The book or play that it belongs to';
COMMENT ON COLUMN poems.year IS 'Year of writing, else of publication';
COMMENT ON COLUMN poems.kind IS 'verse or prose';
COMMENT ON COLUMN poems.line_count IS 'Number of lines; in prose, of sentences';
COMMENT ON COLUMN poems.duplicate_of IS 'The poem that this one reprints or nearly repeats, if any';
COMMENT ON COLUMN poems.is_duplicate IS 'True for a reprint, found here or marked by its corpus; samples leave these out';
COMMENT ON COLUMN poems.meta IS 'Whatever else the source says, as text by key: meta[''genre''], meta[''act''], meta[''scene'']';
COMMENT ON COLUMN poems.display_name IS 'What tables and plots call it: its title, or for a scene its play and number. Namesakes have their poem_id in brackets';

-- The views _UNIT_values are made from the layers' declarations, which also describe their
-- columns. Those that are named here have a fixed place, and any others follow.
CREATE OR REPLACE VIEW lines AS
SELECT poem_id, line_no, stanza_no, text, stress, beats, metre, ending, rhyme_group, rhyme_kind, confidence,
       speaker, label, coalesce(is_shared, false) AS is_shared,
       * EXCLUDE (poem_id, line_no, stanza_no, text, stress, beats, metre, ending, rhyme_group, rhyme_kind, confidence,
                  speaker, label, is_shared)
FROM _line_values;
COMMENT ON VIEW lines IS 'One row for each line of verse or sentence of prose';
COMMENT ON COLUMN lines.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN lines.line_no IS 'The line''s number in the poem, from 1';
COMMENT ON COLUMN lines.stanza_no IS 'The stanza''s or paragraph''s number in the poem, from 1';
COMMENT ON COLUMN lines.text IS 'The line as written';
COMMENT ON COLUMN lines.speaker IS 'Who speaks it in a play; for a shared line, who begins it';
COMMENT ON COLUMN lines.label IS 'The edition''s own number for the line';
COMMENT ON COLUMN lines.is_shared IS 'True for a verse that speakers share';

CREATE OR REPLACE VIEW tokens AS
SELECT poem_id, line_no, token_no, form, lemma, upos, xpos, replace(phonemes, ' ', '') AS ipa, phonemes,
       (char_end - length(form))::INTEGER AS char_start, char_end,
       * EXCLUDE (poem_id, line_no, token_no, form, lemma, upos, xpos, phonemes, char_end)
FROM _token_values;
COMMENT ON VIEW tokens IS 'One row for each word or punctuation mark';
COMMENT ON COLUMN tokens.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN tokens.line_no IS 'The line''s number in the poem, from 1';
COMMENT ON COLUMN tokens.token_no IS 'The token''s number in the line, from 1';
COMMENT ON COLUMN tokens.form IS 'The token as written';
COMMENT ON COLUMN tokens.ipa IS 'Its pronunciation, with lexical stress; NULL for punctuation';
COMMENT ON COLUMN tokens.char_start IS 'The number of characters of the line''s text before it';
COMMENT ON COLUMN tokens.char_end IS 'The number of characters up to its end, so that in Python text[char_start:char_end] is the form';

CREATE OR REPLACE VIEW syllables AS
SELECT poem_id, line_no, syllable_no, token_no, word, nucleus, coda, stress,
       * EXCLUDE (poem_id, line_no, syllable_no, token_no, word, nucleus, coda, stress)
FROM _syllable_values;
COMMENT ON VIEW syllables IS 'One row for each metrical syllable';
COMMENT ON COLUMN syllables.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN syllables.line_no IS 'The line''s number in the poem, from 1';
COMMENT ON COLUMN syllables.syllable_no IS 'The syllable''s position in the line, from 1';
COMMENT ON COLUMN syllables.token_no IS 'The token that holds its nucleus';
COMMENT ON COLUMN syllables.word IS 'That token''s form';
COMMENT ON COLUMN syllables.nucleus IS 'Its vowel, diphthong or syllabic consonant';
COMMENT ON COLUMN syllables.coda IS 'The consonants that close it, with spaces between';
COMMENT ON COLUMN syllables.char_start IS 'The number of characters of the line''s text before it. A word''s syllables share all its letters, the silent and the elided too';
COMMENT ON COLUMN syllables.char_end IS 'The number of characters up to its end, so that in Python text[char_start:char_end] is the syllable';
COMMENT ON COLUMN syllables.nucleus_at IS 'The number of characters before the letter that spells its nucleus';

-- A to Z, then A2 to Z2, and so on.
CREATE OR REPLACE MACRO rhyme_letter(n) AS
chr(65 + ((n - 1) % 26)::INTEGER) || CASE WHEN n > 26 THEN ((n - 1) // 26 + 1)::VARCHAR ELSE '' END;

CREATE OR REPLACE VIEW stanzas AS
WITH firsts AS (
    SELECT *, CASE WHEN rhyme_group IS NOT NULL THEN min(line_no) OVER (PARTITION BY poem_id, stanza_no, rhyme_group) END AS first_line
    FROM _lines LEFT JOIN layer_rhyme USING (poem_id, line_no)
), letters AS (
    SELECT *, dense_rank() OVER (PARTITION BY poem_id, stanza_no ORDER BY first_line NULLS LAST) AS rank FROM firsts
), schemes AS (
    SELECT poem_id, stanza_no, min(line_no) AS first_line, count(*)::INTEGER AS line_count,
           string_agg(CASE WHEN rhyme_group IS NULL THEN '-' ELSE rhyme_letter(rank) END, '' ORDER BY line_no) AS scheme
    FROM letters GROUP BY poem_id, stanza_no
)
FROM schemes JOIN _stanza_values USING (poem_id, stanza_no);
COMMENT ON VIEW stanzas IS 'One row for each stanza';
COMMENT ON COLUMN stanzas.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN stanzas.stanza_no IS 'The stanza''s number in the poem, from 1';
COMMENT ON COLUMN stanzas.first_line IS 'The number of its first line';
COMMENT ON COLUMN stanzas.line_count IS 'Number of lines';
COMMENT ON COLUMN stanzas.scheme IS 'Its rhyme scheme, lettered from A in each stanza, with - for a line that rhymes with none';

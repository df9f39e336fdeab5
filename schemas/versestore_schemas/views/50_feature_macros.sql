-- What feature families share.

-- DuckDB 2 saves if() in a view as a function, which the 1.x clients that can open a store do not have.
CREATE OR REPLACE MACRO "if"(condition, yes, no) AS CASE WHEN condition THEN yes ELSE no END;
COMMENT ON MACRO "if" IS 'The same as DuckDB''s own if';

CREATE OR REPLACE MACRO is_word(token) AS regexp_matches(token, '[\p{Ll}\p{Lu}\p{Lt}\p{Lo}\pN]');
COMMENT ON MACRO is_word IS 'Whether a token has a letter or a digit';

-- Most words have only common letters, and skip the slow steps.
CREATE OR REPLACE MACRO plain_word(token) AS
CASE WHEN NOT regexp_matches(token, '[^ -_a-zÀ-žЀ-џ]') THEN lower(token) ELSE
regexp_replace(translate(lower(nfc_normalize(token)), '’‘‛ʼ`´′‐‑‒–—ſς', '''''''''''''''-----sσ'), '\p{Cf}', '', 'g') END;
COMMENT ON MACRO plain_word IS 'Text in lower case, with one kind of apostrophe and hyphen';

CREATE OR REPLACE MACRO plain_marks(text) AS [
    CASE WHEN regexp_matches(mark, '[\p{Pd}−]') THEN '-'
         WHEN regexp_matches(mark, '[\p{Pi}\p{Pf}"''„‚`´ʼ′″]') THEN '"'
         WHEN mark = '…' OR mark LIKE '._%' THEN '...'
         ELSE mark END
    FOR mark IN regexp_extract_all(text, '\.(?:\s?\.){2,}|[\p{Pd}−](?:\s?[\p{Pd}−])*|[^\s\pZ\p{Cf}]')
];
COMMENT ON MACRO plain_marks IS 'The marks in a run of punctuation, with one kind of dash, quotation mark and ellipsis';

CREATE OR REPLACE MACRO last_word_no(forms) AS
CASE WHEN is_word(forms[-1]) THEN len(forms)
     WHEN is_word(forms[-2]) THEN len(forms) - 1
     ELSE list_max([n FOR n IN generate_series(1, len(forms)) IF is_word(forms[n])]) END;
COMMENT ON MACRO last_word_no IS 'The number of the last token that is a word';

CREATE OR REPLACE MACRO ngrams(items, n) AS
[array_to_string(items[start:start + n - 1], ' ') FOR start IN generate_series(1, len(items) - n + 1)];
COMMENT ON MACRO ngrams IS 'Each run of n items of a list, with spaces between';

CREATE OR REPLACE MACRO letters_of(text) AS
nullif(' ' || trim(regexp_replace(replace(plain_word(text), '''', ''), '[^\pL\pM\pN]+', ' ', 'g')) || ' ', '  ');
COMMENT ON MACRO letters_of IS 'A line in lower case with no punctuation, and one space around each word';

CREATE OR REPLACE MACRO phonemes_of(word) AS string_split(replace(replace(word, 'ˈ', ''), 'ˌ', ''), ' ');
COMMENT ON MACRO phonemes_of IS 'A word''s phonemes as a list, without stress marks';

CREATE OR REPLACE MACRO nucleus_pattern() AS '[aeiouyäëïöüãẽĩõũæɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵøœɶʉʊʌʏᵻᵿ\x{329}\x{30D}]';
COMMENT ON MACRO nucleus_pattern IS 'A regular expression found in every vowel, diphthong and syllabic consonant';

CREATE OR REPLACE MACRO unordered_pair(one, other) AS least(one, other) || ' ~ ' || greatest(one, other);
COMMENT ON MACRO unordered_pair IS 'Two values as one text, the same in either order';

CREATE OR REPLACE VIEW line_ends AS
SELECT poem_id, line_no, word, phonemes[word_no] AS phonemes, upos[word_no] AS upos, ending,
       (strlen(stress) - strlen(rtrim(stress, '0')))::INTEGER AS after_stress, rhyme_group
FROM (
    SELECT poem_id, line_no, word_no, lower(forms[word_no]) AS word
    FROM (SELECT *, last_word_no(forms) AS word_no FROM layer_tokens)
)
LEFT JOIN layer_rhyme USING (poem_id, line_no)
LEFT JOIN layer_sounds USING (poem_id, line_no)
LEFT JOIN (SELECT poem_id, line_no, upos FROM layer_pos) USING (poem_id, line_no)
LEFT JOIN layer_stress USING (poem_id, line_no)
LEFT JOIN layer_metre USING (poem_id, line_no);
COMMENT ON VIEW line_ends IS 'The last word of each line';
COMMENT ON COLUMN line_ends.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN line_ends.line_no IS 'The line''s number in the poem, from 1';
COMMENT ON COLUMN line_ends.word IS 'The word, in lower case';
COMMENT ON COLUMN line_ends.phonemes IS 'Its phonemes, with a space between';
COMMENT ON COLUMN line_ends.upos IS 'Its part of speech';
COMMENT ON COLUMN line_ends.ending IS 'The line''s ending: m, f or d';
COMMENT ON COLUMN line_ends.after_stress IS 'Syllables after the line''s last stress';
COMMENT ON COLUMN line_ends.rhyme_group IS 'Equal for the lines of a poem that rhyme together';

-- The bound of 100 lines, and the join by blocks of 100, keep a long poem on one rhyme from taking quadratic time.
CREATE OR REPLACE VIEW rhyme_pairs AS
WITH ends AS MATERIALIZED (FROM line_ends WHERE rhyme_group IS NOT NULL)
SELECT a.poem_id, a.line_no, b.line_no AS partner_line_no, a.ending, a.word, b.word AS partner_word,
       a.phonemes, b.phonemes AS partner_phonemes, a.upos, b.upos AS partner_upos,
       a.after_stress, b.after_stress AS partner_after_stress
FROM (SELECT *, unnest([line_no // 100, line_no // 100 + 1]) AS block FROM ends) a
JOIN ends b ON a.poem_id = b.poem_id AND a.rhyme_group = b.rhyme_group AND a.block = b.line_no // 100
WHERE b.line_no - a.line_no BETWEEN 1 AND 100
  AND CASE WHEN a.word = b.word THEN false
           WHEN strlen(a.word || b.word) = length(a.word || b.word) THEN true
           ELSE nfc_normalize(replace(a.word, '’', '''')) != nfc_normalize(replace(b.word, '’', '''')) END;
COMMENT ON VIEW rhyme_pairs IS 'Each line with each later line of its rhyme group, up to 100 lines on, unless both end in the same word';
COMMENT ON COLUMN rhyme_pairs.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN rhyme_pairs.line_no IS 'The earlier line, for which the pair counts';
COMMENT ON COLUMN rhyme_pairs.partner_line_no IS 'The later line';
COMMENT ON COLUMN rhyme_pairs.ending IS 'The earlier line''s ending: m, f or d';
COMMENT ON COLUMN rhyme_pairs.word IS 'The earlier line''s last word, in lower case';
COMMENT ON COLUMN rhyme_pairs.partner_word IS 'The later line''s last word, in lower case';
COMMENT ON COLUMN rhyme_pairs.phonemes IS 'The earlier word''s phonemes';
COMMENT ON COLUMN rhyme_pairs.partner_phonemes IS 'The later word''s phonemes';
COMMENT ON COLUMN rhyme_pairs.upos IS 'The earlier word''s part of speech';
COMMENT ON COLUMN rhyme_pairs.partner_upos IS 'The later word''s part of speech';
COMMENT ON COLUMN rhyme_pairs.after_stress IS 'Syllables after the earlier line''s last stress';
COMMENT ON COLUMN rhyme_pairs.partner_after_stress IS 'Syllables after the later line''s last stress';

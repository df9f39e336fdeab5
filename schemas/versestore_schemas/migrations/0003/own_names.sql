-- The views and macros that versestore made. Anything else whose name it needs is the user's, and is moved aside.
CREATE TABLE _own_names (name VARCHAR NOT NULL, has_comment BOOLEAN NOT NULL);

INSERT INTO _own_names
SELECT unnest([
    'audits', 'audit_labels', 'corrections', 'failures', 'families', 'feature_counts', 'feature_lines', 'feature_values',
    'lines', 'line_ends', 'poems', 'rhyme_pairs', 'runs', 'samples', 'sample_lines', 'sources', 'stanzas', 'syllables',
    'tokens'
]), true
UNION SELECT unnest([
    'if', 'is_word', 'last_word_no', 'letters_of', 'ngrams', 'nucleus_pattern', 'phonemes_of', 'plain_line',
    'plain_marks', 'plain_word', 'rhyme_letter', 'unordered_pair'
]), false
UNION SELECT 'share_with_interval', false FROM _meta WHERE format_version = 2
UNION SELECT table_name[2:], false FROM duckdb_tables() WHERE starts_with(table_name, '_layer_')
UNION SELECT 'poem_' || (declaration ->> 'name'), true FROM _layers WHERE (declaration ->> 'unit') = 'poem';

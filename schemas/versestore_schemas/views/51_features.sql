-- True, or an error for rows that were made before the store last changed.
CREATE OR REPLACE MACRO _fresh(made_at, what) AS
CASE WHEN made_at = (SELECT revision FROM _meta) THEN true
     ELSE error(what || ' is out of date. Run `versestore features refresh` on this store.') END;

-- versestore replaces this with the union of the installed families.
CREATE VIEW IF NOT EXISTS _feature_lines AS
SELECT '' AS family, 0 AS poem_id, 0 AS line_no, '' AS part, '' AS feature
FROM _poems WHERE _fresh(-1, 'The list of families');

CREATE OR REPLACE VIEW families AS SELECT name AS family, description, top, own, sql FROM _families;
COMMENT ON VIEW families IS 'One row for each feature family';
COMMENT ON COLUMN families.family IS 'Its name';
COMMENT ON COLUMN families.description IS 'What it counts';
COMMENT ON COLUMN families.top IS 'How many of its most frequent features a matrix keeps by default; NULL for all';
COMMENT ON COLUMN families.own IS 'True if a user added it to this store';
COMMENT ON COLUMN families.sql IS 'The text of its file';

CREATE OR REPLACE VIEW feature_lines AS SELECT family, part, feature, poem_id, line_no FROM _feature_lines;
COMMENT ON VIEW feature_lines IS 'One row for each occurrence of a feature. It is computed when read, so name a family';
COMMENT ON COLUMN feature_lines.family IS 'The feature''s family';
COMMENT ON COLUMN feature_lines.part IS 'The n or slot that has its own denominator; empty if the family has one';
COMMENT ON COLUMN feature_lines.feature IS 'The feature';
COMMENT ON COLUMN feature_lines.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN feature_lines.line_no IS 'The line that shows it; for a rhyme, the earlier line';

CREATE OR REPLACE VIEW _fresh_sample_sets AS
SELECT name AS sample_set FROM _sample_sets WHERE _fresh(revision, 'The sample set ' || name);

CREATE OR REPLACE VIEW samples AS FROM _samples JOIN _fresh_sample_sets USING (sample_set);
COMMENT ON VIEW samples IS 'One row for each sample of each named set';
COMMENT ON COLUMN samples.sample_set IS 'The set''s name';
COMMENT ON COLUMN samples.sample_id IS 'The sample''s number in the set, from 1';
COMMENT ON COLUMN samples.label IS 'Its group, else its text''s title, with a running number';
COMMENT ON COLUMN samples.author IS 'NULL if unknown';
COMMENT ON COLUMN samples.lang IS 'Language code';
COMMENT ON COLUMN samples.work IS 'The work that it comes from; NULL if there are several';
COMMENT ON COLUMN samples.group_name IS 'Whose sample it is: its author, or the work, speaker or other value that the set goes by';
COMMENT ON COLUMN samples.poems IS 'Number of poems that feed it';
COMMENT ON COLUMN samples.lines IS 'Number of lines';
COMMENT ON COLUMN samples.tokens IS 'Number of tokens, if the set is cut by tokens';
COMMENT ON COLUMN samples.rhymes IS 'Number of rhyme pairs, if the set has a minimum';

CREATE OR REPLACE VIEW sample_lines AS FROM _sample_lines JOIN _fresh_sample_sets USING (sample_set);
COMMENT ON VIEW sample_lines IS 'The lines that make each sample';
COMMENT ON COLUMN sample_lines.sample_set IS 'The set''s name';
COMMENT ON COLUMN sample_lines.sample_id IS 'The sample''s number in the set';
COMMENT ON COLUMN sample_lines.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN sample_lines.line_no IS 'The line''s number in the poem';

CREATE OR REPLACE VIEW feature_counts AS
SELECT sample_set, sample_id, family, part, feature, count(*) AS count,
       count(*) / sum(count(*)) OVER (PARTITION BY sample_set, sample_id, family, part) AS relative
FROM feature_lines JOIN sample_lines USING (poem_id, line_no)
GROUP BY sample_set, sample_id, family, part, feature;
COMMENT ON VIEW feature_counts IS 'Every feature that occurs in each sample. It is computed when read, so name a set and a family';
COMMENT ON COLUMN feature_counts.sample_set IS 'The set''s name';
COMMENT ON COLUMN feature_counts.sample_id IS 'The sample''s number in the set';
COMMENT ON COLUMN feature_counts.family IS 'The feature''s family';
COMMENT ON COLUMN feature_counts.part IS 'The n or slot that has its own denominator';
COMMENT ON COLUMN feature_counts.feature IS 'The feature';
COMMENT ON COLUMN feature_counts.count IS 'Its occurrences in the sample';
COMMENT ON COLUMN feature_counts.relative IS 'Its share of all the sample''s occurrences in this family and part';

CREATE OR REPLACE VIEW feature_values AS
WITH cells AS (
    SELECT matrix, sample_id, name, family, part, feature, coalesce(count, 0) AS tf
    FROM (SELECT name AS matrix, sample_set FROM _matrices WHERE _fresh(revision, 'The matrix ' || name))
    JOIN _samples USING (sample_set) JOIN _matrix_columns USING (matrix)
    LEFT JOIN _matrix_counts USING (matrix, sample_id, column_no)
), totals AS (
    SELECT matrix, sample_id, family, part, sum(count) AS total
    FROM _matrix_counts JOIN _matrix_columns USING (matrix, column_no) GROUP BY matrix, sample_id, family, part
), shares AS (
    SELECT cells.*, tf / coalesce(total, 1) AS relative FROM cells LEFT JOIN totals USING (matrix, sample_id, family, part)
)
SELECT *, tf * ln(count(*) OVER samples / (count_if(tf > 0) OVER samples + 1)) AS tfidf,
       CASE WHEN stddev_pop(relative) OVER samples < 1e-12 THEN 0
            ELSE (relative - avg(relative) OVER samples) / stddev_pop(relative) OVER samples END AS zscore
FROM shares WINDOW samples AS (PARTITION BY matrix, name, family, part, feature);
COMMENT ON VIEW feature_values IS 'Every cell of each saved matrix, zeros included, in all four weightings';
COMMENT ON COLUMN feature_values.matrix IS 'The matrix''s name';
COMMENT ON COLUMN feature_values.sample_id IS 'The sample''s number in the matrix''s set';
COMMENT ON COLUMN feature_values.name IS 'The column''s name in the wide view';
COMMENT ON COLUMN feature_values.family IS 'The feature''s family';
COMMENT ON COLUMN feature_values.part IS 'The n or slot that has its own denominator';
COMMENT ON COLUMN feature_values.feature IS 'The feature';
COMMENT ON COLUMN feature_values.tf IS 'Its occurrences in the sample';
COMMENT ON COLUMN feature_values.relative IS 'tf over the sum of the kept features of its family and part';
COMMENT ON COLUMN feature_values.tfidf IS 'tf times ln(samples / (samples that have the feature + 1))';
COMMENT ON COLUMN feature_values.zscore IS 'relative, less its mean, over its population deviation; 0 if it never varies';

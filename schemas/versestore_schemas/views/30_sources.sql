CREATE OR REPLACE VIEW runs AS
SELECT run_id, tagger, version, lang, model, settings, reads, fitted_lines, rules FROM _runs WHERE tagger != 'edited';
COMMENT ON VIEW runs IS 'One row for each source of annotation';
COMMENT ON COLUMN runs.run_id IS 'The run''s number; 0 is the corpus''s own annotation';
COMMENT ON COLUMN runs.tagger IS 'The tagger''s name, or corpus';
COMMENT ON COLUMN runs.version IS 'The tagger''s version';
COMMENT ON COLUMN runs.lang IS 'The language that it ran on';
COMMENT ON COLUMN runs.model IS 'The model that it used';
COMMENT ON COLUMN runs.settings IS 'Its settings, as JSON';
COMMENT ON COLUMN runs.reads IS 'The layers that it reads; sources shows their runs for each poem';
COMMENT ON COLUMN runs.fitted_lines IS 'The size of the corpus when the tagger learned from it';
COMMENT ON COLUMN runs.rules IS 'A checksum of its language''s rules and models';

CREATE OR REPLACE VIEW sources AS
SELECT poem_id, layer, run_id, tagger, version, model, NOT active AS edited, stale
FROM _results JOIN _runs USING (run_id) WHERE chosen;
COMMENT ON VIEW sources IS 'Where each layer of each poem comes from';
COMMENT ON COLUMN sources.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN sources.layer IS 'The layer''s name';
COMMENT ON COLUMN sources.run_id IS 'The run in use';
COMMENT ON COLUMN sources.tagger IS 'Its tagger, or corpus';
COMMENT ON COLUMN sources.version IS 'The tagger''s version';
COMMENT ON COLUMN sources.model IS 'The tagger''s model';
COMMENT ON COLUMN sources.edited IS 'True if corrections, or a corpus''s values for some lines, lie over the run';
COMMENT ON COLUMN sources.stale IS 'True if a layer that it was made from has changed; annotate renews it';

CREATE OR REPLACE VIEW failures AS
SELECT poem_id, source_id, tagger, message FROM _failures JOIN _poems USING (poem_id);
COMMENT ON VIEW failures IS 'The poems on which a tagger failed';
COMMENT ON COLUMN failures.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN failures.source_id IS 'Its id in the source';
COMMENT ON COLUMN failures.tagger IS 'The tagger that failed';
COMMENT ON COLUMN failures.message IS 'What went wrong';

CREATE OR REPLACE VIEW poem_files AS
SELECT poem_id, origin AS file FROM _poems;
COMMENT ON VIEW poem_files IS 'The file that each poem was read from';
COMMENT ON COLUMN poem_files.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN poem_files.file IS 'Where it was when it was last read. For a member of an archive, the archive counts as a folder';

CREATE OR REPLACE VIEW readings AS
SELECT origin AS file, lang, text_only, prose, verbatim, author, corpus, encoding, reader, len(rulings) AS rulings
FROM _readings;
COMMENT ON VIEW readings IS 'The options with which each file is read, where the user gave any';
COMMENT ON COLUMN readings.file IS 'Where it was when it was last read';
COMMENT ON COLUMN readings.lang IS 'What --lang was';
COMMENT ON COLUMN readings.text_only IS 'Whether --text-only was given';
COMMENT ON COLUMN readings.prose IS 'Whether --prose was given';
COMMENT ON COLUMN readings.verbatim IS 'Whether --verbatim was given';
COMMENT ON COLUMN readings.author IS 'What --author was';
COMMENT ON COLUMN readings.corpus IS 'What --corpus was';
COMMENT ON COLUMN readings.encoding IS 'What --encoding was';
COMMENT ON COLUMN readings.reader IS 'What --reader was';
COMMENT ON COLUMN readings.rulings IS 'The number of stretches ruled on; ingest --stretches shows them';

CREATE OR REPLACE VIEW shelved_poems AS
SELECT poem_id, source_id, author, title, line_count,
       (SELECT count(*) FROM _metadata_edits e WHERE e.poem_id = s.poem_id) AS edits,
       (SELECT count(*) FROM _corrections c WHERE c.poem_id = s.poem_id) AS corrections
FROM _shelf s;
COMMENT ON VIEW shelved_poems IS 'The poems that are out of use until their files hold them again';
COMMENT ON COLUMN shelved_poems.poem_id IS 'The number that it has again if it returns';
COMMENT ON COLUMN shelved_poems.source_id IS 'Its last id in the source';
COMMENT ON COLUMN shelved_poems.author IS 'Its author, without edits';
COMMENT ON COLUMN shelved_poems.title IS 'Its title, without edits';
COMMENT ON COLUMN shelved_poems.line_count IS 'Number of lines';
COMMENT ON COLUMN shelved_poems.edits IS 'The number of edited fields that are kept for it';
COMMENT ON COLUMN shelved_poems.corrections IS 'The number of corrections that are kept for it';

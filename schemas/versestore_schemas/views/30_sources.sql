CREATE OR REPLACE VIEW runs AS
SELECT run_id, tagger, version, lang, model, settings, reads, fitted_lines FROM _runs WHERE tagger != 'edited';
COMMENT ON VIEW runs IS 'One row for each source of annotation';
COMMENT ON COLUMN runs.run_id IS 'The run''s number; 0 is the corpus''s own annotation';
COMMENT ON COLUMN runs.tagger IS 'The tagger''s name, or corpus';
COMMENT ON COLUMN runs.version IS 'The tagger''s version';
COMMENT ON COLUMN runs.lang IS 'The language that it ran on';
COMMENT ON COLUMN runs.model IS 'The model that it used';
COMMENT ON COLUMN runs.settings IS 'Its settings, as JSON';
COMMENT ON COLUMN runs.reads IS 'The layers that it reads; sources shows their runs for each poem';
COMMENT ON COLUMN runs.fitted_lines IS 'The size of the corpus when the tagger learned from it';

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

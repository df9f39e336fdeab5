CREATE OR REPLACE VIEW corrections AS
SELECT correction_id, poem_id, source_id, line_no, text, field AS layer,
       CASE WHEN field IN (FROM _token_fields) THEN text[span_start + 1:span_end] END AS word,
       span_start, span_end, was, value, reviewer, note, audit_id AS audit, made_at, undone_at
FROM _corrections
JOIN _kept_lines USING (poem_id, text_hash, line_no)
JOIN (SELECT poem_id, source_id FROM _poems) USING (poem_id)
LEFT JOIN _undoings USING (correction_id, poem_id);
COMMENT ON VIEW corrections IS 'The log of corrections, each as it was made; `corrections list` adds whether it applies now';
COMMENT ON COLUMN corrections.correction_id IS 'The correction''s number; later ones win';
COMMENT ON COLUMN corrections.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN corrections.source_id IS 'Its id in the source';
COMMENT ON COLUMN corrections.line_no IS 'The line''s number when it was corrected';
COMMENT ON COLUMN corrections.text IS 'The line''s text when it was corrected';
COMMENT ON COLUMN corrections.layer IS 'The corrected layer, or a further column of one, such as xpos';
COMMENT ON COLUMN corrections.word IS 'The corrected token or syllable; NULL for a value of the whole line';
COMMENT ON COLUMN corrections.span_start IS 'The number of characters of the text before the corrected span';
COMMENT ON COLUMN corrections.span_end IS 'The number of characters up to the span''s end';
COMMENT ON COLUMN corrections.was IS 'The value that the person saw';
COMMENT ON COLUMN corrections.value IS 'The right value; for rhyme, the numbers of the lines that it rhymes with';
COMMENT ON COLUMN corrections.reviewer IS 'Who made it';
COMMENT ON COLUMN corrections.note IS 'Their remark';
COMMENT ON COLUMN corrections.audit IS 'The audit that it came from, if any';
COMMENT ON COLUMN corrections.made_at IS 'When it was made, in UTC';
COMMENT ON COLUMN corrections.undone_at IS 'When it was undone, in UTC; NULL if it stands';

CREATE OR REPLACE VIEW _labels_in_force AS
FROM _audit_labels
QUALIFY import_no = max(import_no) OVER (PARTITION BY audit_id, item_no, reviewer) AND (ok IS NOT NULL OR note IS NOT NULL);

CREATE OR REPLACE VIEW audit_labels AS
SELECT audit_id AS audit, item_no AS item, poem_id, line_no, text, field AS layer,
       CASE WHEN field IN (FROM _token_fields) THEN text[span_start + 1:span_end] END AS word,
       value, reviewer, CASE WHEN ok THEN 'ok' WHEN NOT ok THEN 'wrong' END AS verdict, correction, note
FROM _labels_in_force
JOIN _audit_items USING (audit_id, item_no, poem_id)
JOIN _audits USING (audit_id)
JOIN _kept_lines USING (poem_id, text_hash, line_no);
COMMENT ON VIEW audit_labels IS 'Each reviewer''s last verdict on each item of an audit';
COMMENT ON COLUMN audit_labels.audit IS 'The audit''s number';
COMMENT ON COLUMN audit_labels.item IS 'The item''s number in the audit';
COMMENT ON COLUMN audit_labels.poem_id IS 'The poem''s number in this store';
COMMENT ON COLUMN audit_labels.line_no IS 'The line''s number when it was sampled';
COMMENT ON COLUMN audit_labels.text IS 'The line''s text when it was sampled';
COMMENT ON COLUMN audit_labels.layer IS 'The audited layer';
COMMENT ON COLUMN audit_labels.word IS 'The audited token or syllable; NULL for a value of the whole line';
COMMENT ON COLUMN audit_labels.value IS 'The raw output that was judged';
COMMENT ON COLUMN audit_labels.reviewer IS 'Who judged it';
COMMENT ON COLUMN audit_labels.verdict IS 'ok or wrong; NULL for a note with no verdict';
COMMENT ON COLUMN audit_labels.correction IS 'The right value, if the reviewer gave it';
COMMENT ON COLUMN audit_labels.note IS 'The reviewer''s remark';

CREATE OR REPLACE VIEW audits AS
SELECT audit_id AS audit, field AS layer, design, seed, margin, predicate AS poems_where, taggers, population,
       (SELECT count(*) FROM _audit_items i WHERE i.audit_id = a.audit_id) AS items,
       (SELECT count(DISTINCT item_no) FROM _labels_in_force l WHERE l.audit_id = a.audit_id AND ok IS NOT NULL) AS reviewed,
       (SELECT list_sort(list(DISTINCT reviewer)) FROM _labels_in_force l WHERE l.audit_id = a.audit_id) AS reviewers,
       estimates, drawn_at
FROM _audits a;
COMMENT ON VIEW audits IS 'One row for each sample of a layer that was drawn for review';
COMMENT ON COLUMN audits.audit IS 'The audit''s number';
COMMENT ON COLUMN audits.layer IS 'The audited layer';
COMMENT ON COLUMN audits.design IS 'The sampler that drew it';
COMMENT ON COLUMN audits.seed IS 'The seed of the draw';
COMMENT ON COLUMN audits.margin IS 'The margin of error that set its size, if one was asked for';
COMMENT ON COLUMN audits.poems_where IS 'The condition on poems that it was drawn under';
COMMENT ON COLUMN audits.taggers IS 'The sources of the values that it was drawn from';
COMMENT ON COLUMN audits.population IS 'How many lines or words it was drawn from';
COMMENT ON COLUMN audits.items IS 'How many it holds';
COMMENT ON COLUMN audits.reviewed IS 'How many have a verdict';
COMMENT ON COLUMN audits.reviewers IS 'Who has reviewed it';
COMMENT ON COLUMN audits.estimates IS 'False for a queue of doubtful lines, which counts toward no estimate';
COMMENT ON COLUMN audits.drawn_at IS 'When it was drawn, in UTC';

-- Format 1 sketched these letters as they stand. The next change to the store sketches such poems anew.
UPDATE _sketches SET text_hash = ''
WHERE poem_id IN (SELECT poem_id FROM _lines WHERE regexp_matches(text, '[ѣіїѵѳъ]', 'i'));
UPDATE _meta SET compared = NULL WHERE EXISTS (FROM _sketches WHERE text_hash = '');

-- What the families of the default attribution model share.

-- Most lines have nothing to change, and skip the slow steps.
CREATE OR REPLACE MACRO plain_line(forms) AS
CASE WHEN NOT regexp_matches(' ' || array_to_string(forms, ' ') || ' ', '[^ !#-_a-z¡¿À-žЀ-џ]|\. *\.|- *-| ''* ')
THEN array_to_string(forms, ' ') ELSE
nfc_normalize(' ' || array_to_string(forms, '  ') || ' ')
.regexp_replace('\p{Cf}', '', 'g')
.regexp_replace('[\p{Pi}\p{Pf}"„‚`´ʼʻʹ′″᾽᾿＇＂]', '''', 'g')
.regexp_replace(' ''+ ', '', 'g')
.regexp_replace('[\p{Pd}−](?: *[\p{Pd}−])*', '-', 'g')
.regexp_replace('…|\.(?: *\.){2,}', '…', 'g')
.replace('  ', ' ').trim() END;
COMMENT ON MACRO plain_line IS 'A line''s tokens with one space between, no quotation marks, and one kind of apostrophe, dash and ellipsis';

-- By metre, the dactyls and spondees that a line is free to choose, or else its long and short syllables: DDSS
-- view: versification
-- layers: quantity, metre
-- top: 100
SELECT poem_id, line_no, metre AS part,
       CASE metre WHEN 'hexameter' THEN feet[:4] || if(feet[5] = 'S', 'S', '')
                  WHEN 'pentameter' THEN feet[:2]
                  ELSE translate(quantity, '10', '–⏑') END AS feature
FROM (SELECT *, quantity.replace('100', 'D').replace('11', 'S') AS feet FROM layer_quantity WHERE quantity IS NOT NULL)
JOIN layer_metre USING (poem_id, line_no);

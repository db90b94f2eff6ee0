-- Senses whose object can be left out: manger, lire.
SELECT lemma, sense_id, label, frame
FROM slot JOIN verb_sense USING (lemma, sense_id)
WHERE slot = 'obj' AND optional
ORDER BY search_key(lemma), sense_id, frame;

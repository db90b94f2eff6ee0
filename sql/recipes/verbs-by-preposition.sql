-- The verbs that govern each preposition.
SELECT substr(slot, 5) AS preposition, count(DISTINCT lemma) AS verbs,
       string_agg(DISTINCT lemma, ', ') AS lemmas
FROM verb_frame, string_to_table(frame, '+') AS slot
WHERE slot LIKE 'obl:%'
GROUP BY slot
ORDER BY verbs DESC, slot;

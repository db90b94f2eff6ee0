-- Senses found in one corpus only, though their verb is found in others.
WITH line AS (
    SELECT lemma, sense_id, corpus FROM concordance WHERE pos = 'VERB' AND sense_id IS NOT NULL
)
SELECT lemma, sense_id, label, min(corpus) AS corpus, count(*) AS occurrences
FROM line JOIN verb_sense USING (lemma, sense_id)
WHERE status <> 'rejected'
  AND lemma IN (SELECT lemma FROM line GROUP BY lemma HAVING count(DISTINCT corpus) > 1)
GROUP BY lemma, sense_id, label
HAVING count(DISTINCT corpus) = 1 AND count(*) > 1
ORDER BY occurrences DESC, sense_id;

-- Senses found in one corpus only, though their verb is found in others.
-- Lines are slow to trace to their corpus, so the examples rule out most senses first.
WITH candidate AS MATERIALIZED (
    SELECT lemma, sense_id, min(corpus) AS corpus
    FROM example
    WHERE corpus IN (SELECT name FROM corpus) AND (SELECT count(*) FROM corpus) > 1
      AND lemma IN (SELECT lemma FROM verb_sense GROUP BY lemma HAVING count(*) > 1)
    GROUP BY lemma, sense_id
    HAVING min(corpus) = max(corpus)
), confined AS MATERIALIZED (
    SELECT candidate.* FROM candidate
    LEFT JOIN LATERAL (
        SELECT true AS found FROM concordance line
        WHERE (line.lemma, pos, line.sense_id) = (candidate.lemma, 'VERB', candidate.sense_id)
          AND line.corpus NOT IN (candidate.corpus, 'written')
        LIMIT 1) elsewhere ON true
    WHERE found IS NULL
)
SELECT lemma, sense_id, label, corpus, occurrences
FROM confined JOIN verb_sense USING (lemma, sense_id),
LATERAL (
    SELECT count(*) FILTER (WHERE line.sense_id = confined.sense_id) AS occurrences,
           bool_or(line.corpus NOT IN (confined.corpus, 'written')) AS verb_is_in_others
    FROM concordance line
    WHERE (line.lemma, pos) = (confined.lemma, 'VERB') AND line.sense_id IS NOT NULL) verb
WHERE verb_is_in_others AND occurrences > 1 AND status <> 'rejected'
ORDER BY occurrences DESC, sense_id;

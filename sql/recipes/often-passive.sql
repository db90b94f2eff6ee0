-- Verbs, by how much of their use is passive.
SELECT lemma, sum(frequency) AS frequency,
       round(sum((voices -> 'passive')::numeric) / sum(frequency), 2) AS passive_share
FROM verb_frame
GROUP BY lemma
HAVING sum(frequency) >= 5 AND sum((voices -> 'passive')::numeric) > 0
ORDER BY sum(frequency) < 20, passive_share DESC, search_key(lemma);

-- Transitive verbs, by how often they are passive.
SELECT lemma, sum(frequency) AS frequency,
       round(sum((voices -> 'passive')::numeric) / sum(frequency), 2) AS passive_share
FROM verb_frame
WHERE frame LIKE '%+obj%'
GROUP BY lemma
HAVING sum(frequency) >= 5 AND sum((voices -> 'passive')::numeric) > 0
ORDER BY passive_share DESC, search_key(lemma);

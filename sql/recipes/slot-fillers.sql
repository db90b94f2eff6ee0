-- The commonest objects of a verb in the whole corpus, with their supersenses.
-- Change the lemma or the slot.
SELECT filler, mode() WITHIN GROUP (ORDER BY supersense) AS supersense, count(*) AS lines
FROM argument
WHERE lemma = 'porter' AND slot = 'obj' AND listed
GROUP BY filler
ORDER BY count(*) DESC, search_key(filler)
LIMIT 100;

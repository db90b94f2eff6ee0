-- The strongest pairs of a verb and its object.
-- A pair seen twice can have a high logDice by chance, so those come last.
SELECT lemma, sense_id, filler AS object, sum(frequency) AS frequency, max(log_dice) AS log_dice
FROM slot_filler
WHERE slot = 'obj' AND idiom IS NULL AND filler IN (SELECT lemma FROM entry WHERE pos = 'NOUN')
GROUP BY lemma, sense_id, filler
HAVING sum(frequency) > 1
ORDER BY sum(frequency) = 2, max(log_dice) DESC, search_key(lemma), filler
LIMIT 200;

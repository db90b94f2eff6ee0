-- The strongest pairs of a verb and its object.
SELECT lemma, sense_id, filler AS object, frequency, log_dice
FROM slot_filler
WHERE slot = 'obj' AND frequency > 1
ORDER BY log_dice DESC, search_key(lemma), filler
LIMIT 200;

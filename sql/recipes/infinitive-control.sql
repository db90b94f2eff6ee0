-- Verbs that take an infinitive, with its preposition and the slot that supplies its subject.
SELECT lemma, sense_id, frame, slot, control
FROM slot
WHERE slot LIKE 'xcomp%' AND control IS NOT NULL
ORDER BY control, search_key(lemma), sense_id, frame;

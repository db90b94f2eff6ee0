-- Verbs that take an infinitive, with its preposition and the slot that supplies its subject.
SELECT lemma, sense_id, frame, slot, control, frequency
FROM slot JOIN sense_frame USING (lemma, sense_id, frame, frame_rank)
WHERE slot LIKE 'xcomp%' AND control IS NOT NULL
ORDER BY control, frequency DESC, search_key(lemma), sense_id, frame;

-- Verbs with a human subject and à + a person.
SELECT lemma, sense_id, frame, subject.share AS human_subjects, dative.share AS human_datives
FROM slot_type subject JOIN slot_type dative USING (lemma, sense_id, frame, frame_rank, supersense)
WHERE supersense = 'person' AND subject.slot = 'subj' AND dative.slot = 'obl:à'
  AND subject.share >= 0.5 AND dative.share >= 0.5
ORDER BY search_key(lemma), sense_id, frame;

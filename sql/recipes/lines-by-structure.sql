-- The lines of a verb that have a person as subject, and no complement with à.
SELECT occurrence_id, sense_id, frame, left_context, keyword, right_context
FROM concordance
WHERE lemma = 'voler' AND pos = 'VERB'
  AND occurrence_id IN (
      SELECT occurrence_id FROM argument
      WHERE lemma = 'voler' AND slot = 'subj' AND supersense = 'person'
      EXCEPT
      SELECT occurrence_id FROM argument WHERE lemma = 'voler' AND slot = 'obl:à')
ORDER BY occurrence_id;

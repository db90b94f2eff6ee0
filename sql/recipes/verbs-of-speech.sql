-- Verbs of speech: those that bring in quotations, or that tell somebody a message or a clause.
SELECT lemma, sum(frequency) AS uses, string_agg(DISTINCT frame, ', ') AS frames
FROM (
    SELECT lemma, frame, (realisations ->> 'quotation')::int AS frequency
    FROM slot WHERE realisations ? 'quotation'
    UNION ALL
    SELECT lemma, frame, frequency
    FROM sense_frame
    WHERE frame LIKE 'subj%'
      AND (sense_id, frame_rank) IN (SELECT sense_id, frame_rank FROM slot WHERE function = 'dative')
      AND (frame LIKE '%ccomp' OR (sense_id, frame_rank) IN (
          SELECT sense_id, frame_rank FROM slot_type
          WHERE slot = 'obj' AND supersense = 'communication' AND share > 0.5))
) speech
GROUP BY lemma
ORDER BY uses DESC, search_key(lemma);

-- Senses whose object can be left out: manger, lire.
SELECT lemma, sense_id, label, whole.frame, whole.frequency AS with_object,
       coalesce(short.frequency, 0) AS without_object
FROM slot
JOIN sense_frame whole USING (lemma, sense_id, frame_rank)
JOIN verb_sense USING (lemma, sense_id)
LEFT JOIN LATERAL (
    SELECT frequency FROM sense_frame
    WHERE sense_id = whole.sense_id AND idiom IS NULL AND frame = replace(whole.frame, '+obj', '')
) short ON true
WHERE slot = 'obj' AND optional AND whole.idiom IS NULL AND whole.frame LIKE 'subj+obj%'
ORDER BY least(whole.frequency, coalesce(short.frequency, 0)) DESC, search_key(lemma), sense_id,
         whole.frame;

-- Verbs that are almost always pronominal: se souvenir.
SELECT lemma, sum(frequency) AS frequency, string_agg(frame, ', ' ORDER BY share DESC) AS frames
FROM verb_frame
GROUP BY lemma
HAVING sum(share) FILTER (WHERE frame LIKE '%+refl%') >= 0.95
ORDER BY frequency DESC, search_key(lemma);

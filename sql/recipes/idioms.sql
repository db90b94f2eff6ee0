-- Idioms and light-verb constructions, with their main frame.
SELECT lemma, idiom, kind, sum(frequency) AS frequency,
       (array_agg(frame ORDER BY frequency DESC, frame))[1] AS frame
FROM idiom_frame
GROUP BY lemma, idiom, kind
ORDER BY frequency DESC, idiom;

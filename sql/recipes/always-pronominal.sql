-- Verbs that are almost always pronominal: se souvenir.
-- The parser loses some pronouns, so less is asked of a verb whose senses are all pronominal.
WITH verb AS (
    SELECT lemma, sum(frequency) AS frequency,
           sum(share) FILTER (WHERE frame LIKE '%+refl%') AS share,
           string_agg(frame, ', ' ORDER BY share DESC) FILTER (WHERE frame LIKE '%+refl%') AS frames
    FROM verb_frame
    GROUP BY lemma
), wholly_pronominal AS (
    SELECT lemma FROM verb_sense WHERE status <> 'rejected'
    GROUP BY lemma HAVING bool_and(reflexive IS NOT DISTINCT FROM 'pronominal')
)
SELECT lemma, frequency, round(share::numeric, 2) AS pronominal_share, frames
FROM verb
WHERE share >= 0.9 OR (share >= 0.75 AND lemma IN (SELECT lemma FROM wholly_pronominal))
ORDER BY frequency DESC, search_key(lemma);

-- Verbs whose object can also be their lone subject: augmenter les prix, les prix augmentent.
-- People are left out: "les gens comprennent" only drops the object of "comprendre".
WITH animate AS (
    SELECT lemma AS filler FROM noun_supersense
    WHERE inventory = 'fine' AND supersense IN ('person', 'animal', 'institution', 'group')
    GROUP BY lemma HAVING sum(score) >= 0.3
), done_by_people AS (
    SELECT sense_id, frame_rank FROM slot_type
    WHERE frame = 'subj' AND supersense IN ('person', 'animal', 'institution', 'group')
    GROUP BY sense_id, frame_rank HAVING sum(share) > 0.5
), thing AS (
    SELECT lemma, filler,
           sum(frequency) FILTER (WHERE (frame, slot) = ('subj+obj', 'obj')) AS as_object,
           sum(frequency) FILTER (WHERE (frame, slot) = ('subj', 'subj')) AS as_subject
    FROM slot_filler
    WHERE frame IN ('subj', 'subj+obj') AND idiom IS NULL
      AND filler IN (SELECT lemma FROM entry WHERE pos = 'NOUN' EXCEPT SELECT filler FROM animate)
      AND (sense_id, frame_rank) NOT IN (SELECT sense_id, frame_rank FROM done_by_people)
    GROUP BY lemma, filler
)
SELECT lemma, count(*) AS nouns, string_agg(filler, ', ' ORDER BY as_subject DESC, filler) AS fillers
FROM thing
WHERE as_object > 0 AND as_subject > 0
  AND lemma IN (SELECT lemma FROM verb_frame WHERE frame = 'subj' AND share >= 0.1)
GROUP BY lemma
ORDER BY sum(least(as_object, as_subject)) DESC, search_key(lemma);

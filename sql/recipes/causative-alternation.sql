-- Verbs whose object can also be their lone subject: augmenter les prix, les prix augmentent.
SELECT lemma, string_agg(DISTINCT filler, ', ') AS fillers
FROM slot_filler direct JOIN slot_filler subject USING (lemma, filler)
WHERE (direct.frame, direct.slot) = ('subj+obj', 'obj')
  AND subject.frame IN ('subj', 'subj+refl') AND subject.slot = 'subj'
GROUP BY lemma
ORDER BY count(DISTINCT filler) DESC, search_key(lemma);

-- Verbs that alternate between a transitive frame and a pronominal one: casser, se casser.
SELECT lemma, transitive.frame AS transitive, pronominal.frame AS pronominal,
       transitive.share AS transitive_share, pronominal.share AS pronominal_share
FROM verb_frame transitive JOIN verb_frame pronominal USING (lemma)
WHERE transitive.frame LIKE 'subj+obj%'
  AND pronominal.frame = replace(transitive.frame, '+obj', '+refl')
ORDER BY least(transitive.frequency, pronominal.frequency) DESC, search_key(lemma);

-- Verbs that take the auxiliary être without being pronominal.
SELECT lemma, frame, auxiliary, frequency
FROM verb_frame
WHERE auxiliary LIKE '%être%' AND frame NOT LIKE '%+refl%' AND frame NOT LIKE 'subj+obj%'
ORDER BY frequency DESC, search_key(lemma), frame;

-- The sentences of the labelled lines, and those of a random sample of each of their verbs.
SELECT text, tokens FROM lexbuild.sentence
WHERE id IN (
    SELECT unnest(CAST(:ids AS bigint[]))
    UNION
    SELECT sentence_id FROM unnest(CAST(:lemmas AS text[])) AS labelled (lemma), LATERAL (
        SELECT sentence_id FROM lexbuild.occurrence
        WHERE (occurrence.lemma, pos) = (labelled.lemma, 'VERB')
        ORDER BY sentence_id LIMIT :lines_per_verb) sample)
ORDER BY id

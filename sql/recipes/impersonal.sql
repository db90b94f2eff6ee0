-- Impersonal constructions: il faut, il s'agit de.
SELECT lemma, frame, frequency, share
FROM verb_frame
WHERE frame LIKE 'expl%'
ORDER BY frequency DESC, search_key(lemma), frame;

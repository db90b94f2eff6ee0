-- Verbs whose that-clause can be in the subjunctive.
SELECT lemma, frame, mood, frequency
FROM verb_frame
WHERE mood IN ('subjunctive', 'both')
ORDER BY mood DESC, frequency DESC, search_key(lemma), frame;

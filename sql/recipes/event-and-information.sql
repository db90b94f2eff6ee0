-- Nouns that are both an event and information: déclaration, discours.
SELECT lemma, frequency, dyn, inf
FROM noun_signature
WHERE least(dyn, inf) >= 0.3
ORDER BY least(dyn, inf) DESC, search_key(lemma);

-- Every headword, in dictionary order.
SELECT lemma, pos, frequency
FROM entry
ORDER BY search_key COLLATE "C", lemma COLLATE "C", pos DESC;

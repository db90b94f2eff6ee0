-- The verbs with the most senses, and how evenly their occurrences are spread over them.
SELECT lemma, count(*) AS senses, round(-sum(share * ln(share) / ln(2))::numeric, 2) AS entropy
FROM verb_sense
WHERE status <> 'rejected' AND share > 0 AND idiom_kind IS NULL
GROUP BY lemma
HAVING count(*) > 1
ORDER BY senses DESC, entropy DESC, search_key(lemma);

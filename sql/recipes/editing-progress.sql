-- How far each editor has got with the verbs in their charge.
SELECT assignee, count(DISTINCT lemma) AS verbs,
       count(DISTINCT lemma) FILTER (WHERE entry.status = 'done') AS done,
       count(*) AS senses, count(gloss) AS glossed,
       count(*) FILTER (WHERE verb_sense.status = 'approved') AS approved
FROM entry JOIN verb_sense USING (lemma)
WHERE pos = 'VERB'
GROUP BY assignee
ORDER BY assignee;

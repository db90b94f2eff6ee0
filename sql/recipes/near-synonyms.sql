-- Senses of different verbs that are each among the other's nearest.
SELECT one.lemma, one.sense_id, one.similar_lemma, one.similar_id, one.similarity
FROM similar_sense one
JOIN similar_sense other ON (other.sense_id, other.similar_id) = (one.similar_id, one.sense_id)
WHERE one.sense_id < one.similar_id
ORDER BY one.similarity DESC, one.sense_id;

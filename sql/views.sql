-- The public views. This file is run after every migration, so a change to it needs a new revision.
-- Views are replaced, never dropped, which would take users' own views with them: add columns last.

CREATE SCHEMA IF NOT EXISTS lexicon;

CREATE OR REPLACE FUNCTION lexbuild.occurrence_id(sentence_id bigint, span_start int, span_end int)
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lpad(to_hex(sentence_id), 16, '0') || ':' || span_start::text || '-' || span_end::text;

CREATE OR REPLACE VIEW lexbuild.published AS
SELECT id FROM lexbuild.build WHERE status = 'published';

CREATE OR REPLACE VIEW lexicon.entry AS
SELECT lemma, pos, frequency, documents, search_key
FROM lexbuild.entry
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.noun_signature AS
SELECT lemma, frequency, ani, nat, man, inf, dyn, sta, outside, sample_size
FROM lexbuild.noun_signature JOIN lexbuild.entry USING (build_id, lemma)
WHERE build_id = (TABLE lexbuild.published) AND pos = 'NOUN';

CREATE OR REPLACE VIEW lexicon.noun_supersense AS
SELECT lemma, inventory, supersense, score
FROM lexbuild.noun_supersense
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.noun_example AS
SELECT lemma, supersense, rank, sentence,
       lexbuild.occurrence_id(sentence_id, span_start, span_end) AS occurrence_id, corpus, document
FROM lexbuild.noun_example
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.noun_polysemy AS
SELECT lemma, frequency, first, second, kind, share, together
FROM lexbuild.noun_polysemy JOIN lexbuild.entry USING (build_id, lemma)
WHERE build_id = (TABLE lexbuild.published) AND pos = 'NOUN';

CREATE OR REPLACE VIEW lexicon.verb_sense AS
SELECT sense_id, lemma, rank, label, gloss, status, share, sample_size, confidence, form, reflexive
FROM lexbuild.verb_sense
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.similar_sense AS
SELECT link.sense_id, sense.lemma, link.similar_id, other.lemma AS similar_lemma, link.similarity
FROM lexbuild.similar_sense link
JOIN lexbuild.verb_sense sense USING (build_id, sense_id)
JOIN lexbuild.verb_sense other ON (other.build_id, other.sense_id) = (link.build_id, link.similar_id)
WHERE link.build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.verb_frame AS
SELECT lemma, frame, frequency, share, voices, auxiliary, mood
FROM lexbuild.verb_frame
WHERE build_id = (TABLE lexbuild.published) AND accepted AND idiom IS NULL;

CREATE OR REPLACE VIEW lexicon.idiom_frame AS
SELECT lemma, idiom, idiom_kind AS kind, frame, frequency, share, voices, auxiliary, mood
FROM lexbuild.verb_frame
WHERE build_id = (TABLE lexbuild.published) AND accepted AND idiom IS NOT NULL;

CREATE OR REPLACE VIEW lexicon.rejected_frame AS
SELECT lemma, idiom, frame, frequency, share, reason
FROM lexbuild.verb_frame
WHERE build_id = (TABLE lexbuild.published) AND NOT accepted;

CREATE OR REPLACE VIEW lexicon.sense_frame AS
SELECT sense_id, lemma, frame, frame.share, idiom, frame.rank AS frame_rank, frequency, pattern,
       voices, auxiliary, mood
FROM lexbuild.sense_frame frame JOIN lexbuild.verb_sense USING (build_id, sense_id)
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.slot AS
SELECT sense_id, lemma, frame, slot, idiom, frame_rank, position, function, pronominalisation,
       realisations, control, optional, prepositions
FROM lexbuild.slot JOIN lexicon.sense_frame USING (sense_id, frame_rank)
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.slot_type AS
SELECT sense_id, lemma, frame, slot, supersense, slot_type.share, idiom, frame_rank
FROM lexbuild.slot_type JOIN lexicon.sense_frame USING (sense_id, frame_rank)
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.slot_filler AS
SELECT sense_id, lemma, frame, slot, filler, slot_filler.frequency, log_dice, idiom, frame_rank
FROM lexbuild.slot_filler JOIN lexicon.sense_frame USING (sense_id, frame_rank)
WHERE build_id = (TABLE lexbuild.published);

CREATE OR REPLACE VIEW lexicon.example AS
SELECT example.sense_id, lemma, frame, example.rank, sentence, idiom, frame_rank,
       lexbuild.occurrence_id(sentence_id, span_start, span_end) AS occurrence_id, corpus, document
FROM lexbuild.example
JOIN lexbuild.verb_sense USING (build_id, sense_id)
LEFT JOIN lexbuild.sense_frame frame
  ON (frame.build_id, frame.sense_id, frame.rank) = (example.build_id, example.sense_id, frame_rank)
WHERE example.build_id = (TABLE lexbuild.published);

-- A repeated sentence is one line, credited to the first of its documents by name.
CREATE OR REPLACE VIEW lexbuild.cited_sentence AS
SELECT sentence.id, sentence.text, sentence.tokens, origin.corpus, origin.document
FROM lexbuild.sentence
LEFT JOIN LATERAL (
    SELECT corpus.name AS corpus, document.name AS document
    FROM lexbuild.document_sentence link
    JOIN lexbuild.document ON document.id = link.document_id
    JOIN lexbuild.source ON source.id = document.source_id
    JOIN lexbuild.corpus ON corpus.id = source.corpus_id
    WHERE link.sentence_id = sentence.id
    ORDER BY corpus.name COLLATE "C", document.name COLLATE "C"
    LIMIT 1
) origin ON true;

CREATE OR REPLACE VIEW lexicon.concordance AS
SELECT lexbuild.occurrence_id(word.sentence_id, word.span_start, word.span_end) AS occurrence_id,
       word.lemma, word.pos, use.sense_id, use.frame,
       left(text, word.span_start) AS left_context,
       substr(text, word.span_start + 1, word.span_end - word.span_start) AS keyword,
       substr(text, word.span_end + 1) AS right_context,
       corpus, document, use.idiom, use.sampled, use.margin
FROM lexbuild.occurrence word
JOIN lexicon.entry USING (lemma, pos)
JOIN lexbuild.cited_sentence ON cited_sentence.id = word.sentence_id
LEFT JOIN lexbuild.verb_use use
  ON use.build_id = (TABLE lexbuild.published) AND word.pos = 'VERB'
 AND (use.lemma, use.sentence_id, use.span_start, use.span_end)
   = (word.lemma, word.sentence_id, word.span_start, word.span_end);

CREATE OR REPLACE VIEW lexicon.corpus AS
SELECT name, language, count(source.id) AS files, coalesce(sum(sentences), 0)::bigint AS sentences,
       coalesce(sum(words), 0)::bigint AS words, added_at
FROM lexbuild.corpus LEFT JOIN lexbuild.source ON source.corpus_id = corpus.id
GROUP BY corpus.id;

CREATE OR REPLACE VIEW lexicon.build AS
SELECT id AS build_id, status, started_at, finished_at, language, encoder, settings, corpora, error
FROM lexbuild.build;

-- The embedded server has a role for users' queries.
DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'lexbuild_reader') THEN
        GRANT USAGE ON SCHEMA lexicon TO lexbuild_reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA lexicon TO lexbuild_reader;
    END IF;
END
$$;

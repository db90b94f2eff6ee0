-- The public views. This file is run after every migration, so a change to it needs a new revision.
-- Views are replaced, never dropped, which would take users' own views with them: add columns last.

CREATE SCHEMA IF NOT EXISTS lexicon;

CREATE OR REPLACE FUNCTION lexicon.search_key(word text)
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(
    replace(replace(replace(replace(
        lexbuild.lower_case(normalize(word, NFKD)), 'œ', 'oe'), 'æ', 'ae'), 'ß', 'ss'), 'ς', 'σ'),
    '[\u0300-\u036f]', '', 'g');

CREATE OR REPLACE VIEW lexicon.entry AS
SELECT lemma, pos, frequency, documents, search_key, status, assignee, note, version
FROM lexbuild.entry
WHERE build_id = (SELECT id FROM lexbuild.published) AND NOT hidden;

CREATE OR REPLACE VIEW lexicon.hidden_entry AS
SELECT lemma, pos, frequency, note, version
FROM lexbuild.entry
WHERE build_id = (SELECT id FROM lexbuild.published) AND hidden;

CREATE OR REPLACE VIEW lexicon.noun_signature AS
SELECT lemma, frequency,
       coalesce((six -> 'ANI')::real, ani) AS ani, coalesce((six -> 'NAT')::real, nat) AS nat,
       coalesce((six -> 'MAN')::real, man) AS man, coalesce((six -> 'INF')::real, inf) AS inf,
       coalesce((six -> 'DYN')::real, dyn) AS dyn, coalesce((six -> 'STA')::real, sta) AS sta,
       coalesce((six -> 'outside')::real, outside) AS outside,
       coalesce(sample_size, 0) AS sample_size, six IS NOT NULL AS curated
FROM (SELECT *, supersenses -> 'six' AS six FROM lexbuild.entry) entry
LEFT JOIN lexbuild.noun_signature USING (build_id, lemma)
WHERE build_id = (SELECT id FROM lexbuild.published) AND pos = 'NOUN' AND NOT hidden
  AND (sample_size IS NOT NULL OR six IS NOT NULL);

CREATE OR REPLACE VIEW lexicon.noun_supersense AS
SELECT lemma, inventory, supersense, score
FROM lexbuild.curated_supersense
WHERE build_id = (SELECT id FROM lexbuild.published);

-- An example of a class to which an editor has given a score of 0 goes under the editor's best.
CREATE OR REPLACE VIEW lexicon.noun_example AS
SELECT lemma, coalesce(decided.supersense, example.supersense) AS supersense, rank, sentence,
       lexbuild.occurrence_id(sentence_id, span_start, span_end) AS occurrence_id, corpus, document
FROM lexbuild.noun_example example JOIN lexbuild.entry USING (build_id, lemma)
LEFT JOIN LATERAL (
    SELECT class.key AS supersense
    FROM jsonb_each(supersenses) inventory, jsonb_each(inventory.value) class
    WHERE class.value > '0'
      AND EXISTS (SELECT FROM jsonb_each(supersenses) own WHERE own.value -> example.supersense = '0')
    ORDER BY inventory.value -> example.supersense IS NULL, class.value DESC, class.key LIMIT 1
) decided ON true
WHERE build_id = (SELECT id FROM lexbuild.published) AND pos = 'NOUN' AND NOT hidden;

-- This leaves out the classes to which an editor has given a score of 0.
CREATE OR REPLACE VIEW lexicon.noun_polysemy AS
SELECT pair.lemma, frequency, first, second, kind, share, together
FROM lexbuild.noun_polysemy pair
-- In the collation of the entries' index.
JOIN lexbuild.entry ON (entry.build_id, entry.lemma) = (pair.build_id, pair.lemma COLLATE "default")
WHERE pair.build_id = (SELECT id FROM lexbuild.published) AND pos = 'NOUN' AND NOT hidden
  AND NOT EXISTS (SELECT FROM jsonb_each(supersenses) WHERE '0' IN (value -> first, value -> second));

CREATE OR REPLACE VIEW lexicon.verb_sense AS
SELECT sense_id, lemma, rank, label, gloss, status, share, sample_size, confidence, form, reflexive,
       note, registers, domains, outside_id, flag, version,
       coalesce(number, rank::text) AS number, parent_id, translations, fields, idiom_kind,
       idiom_frequency, gloss_source
FROM lexbuild.verb_sense
WHERE build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.translation AS
SELECT sense_id, lemma, language, translation, listed.rank::int AS rank
FROM lexicon.verb_sense, jsonb_each(translations) AS by_language (language, words),
     jsonb_array_elements_text(words) WITH ORDINALITY AS listed (translation, rank);

CREATE OR REPLACE VIEW lexicon.noun_gloss AS
SELECT lemma, supersense, gloss
FROM lexbuild.entry, jsonb_each_text(glosses) AS glossed (supersense, gloss)
WHERE build_id = (SELECT id FROM lexbuild.published) AND NOT hidden;

CREATE OR REPLACE VIEW lexicon.similar_sense AS
SELECT link.sense_id, sense.lemma, link.similar_id, other.lemma AS similar_lemma, link.similarity
FROM lexbuild.similar_sense link
JOIN lexbuild.verb_sense sense USING (build_id, sense_id)
JOIN lexbuild.verb_sense other ON (other.build_id, other.sense_id) = (link.build_id, link.similar_id)
WHERE link.build_id = (SELECT id FROM lexbuild.published) AND other.status <> 'rejected';

CREATE OR REPLACE VIEW lexicon.dictionary AS
SELECT name, title, licence, format, count(DISTINCT verb) AS verbs, count(*) AS senses, added_at
FROM lexbuild.dictionary JOIN lexbuild.outside_sense ON dictionary_id = id
GROUP BY id;

CREATE OR REPLACE VIEW lexicon.dictionary_sense AS
SELECT name AS dictionary, verb AS lemma, outside_id, headword, pronominal, gloss, examples, frames
FROM lexbuild.dictionary JOIN lexbuild.outside_sense ON dictionary_id = id;

CREATE OR REPLACE VIEW lexicon.sense_link AS
SELECT sense_id, lemma, dictionary, outside_id, gloss, rank, score, confirmed
FROM lexbuild.sense_link
WHERE build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.verb_frame AS
SELECT lemma, frame, frequency, share, voices, auxiliary, mood
FROM lexbuild.verb_frame
WHERE build_id = (SELECT id FROM lexbuild.published) AND accepted AND idiom IS NULL;

CREATE OR REPLACE VIEW lexicon.idiom_frame AS
SELECT lemma, idiom, idiom_kind AS kind, frame, frequency, share, voices, auxiliary, mood
FROM lexbuild.verb_frame
WHERE build_id = (SELECT id FROM lexbuild.published) AND accepted AND idiom IS NOT NULL;

CREATE OR REPLACE VIEW lexicon.idiom AS
SELECT lemma, form AS idiom, idiom_kind AS kind, idiom_frequency AS frequency, status, sense_id, gloss
FROM lexicon.verb_sense WHERE idiom_kind IS NOT NULL
UNION ALL
SELECT lemma, idiom, min(kind), sum(frequency)::int, 'induced', NULL, NULL
FROM lexicon.idiom_frame frame
WHERE NOT EXISTS (SELECT FROM lexicon.verb_sense sense
                  WHERE (sense.lemma, form) = (frame.lemma, idiom) AND idiom_kind IS NOT NULL)
GROUP BY lemma, idiom;

CREATE OR REPLACE VIEW lexicon.rejected_frame AS
SELECT lemma, idiom, frame, frequency, share, reason
FROM lexbuild.verb_frame
WHERE build_id = (SELECT id FROM lexbuild.published) AND NOT accepted;

CREATE OR REPLACE VIEW lexicon.sense_frame AS
SELECT sense_id, lemma, frame, frame.share, idiom, frame.rank AS frame_rank, frequency, pattern,
       voices, auxiliary, mood
FROM lexbuild.sense_frame frame JOIN lexbuild.verb_sense USING (build_id, sense_id)
WHERE build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.corrected_frame AS
SELECT sense_id, lemma, frame, idiom, frame.rank AS frame_rank, corrected
FROM lexbuild.sense_frame frame JOIN lexbuild.verb_sense USING (build_id, sense_id)
WHERE build_id = (SELECT id FROM lexbuild.published) AND corrected <> '{}';

CREATE OR REPLACE VIEW lexicon.alternation AS
SELECT sense_id, lemma, frame, idiom, frame.rank AS frame_rank, link.*
FROM lexbuild.sense_frame frame JOIN lexbuild.verb_sense USING (build_id, sense_id),
jsonb_to_recordset(alternations)
    AS link (kind text, other_sense_id int, other_frame text, other_idiom text)
WHERE build_id = (SELECT id FROM lexbuild.published) AND alternations <> '[]';

CREATE OR REPLACE VIEW lexicon.slot AS
SELECT sense_id, lemma, frame, slot, idiom, frame_rank, position, function, pronominalisation,
       realisations, control, optional, prepositions, role, corrected
FROM lexbuild.slot JOIN lexicon.sense_frame USING (sense_id, frame_rank)
WHERE build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.slot_type AS
SELECT sense_id, lemma, frame, slot, supersense, slot_type.share, idiom, frame_rank
FROM lexbuild.slot_type JOIN lexicon.sense_frame USING (sense_id, frame_rank)
WHERE build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.slot_filler AS
SELECT sense_id, lemma, frame, slot, filler, slot_filler.frequency, log_dice, idiom, frame_rank
FROM lexbuild.slot_filler JOIN lexicon.sense_frame USING (sense_id, frame_rank)
WHERE build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.example AS
SELECT example.sense_id, lemma, frame, example.rank, sentence, idiom, frame_rank,
       lexbuild.occurrence_id(sentence_id, span_start, span_end) AS occurrence_id, corpus, document,
       pinned, span_start - shift AS keyword_start, span_end - shift AS keyword_end, arguments
FROM lexbuild.example
JOIN lexbuild.verb_sense USING (build_id, sense_id)
LEFT JOIN lexbuild.sense_frame frame
  ON (frame.build_id, frame.sense_id, frame.rank) = (example.build_id, example.sense_id, frame_rank)
WHERE example.build_id = (SELECT id FROM lexbuild.published);

CREATE OR REPLACE VIEW lexicon.concordance AS
SELECT lexbuild.occurrence_id(sentence_id, span_start, span_end) AS occurrence_id,
       lemma, pos, sense_id, frame,
       left(text, span_start) AS left_context,
       substr(text, span_start + 1, span_end - span_start) AS keyword,
       substr(text, span_end + 1) AS right_context,
       corpus, document, idiom, sampled, margin, placed
FROM (
    -- The corpus's lines that no decision has changed. A release, which outlives corpora, has none.
    SELECT word.sentence_id, word.span_start, word.span_end, word.lemma, word.pos,
           coalesce(use.sense_id, assigned.sense_id) AS sense_id, use.frame, use.idiom, use.sampled,
           use.margin, false AS placed, text, corpus, document
    FROM lexbuild.occurrence word
    JOIN lexicon.entry USING (lemma, pos)
    JOIN lexbuild.published_sentence ON published_sentence.id = word.sentence_id
    LEFT JOIN lexbuild.verb_use use
      ON use.build_id = (SELECT id FROM lexbuild.published) AND word.pos = 'VERB'
     AND (use.lemma, use.sentence_id, use.span_start, use.span_end)
       = (word.lemma, word.sentence_id, word.span_start, word.span_end)
    LEFT JOIN lexbuild.assigned_use assigned
      ON assigned.build_id = (SELECT id FROM lexbuild.published) AND word.pos = 'VERB'
     AND (assigned.lemma, assigned.sentence_id, assigned.span_start, assigned.span_end)
       = (word.lemma, word.sentence_id, word.span_start, word.span_end)
    WHERE NOT (SELECT is_release FROM lexbuild.published) AND NOT EXISTS (
        SELECT FROM lexbuild.curated_use own
        WHERE own.build_id = (SELECT id FROM lexbuild.published) AND word.pos = 'VERB'
          AND (own.lemma, own.sentence_id, own.span_start, own.span_end)
            = (word.lemma, word.sentence_id, word.span_start, word.span_end))
    UNION ALL
    SELECT sentence_id, span_start, span_end, lemma, 'VERB',
           coalesce(own.sense_id, assigned.sense_id), frame, idiom, sampled, margin, placed,
           coalesce(live.text, kept.text), coalesce(live.corpus, kept.corpus),
           coalesce(live.document, kept.document)
    FROM lexbuild.curated_use own
    LEFT JOIN lexbuild.assigned_use assigned
         USING (build_id, lemma, sentence_id, span_start, span_end)
    LEFT JOIN LATERAL (
        SELECT * FROM lexbuild.published_sentence WHERE id = sentence_id LIMIT 1
    ) live ON true
    LEFT JOIN lexbuild.kept_sentence kept ON kept.id = sentence_id
    WHERE build_id = (SELECT id FROM lexbuild.published) AND NOT excluded
      AND (live.id IS NOT NULL
           OR (kept.id IS NOT NULL AND (placed OR (SELECT is_release FROM lexbuild.published))))
) line;

-- The line is read by subqueries, which cost nothing to a query that wants neither sense nor frame.
CREATE OR REPLACE VIEW lexicon.argument AS
SELECT lexbuild.occurrence_id(sentence_id, span_start, span_end) AS occurrence_id, lemma,
       (SELECT coalesce(use.sense_id, assigned.sense_id) FROM lexbuild.current_use use
        LEFT JOIN lexbuild.assigned_use assigned
             USING (build_id, lemma, sentence_id, span_start, span_end)
        WHERE (build_id, lemma, sentence_id, span_start, span_end)
            = (own.build_id, own.lemma, own.sentence_id, own.span_start, own.span_end)) AS sense_id,
       (SELECT frame FROM lexbuild.current_use
        WHERE (build_id, lemma, sentence_id, span_start, span_end)
            = (own.build_id, own.lemma, own.sentence_id, own.span_start, own.span_end)) AS frame,
       slot, nullif(filler, '') AS filler, nullif(supersense, '') AS supersense,
       nullif(filler_start, -1) AS span_start, nullif(filler_end, -1) AS span_end,
       realisation, is_listed AS listed, voice
FROM lexbuild.collocate own
WHERE build_id = (SELECT id FROM lexbuild.published) AND pos = 'VERB'
  AND slot <> 'idiom' AND (realisation <> 'unspoken' OR supersense <> '')
  AND lemma NOT IN (SELECT lemma FROM lexicon.hidden_entry WHERE pos = 'VERB');

CREATE OR REPLACE VIEW lexicon.corpus AS
SELECT name, language, count(source.id) AS files, coalesce(sum(sentences), 0)::bigint AS sentences,
       coalesce(sum(words), 0)::bigint AS words, added_at,
       name NOT IN (SELECT name FROM lexbuild.unquoted_corpus) AS quotable
FROM lexbuild.corpus LEFT JOIN lexbuild.source ON source.corpus_id = corpus.id
WHERE withdrawn_after IS NULL
GROUP BY corpus.id;

-- A killed build cannot say that it failed, but it no longer holds the writer's lock.
CREATE OR REPLACE VIEW lexicon.build AS
SELECT id AS build_id, CASE WHEN killed THEN 'failed' ELSE status END AS status, started_at,
       finished_at, language, encoder, settings, corpora,
       CASE WHEN killed THEN 'The process was killed.' ELSE error END AS error,
       published_at, EXISTS (SELECT FROM lexbuild.lemma_count WHERE build_id = build.id) AS kept,
       CASE WHEN status = 'running' AND NOT killed THEN stage END AS stage,
       CASE WHEN status = 'running' AND NOT killed THEN progress END AS progress
FROM lexbuild.build,
LATERAL (SELECT status = 'running' AND NOT EXISTS (
    SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory'
      AND (classid::bigint << 32) + objid::bigint = x'6C6578620001'::bigint) AS killed) process;

CREATE OR REPLACE VIEW lexicon.release AS
SELECT name, build_id, last_decision_id, author, note, released_at
FROM lexbuild.release;

-- Undoing an undo restores a decision, so what counts is whether its chain of undos is odd.
CREATE OR REPLACE VIEW lexicon.history AS
SELECT id AS decision_id, batch_id, lemma, pos, kind, change, author, reason, decided_at, undoes,
       (WITH RECURSIVE chain AS (
            SELECT decision.id
            UNION ALL
            SELECT undo.id FROM lexbuild.decision undo JOIN chain ON undo.undoes = chain.id)
        SELECT count(*) % 2 = 0 FROM chain) AS undone
FROM lexbuild.decision;

CREATE OR REPLACE VIEW lexicon.sense_lineage AS
SELECT lemma, sense_id, successor_id, kind, NULL::int AS build_id, decision_id
FROM lexbuild.lineage
WHERE build_id = (SELECT id FROM lexbuild.published)
UNION ALL
SELECT lemma, sense_id, successor_id, kind, build_id, NULL
FROM lexbuild.succession
WHERE build_id IN (SELECT id FROM lexbuild.build WHERE published_at IS NOT NULL)
  AND build_id <= ALL (
      SELECT build_id FROM lexbuild.release WHERE copy_id = (SELECT id FROM lexbuild.published));

-- Editors' merges come first. Then the registry knows where a sense is today, and the builds'
-- lineage where it was at the time of a release.
CREATE OR REPLACE FUNCTION lexicon.current_sense(asked int)
RETURNS int LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog
RETURN (
    WITH RECURSIVE heir (id, steps) AS (
        SELECT asked, 0
        UNION ALL
        SELECT successor_id, steps + 1 FROM heir, LATERAL (
            SELECT successor_id, build_id FROM lexicon.sense_lineage
            WHERE lemma = (SELECT lemma FROM lexbuild.sense WHERE id = asked)
              AND sense_id = heir.id AND kind = 'merge'
              AND (build_id IS NULL OR (SELECT is_release FROM lexbuild.published))
            UNION ALL
            SELECT successor_id, 0 FROM lexbuild.sense
            WHERE id = heir.id AND successor_id IS NOT NULL
              AND NOT (SELECT is_release FROM lexbuild.published)
            ORDER BY build_id DESC NULLS FIRST LIMIT 1) next
    ) CYCLE id SET looped USING path
    SELECT id FROM heir JOIN lexicon.verb_sense ON sense_id = id ORDER BY steps LIMIT 1);

-- A reference follows its target through merges. If two come to the same sense, the later one counts.
CREATE OR REPLACE VIEW lexicon.cross_reference AS
SELECT DISTINCT ON (sense.lemma, sense.sense_id, target.sense_id)
       sense.sense_id, sense.lemma, decided.reference ->> 'kind' AS kind,
       target.sense_id AS target_id, target.lemma AS target_lemma, target.form AS target_form,
       target.number AS target_number
FROM lexbuild.verb_sense sense,
     jsonb_array_elements(cross_references) WITH ORDINALITY AS decided (reference, place),
     lexicon.current_sense((decided.reference ->> 'sense_id')::int) AS present_id
JOIN lexicon.verb_sense target ON target.sense_id = present_id
WHERE sense.build_id = (SELECT id FROM lexbuild.published) AND cross_references <> '[]'
  AND target.sense_id <> sense.sense_id AND target.status <> 'rejected'
ORDER BY sense.lemma, sense.sense_id, target.sense_id, place DESC;

CREATE OR REPLACE VIEW lexicon.sense_registry AS
SELECT sense.id AS sense_id, sense.lemma, current_sense_id,
       CASE WHEN current_sense_id = sense.id THEN 'present'
            WHEN current_sense_id IS NOT NULL THEN 'merged'
            WHEN entry.lemma IS NULL THEN 'verb absent'
            WHEN entry.hidden THEN 'verb hidden'
            ELSE 'absent' END AS state
FROM lexbuild.sense
LEFT JOIN lexbuild.build ON build.id = first_build_id
LEFT JOIN lexbuild.entry
  ON (entry.build_id, entry.lemma, entry.pos)
   = ((SELECT id FROM lexbuild.published), sense.lemma, 'VERB'),
lexicon.current_sense(sense.id) AS current_sense_id
WHERE first_build_id IS NULL OR published_at IS NOT NULL;

-- Priority grows with the occurrences at stake, and what puts an editor's work at risk comes first.
CREATE OR REPLACE VIEW lexicon.review_queue AS
SELECT sense.lemma, sense_id, label, reason,
       round((urgency + weight * ln(2 + frequency * share))::numeric, 2)::real AS priority,
       frequency, entry.status, assignee
FROM lexbuild.verb_sense sense
JOIN lexbuild.entry USING (build_id, lemma)
JOIN lexbuild.sense registered ON registered.id = sense_id,
LATERAL (SELECT sense.status IN ('induced', 'added') AS open) review,
LATERAL (VALUES
    (flag, 100, 1, flag IS NOT NULL),
    ('new', 0, 1, open AND first_build_id = build_id AND EXISTS (
        SELECT FROM lexbuild.build WHERE id < first_build_id AND published_at IS NOT NULL)),
    ('unstable', 0, 1 - confidence, open AND entry.status <> 'done' AND confidence < 0.6),
    ('boundary', 0, borderline / (1.0 + greatest(borderline, share * sample_size)),
        open AND entry.status <> 'done' AND borderline > 1)
) concern (reason, urgency, weight, applies)
WHERE build_id = (SELECT id FROM lexbuild.published) AND pos = 'VERB' AND applies
  AND (sense.status <> 'rejected' OR reason = 'conflict');

-- The embedded server has a role for users' queries.
DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'lexbuild_reader') THEN
        GRANT USAGE ON SCHEMA lexicon TO lexbuild_reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA lexicon TO lexbuild_reader;
    END IF;
END
$$;

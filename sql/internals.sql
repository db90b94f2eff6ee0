-- What the public views and the program read through. Run before views.sql, after every migration.

CREATE OR REPLACE FUNCTION lexbuild.occurrence_id(sentence_id bigint, span_start int, span_end int)
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lpad(to_hex(sentence_id), 16, '0') || ':' || span_start::text || '-' || span_end::text;

CREATE OR REPLACE FUNCTION lexbuild.refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'Rows of % can be added, but never changed or removed.', TG_TABLE_NAME;
END
$$;

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON lexbuild.decision
FOR EACH STATEMENT EXECUTE FUNCTION lexbuild.refuse();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON lexbuild.release
FOR EACH STATEMENT EXECUTE FUNCTION lexbuild.refuse();

CREATE OR REPLACE FUNCTION lexbuild.no_release(name text) RETURNS int LANGUAGE plpgsql STABLE
PARALLEL SAFE AS $$
BEGIN
    RAISE EXCEPTION 'There is no release named "%". See the view lexicon.release.', name;
END
$$;

-- What the views show: the published build, or the release that the session asks for. `id` is the
-- build_id of its rows: the build's own id, or the release's copy_id.
CREATE OR REPLACE VIEW lexbuild.published AS
SELECT CASE
           WHEN wanted IS NULL THEN (SELECT id FROM lexbuild.build WHERE status = 'published')
           ELSE coalesce((SELECT copy_id FROM lexbuild.release WHERE name = wanted),
                         lexbuild.no_release(wanted))
       END AS id,
       wanted IS NOT NULL AS is_release
FROM nullif(current_setting('lexbuild.release', true), '') AS wanted;

-- What a build reads: the corpora, without the files that are withdrawn from them.
CREATE OR REPLACE VIEW lexbuild.active_sentence AS
SELECT id, text, tokens FROM lexbuild.sentence
WHERE NOT EXISTS (SELECT FROM lexbuild.withdrawn_sentence WHERE sentence_id = sentence.id);

CREATE OR REPLACE VIEW lexbuild.active_occurrence AS
SELECT sentence_id, span_start, span_end, lemma, pos, form FROM lexbuild.occurrence
WHERE NOT EXISTS (
    SELECT FROM lexbuild.withdrawn_sentence gone WHERE gone.sentence_id = occurrence.sentence_id);

-- For counting documents. Those of a file that is in two corpora have one id here.
CREATE OR REPLACE VIEW lexbuild.active_link AS
WITH numbered AS (
    SELECT document.id, digest,
           row_number() OVER (PARTITION BY source_id ORDER BY document.id) AS number
    FROM lexbuild.document JOIN lexbuild.source ON source.id = source_id
    WHERE withdrawn_after IS NULL
), counted AS (
    SELECT id, min(id) OVER (PARTITION BY digest, number) AS first_id FROM numbered
)
SELECT link.sentence_id, counted.first_id AS document_id
FROM lexbuild.document_sentence link JOIN counted ON counted.id = link.document_id;

-- What the concordance shows: the text as it was when the published build was made.
-- A release has none of it, and reads its own copies in kept_sentence.
CREATE OR REPLACE VIEW lexbuild.published_sentence AS
SELECT sentence.id, sentence.text, origin.corpus, origin.document
FROM lexbuild.sentence
LEFT JOIN LATERAL (
    SELECT corpus.name AS corpus, document.name AS document
    FROM lexbuild.document_sentence link
    JOIN lexbuild.document ON document.id = link.document_id
    JOIN lexbuild.source ON source.id = document.source_id
    JOIN lexbuild.corpus ON corpus.id = source.corpus_id
    WHERE link.sentence_id = sentence.id
    ORDER BY source.loaded_after >= (SELECT id FROM lexbuild.published),
             corpus.name COLLATE "C", document.name COLLATE "C"
    LIMIT 1
) origin ON true
WHERE NOT (SELECT is_release FROM lexbuild.published)
  AND sentence.loaded_after < (SELECT id FROM lexbuild.published);

-- A repeated sentence is one line, credited to the first of its documents by name. Withdrawn ones
-- come last.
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
    ORDER BY source.withdrawn_after IS NOT NULL, corpus.name COLLATE "C", document.name COLLATE "C"
    LIMIT 1
) origin ON true;

-- The corpus's sentences, and the copies of those that it no longer has, or never had.
CREATE OR REPLACE VIEW lexbuild.known_sentence AS
TABLE lexbuild.cited_sentence
UNION ALL
SELECT id, text, tokens, corpus, document FROM lexbuild.kept_sentence kept
WHERE NOT EXISTS (SELECT FROM lexbuild.sentence WHERE sentence.id = kept.id);

-- A build's occurrences of verbs, with the decisions applied.
CREATE OR REPLACE VIEW lexbuild.current_use AS
SELECT build_id, lemma, sentence_id, span_start, span_end, sampled, sense_id, margin, frame, idiom,
       false AS placed, false AS excluded
FROM lexbuild.verb_use use
WHERE NOT EXISTS (
    SELECT FROM lexbuild.curated_use own
    WHERE (own.build_id, own.lemma, own.sentence_id, own.span_start, own.span_end)
        = (use.build_id, use.lemma, use.sentence_id, use.span_start, use.span_end))
UNION ALL
TABLE lexbuild.curated_use;

-- What fills each slot of each line, a row for each. The table holds them in arrays.
CREATE OR REPLACE VIEW lexbuild.collocate AS
SELECT build_id, lemma, pos, slot, realisation, voice, is_listed, is_first, in_corpus,
       unnest(sentence_ids) AS sentence_id, unnest(span_starts) AS span_start,
       unnest(span_ends) AS span_end, unnest(fillers) AS filler, unnest(supersenses) AS supersense,
       unnest(filler_starts) AS filler_start, unnest(filler_ends) AS filler_end
FROM lexbuild.slot_content;

-- An editor's scores replace the build's, an inventory at a time.
CREATE OR REPLACE VIEW lexbuild.curated_supersense AS
SELECT build_id, lemma, inventory, supersense, score
FROM lexbuild.noun_supersense JOIN lexbuild.entry USING (build_id, lemma)
WHERE pos = 'NOUN' AND NOT hidden AND supersenses -> inventory IS NULL
UNION ALL
SELECT build_id, lemma, inventory.key, class.key, class.value::real
FROM lexbuild.entry, jsonb_each(supersenses) inventory, jsonb_each(inventory.value) class
WHERE supersenses IS NOT NULL AND NOT hidden;

-- lower() follows the database's locale, and under the C locale it leaves É and Ж as they are.
-- This one follows Unicode: by PostgreSQL's own rules from version 17, or else ICU's or the system's.
DO $$
DECLARE
    preferred name[] := ARRAY['pg_c_utf8', 'und-x-icu', 'C.utf8', 'en_US.utf8', 'en_US', 'default'];
    chosen name;
BEGIN
    SELECT collname INTO chosen FROM pg_collation
    WHERE collname = ANY(preferred) AND collencoding IN (-1, pg_char_to_encoding('UTF8'))
    ORDER BY array_position(preferred, collname) LIMIT 1;
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION lexbuild.lower_case(word text)
         RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
         RETURN lower(word COLLATE %I)', chosen);
END $$;

"""The private tables. Users read the views of sql/views.sql.

Tables of millions of rows have no foreign keys, which would halve the speed of COPY.
"""

from sqlalchemy import (
    ARRAY,
    REAL,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB

from lexbuild.store.collocate_tables import slot_content as slot_content
from lexbuild.store.columns import (
    corrected_facts,
    created,
    frame_facts,
    part_of,
    per_build,
    per_use,
    required,
    serial_id,
    slot_key,
    span,
    texts,
)
from lexbuild.store.columns import metadata as metadata
from lexbuild.store.dictionary_tables import sense_link as sense_link
from lexbuild.store.idiom_tables import idiom_search as idiom_search

# The corpus

_IN_ITS_CORPUS = "withdrawn_after IS NULL"

corpus = Table(
    "corpus",
    metadata,
    serial_id(),
    required("name", Text, unique=True),
    required("language", Text),
    created("added_at"),
)
source = Table(
    "source",
    metadata,
    serial_id(),
    part_of("corpus"),
    *texts("path", "digest"),
    required("reading", Text, comment="The parser and the encoding that the file was read with"),
    required("sentences", BigInteger),
    required("words", BigInteger),
    required("loaded_after", Integer, server_default="0", comment="The last build's id then"),
    Column("withdrawn_after", Integer, comment="The last build's id when it left its corpus"),
    Index("source_by_path", "corpus_id", "path", unique=True, postgresql_where=_IN_ITS_CORPUS),
    Index("source_by_digest", "corpus_id", "digest", unique=True, postgresql_where=_IN_ITS_CORPUS),
    Index("withdrawn_source", "id", postgresql_where="withdrawn_after IS NOT NULL"),
)
document = Table(
    "document",
    metadata,
    serial_id(),
    part_of("source"),
    required("name", Text),
    required("metadata", JSONB, server_default="{}"),
    Index("document_by_source", "source_id"),
)
sentence = Table(
    "sentence",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    *texts("text", "tokens"),
    required("annotation", SmallInteger),
    Column("parser", Text),
    required("loaded_after", Integer, server_default="0", comment="The last build's id then"),
)
withdrawn_sentence = Table(
    "withdrawn_sentence",
    metadata,
    Column("sentence_id", BigInteger, primary_key=True, autoincrement=False),
    comment="The sentences that only withdrawn files have",
)
document_sentence = Table(
    "document_sentence",
    metadata,
    required("sentence_id", BigInteger),
    required("document_id", Integer),
    required("position", Integer),
    Index("document_sentence_by_sentence", "sentence_id", "document_id"),
    Index("document_sentence_by_document", "document_id"),
)
occurrence = Table(
    "occurrence",
    metadata,
    *span(),
    *texts("lemma", "pos", "form"),
    Index("occurrence_by_lemma", "lemma", "pos"),
    Index("occurrence_by_sentence", "sentence_id"),
)
vector_shard = Table(
    "vector_shard",
    metadata,
    serial_id(),
    required("name", Text, unique=True),
    required("encoder", Text),
    required("vectors", Integer),
    created("written_at"),
)

# Builds, and the registry of permanent sense ids

# The copies of releases share the column build_id with builds, and are numbered from here.
_FIRST_COPY_ID = 1_000_000_000

build = Table(
    "build",
    metadata,
    serial_id(),
    required("token", Text, unique=True, comment="Names the build's files in the home"),
    *texts("status", "language"),
    required("settings", JSONB),
    required("encoder", Text),
    required("corpora", JSONB),
    created("started_at"),
    Column("finished_at", DateTime(timezone=True)),
    Column("error", Text),
    Column("published_at", DateTime(timezone=True)),
    Column("inputs", Text, comment="A digest of what it was made from"),
    Column("last_decision_id", Integer, comment="The last one that steered it"),
    Column("stage", Text),
    Column("progress", REAL),
    required("deep_samples", JSONB, server_default="{}", comment="Their sizes, by headword"),
    CheckConstraint(
        "status IN ('running', 'failed', 'held', 'published', 'superseded')", "known_status"
    ),
    CheckConstraint(f"id < {_FIRST_COPY_ID}", "below_the_copies_of_releases"),
    Index("one_published_build", "status", unique=True, postgresql_where="status = 'published'"),
)
sense = Table(
    "sense",
    metadata,
    serial_id(),
    required("lemma", Text),
    Column("first_build_id", Integer, ForeignKey("build.id"), comment="NULL if an editor made it"),
    required(
        "is_latest",
        Boolean,
        server_default="false",
        comment="Whether the last published build that had its verb induced it",
    ),
    Column("successor_id", Integer, comment="If not, the sense that has most of its occurrences"),
    Index("sense_by_lemma", "lemma"),
)
sense_occurrence = Table(
    "sense_occurrence",
    metadata,
    required("sense_id", Integer),
    *span(),
    PrimaryKeyConstraint("sense_id", "sentence_id", "span_start", "span_end"),
    comment="The occurrences that each published sense last had",
)
assignment = Table(
    "assignment",
    metadata,
    required("lemma", Text),
    *span(),
    *span("model_"),
    required("sense_id", Integer, comment="The model's at the time, as induced"),
    PrimaryKeyConstraint("lemma", "sentence_id", "span_start", "span_end"),
    comment="The encoded occurrence that each assigned line resembles most",
)
yardstick = Table(
    "yardstick",
    metadata,
    required("build_id", Integer),
    *texts("lemma", "pos"),
    required("frequency", Integer),
    PrimaryKeyConstraint("build_id", "lemma", "pos"),
    comment="The entries of the lexicons that a build's losses are measured against",
)
succession = Table(
    "succession",
    metadata,
    *[Column(name, Integer, primary_key=True) for name in ("sense_id", "successor_id", "build_id")],
    *texts("lemma", "kind"),
    Index("succession_by_lemma", "lemma"),
)

# What editors decided

decision = Table(
    "decision",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("batch_id", Integer, comment="The first of the decisions recorded together"),
    *texts("lemma", "pos", "kind"),
    required("change", JSONB),
    Column("undoes", Integer, ForeignKey("decision.id")),
    *texts("author", "reason"),
    created("decided_at"),
    required("seen", JSONB, comment="The labels and occurrences that its senses had then"),
    Index("decision_by_entry", "lemma", "pos", "id"),
    Index("decision_by_batch", "batch_id"),
    Index("decision_undone_once", "undoes", unique=True),
)
kept_sentence = Table(
    "kept_sentence",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    *texts("text", "tokens", "corpus", "document"),
    required("for_good", Boolean, comment="Named by a decision or a release, not just by a build"),
)
release = Table(
    "release",
    metadata,
    serial_id(),
    required("name", Text, unique=True),
    required("build_id", Integer, ForeignKey("build.id")),
    required("last_decision_id", Integer),
    *texts("author", "note"),
    created("released_at"),
    required("copy_id", Integer, Identity(start=_FIRST_COPY_ID), unique=True),
    comment="Its rows are copies in the tables of builds, whose build_id is its copy_id",
)

# What a build induced, which never changes

model = per_build("model", "name", required("name", Text), required("arrays", LargeBinary))
lemma_count = per_build(
    "lemma_count",
    "lemma pos",
    *texts("lemma", "pos"),
    required("frequency", Integer),
    required("documents", Integer),
    required("is_entry", Boolean),
)
induced_verb = per_build(
    "induced_verb",
    "lemma",
    required("lemma", Text),
    required("valency", JSONB),
    required("senses", LargeBinary, comment="The centroids and the merge tree"),
)
induced_sense = per_build(
    "induced_sense",
    "lemma sense_id",
    required("sense_id", Integer),
    *texts("lemma", "label"),
    required("confidence", REAL),
)
verb_use = per_use(
    "verb_use",
    required("sampled", Boolean),
    Column("sense_id", Integer, comment="Only for encoded occurrences; decisions play no part"),
    Column("typicality", REAL),
    Column("margin", REAL),
    *texts("frame", "idiom", nullable=True),
    required("analysis", Text, comment="The slots as JSON, before the sense is known"),
    Column("drawn_to", Integer, comment="The sense of the placed occurrences that it resembles"),
    Column("drawn_by", Integer, comment="The decision that placed the nearest of them"),
    Index("encoded_use", "build_id", "lemma", postgresql_where="sense_id IS NOT NULL"),
)
noun_signature = per_build(
    "noun_signature",
    "lemma",
    required("lemma", Text),
    required("sample_size", Integer),
    *[Column(name, REAL) for name in ("ani", "nat", "man", "inf", "dyn", "sta", "outside")],
)
noun_supersense = per_build(
    "noun_supersense",
    "lemma inventory supersense",
    *texts("lemma", "inventory", "supersense"),
    required("score", REAL),
)
noun_example = per_build(
    "noun_example",
    "lemma rank",
    required("lemma", Text),
    required("rank", SmallInteger),
    required("supersense", Text),
    *span(),
    *texts("sentence", "corpus", "document"),
)
noun_polysemy = per_build(
    "noun_polysemy",
    "lemma first second",
    required("lemma", Text(collation="C")),
    *texts("first", "second", "kind"),
    required("share", REAL),
    required("together", REAL),
)
similar_sense = per_build(
    "similar_sense",
    "sense_id similar_id",
    required("sense_id", Integer),
    required("similar_id", Integer),
    required("similarity", REAL),
)

# The curated layer: the induced one with the decisions replayed over it, one entry at a time

entry = per_build(
    "entry",
    "lemma pos",
    *texts("lemma", "pos"),
    required("frequency", Integer),
    required("documents", Integer),
    required("search_key", Text),
    required("version", Integer, server_default="0"),
    required("status", Text, server_default="new"),
    *texts("assignee", "note", nullable=True),
    required("hidden", Boolean, server_default="false"),
    Column("supersenses", JSONB, comment="An editor's scores, by inventory and class"),
    Column("glosses", JSONB, comment="Of a noun's senses, by supersense"),
    Index("entry_by_search_key", "build_id", "search_key"),
)
curated_use = per_use(
    "curated_use",
    required("sampled", Boolean),
    Column("sense_id", Integer),
    Column("margin", REAL),
    *texts("frame", "idiom", nullable=True),
    required("placed", Boolean),
    required("excluded", Boolean),
    Index("curated_use_by_sentence", "build_id", "sentence_id"),
)
assigned_use = per_use("assigned_use", *span("model_"), Column("sense_id", Integer))
lineage = per_build(
    "lineage",
    "lemma sense_id successor_id",
    *texts("lemma", "kind"),
    required("sense_id", Integer),
    required("successor_id", Integer),
    Column("decision_id", Integer),
)
verb_frame = per_build(
    "verb_frame",
    "lemma rank",
    required("lemma", Text),
    required("rank", Integer),
    *texts("idiom", "idiom_kind", nullable=True),
    required("frame", Text),
    required("frequency", Integer),
    required("share", REAL),
    required("accepted", Boolean),
    Column("reason", Text),
    *frame_facts(),
)
verb_sense = per_build(
    "verb_sense",
    "sense_id",
    required("sense_id", Integer),
    required("lemma", Text),
    required("rank", SmallInteger),
    required("form", Text),
    Column("reflexive", Text),
    required("label", Text),
    Column("gloss", Text),
    required("status", Text),
    required("share", REAL),
    required("sample_size", Integer),
    required("confidence", REAL),
    required("borderline", Integer, server_default="0"),
    *texts("note", "outside_id", "flag", "gloss_source", nullable=True),
    required("registers", ARRAY(Text), server_default="{}"),
    required("domains", ARRAY(Text), server_default="{}"),
    required("version", Integer, server_default="0"),
    Column("number", Text, comment="If NULL, its rank"),
    Column("parent_id", Integer),
    required("cross_references", JSONB, server_default="[]", comment="To the ids as decided"),
    required("translations", JSONB, server_default="{}"),
    required("fields", JSONB, server_default="{}"),
    Column("idiom_kind", Text),
    Column("idiom_frequency", Integer),
    Index("verb_sense_by_lemma", "build_id", "lemma"),
)
sense_frame = per_build(
    "sense_frame",
    "sense_id rank",
    required("sense_id", Integer),
    required("rank", SmallInteger),
    Column("idiom", Text),
    required("frame", Text),
    required("frequency", Integer),
    required("share", REAL),
    required("pattern", Text),
    corrected_facts(),
    required("alternations", JSONB, server_default="[]"),
    *frame_facts(),
)
slot = per_build(
    "slot",
    "sense_id frame_rank slot",
    *slot_key(),
    required("position", SmallInteger),
    *texts("function", "pronominalisation", "role", nullable=True),
    corrected_facts(),
    required("realisations", JSONB),
    Column("control", Text),
    required("optional", Boolean),
    required("prepositions", JSONB),
)
slot_type = per_build(
    "slot_type",
    "sense_id frame_rank slot supersense",
    *slot_key(),
    required("supersense", Text),
    required("share", REAL),
)
slot_filler = per_build(
    "slot_filler",
    "sense_id frame_rank slot filler",
    *slot_key(),
    required("filler", Text),
    required("frequency", Integer),
    required("log_dice", REAL),
    Index("slot_filler_by_filler", "build_id", "filler"),
)
example = per_build(
    "example",
    "sense_id frame_rank rank",
    required("sense_id", Integer),
    required("frame_rank", SmallInteger, comment="0 if it is under none of the sense's frames"),
    required("rank", SmallInteger),
    *span(),
    # Copies, so that the published lexicon stays whole when a corpus is removed.
    *texts("sentence", "corpus", "document"),
    required("pinned", Boolean, server_default="false"),
    required("shift", SmallInteger, server_default="0", comment="Characters cut before the verb"),
    required("arguments", JSONB, server_default="[]"),
)

PER_BUILD = [table for table in metadata.tables.values() if table.info.get("per_build")]

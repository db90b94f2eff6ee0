"""The private tables. Users read the views of sql/views.sql.

Tables of millions of rows have no foreign keys, which would halve the speed of COPY.
"""

from typing import Any

from sqlalchemy import (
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
    MetaData,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.schema import SchemaItem

from lexbuild.db.schema import SCHEMA

metadata = MetaData(schema=SCHEMA)


def _required(name: str, kind: Any, *details: SchemaItem, **options: Any) -> Column[Any]:
    return Column(name, kind, *details, nullable=False, **options)


def _id() -> Column[int]:
    return Column("id", Integer, Identity(), primary_key=True)


def _part_of(table: str) -> Column[int]:
    return _required(f"{table}_id", Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"))


def _created(name: str) -> Column[Any]:
    return _required(name, DateTime(timezone=True), server_default=func.now())


def _occurrence() -> list[Column[Any]]:
    return [
        _required("sentence_id", BigInteger),
        _required("span_start", SmallInteger),
        _required("span_end", SmallInteger),
    ]


def _per_build(name: str, key: str, *columns: SchemaItem) -> Table:
    """Rows that one build wrote. The views show those of the published build."""
    primary_key = PrimaryKeyConstraint("build_id", *key.split())
    return Table(name, metadata, _required("build_id", Integer), *columns, primary_key)


def _frame_facts() -> list[Column[Any]]:
    return [_required("voices", JSONB), Column("auxiliary", Text), Column("mood", Text)]


def _slot_key() -> list[Column[Any]]:
    numbers = [_required("sense_id", Integer), _required("frame_rank", SmallInteger)]
    return [*numbers, _required("slot", Text)]


# The corpus

corpus = Table(
    "corpus",
    metadata,
    _id(),
    _required("name", Text, unique=True),
    _required("language", Text),
    _created("added_at"),
)
source = Table(
    "source",
    metadata,
    _id(),
    _part_of("corpus"),
    _required("path", Text, unique=True),
    _required("digest", Text, unique=True),
    _required("reading", Text, comment="The parser and the encoding that the file was read with"),
    _required("sentences", BigInteger),
    _required("words", BigInteger),
)
document = Table(
    "document",
    metadata,
    _id(),
    _part_of("source"),
    _required("name", Text),
    _required("metadata", JSONB, server_default="{}"),
    Index("document_by_source", "source_id"),
)
sentence = Table(
    "sentence",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _required("text", Text),
    _required("tokens", Text),
    _required("annotation", SmallInteger),
    Column("parser", Text),
)
document_sentence = Table(
    "document_sentence",
    metadata,
    _required("sentence_id", BigInteger),
    _required("document_id", Integer),
    _required("position", Integer),
    Index("document_sentence_by_sentence", "sentence_id", "document_id"),
    Index("document_sentence_by_document", "document_id"),
)
occurrence = Table(
    "occurrence",
    metadata,
    *_occurrence(),
    _required("lemma", Text),
    _required("pos", Text),
    _required("form", Text),
    Index("occurrence_by_lemma", "lemma", "pos"),
    Index("occurrence_by_sentence", "sentence_id"),
)
vector_shard = Table(
    "vector_shard",
    metadata,
    _id(),
    _required("name", Text, unique=True),
    _required("encoder", Text),
    _required("vectors", Integer),
    _created("written_at"),
)

# Builds, and the registry of permanent sense ids

build = Table(
    "build",
    metadata,
    _id(),
    _required("token", Text, unique=True, comment="Names the build's files in the home"),
    _required("status", Text),
    _required("language", Text),
    _required("settings", JSONB),
    _required("encoder", Text),
    _required("corpora", JSONB),
    _created("started_at"),
    Column("finished_at", DateTime(timezone=True)),
    Column("error", Text),
    CheckConstraint("status IN ('running', 'failed', 'published', 'superseded')", "known_status"),
    Index("one_published_build", "status", unique=True, postgresql_where="status = 'published'"),
)
sense = Table(
    "sense",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    _required("lemma", Text),
    _required("first_build_id", Integer, ForeignKey("build.id")),
    Index("sense_by_lemma", "lemma"),
)

# What a build induced

model = _per_build("model", "name", _required("name", Text), _required("arrays", LargeBinary))
entry = _per_build(
    "entry",
    "lemma pos",
    _required("lemma", Text),
    _required("pos", Text),
    _required("frequency", Integer),
    _required("documents", Integer),
    _required("search_key", Text),
    Index("entry_by_search_key", "build_id", "search_key"),
)
induced_verb = _per_build(
    "induced_verb",
    "lemma",
    _required("lemma", Text),
    _required("valency", JSONB),
    _required("senses", LargeBinary, comment="The centroids and the merge tree"),
)
verb_use = _per_build(
    "verb_use",
    "lemma sentence_id span_start span_end",
    _required("lemma", Text),
    *_occurrence(),
    _required("sampled", Boolean),
    Column("sense_id", Integer),
    Column("typicality", REAL),
    Column("margin", REAL),
    Column("frame", Text),
    Column("idiom", Text),
    _required("analysis", Text, comment="The slots as JSON, before the sense is known"),
)

# What the views read

noun_signature = _per_build(
    "noun_signature",
    "lemma",
    _required("lemma", Text),
    _required("sample_size", Integer),
    *[Column(name, REAL) for name in ("ani", "nat", "man", "inf", "dyn", "sta", "outside")],
)
noun_supersense = _per_build(
    "noun_supersense",
    "lemma inventory supersense",
    _required("lemma", Text),
    _required("inventory", Text),
    _required("supersense", Text),
    _required("score", REAL),
)
noun_example = _per_build(
    "noun_example",
    "lemma rank",
    _required("lemma", Text),
    _required("rank", SmallInteger),
    _required("supersense", Text),
    *_occurrence(),
    _required("sentence", Text),
    _required("corpus", Text),
    _required("document", Text),
)
noun_polysemy = _per_build(
    "noun_polysemy",
    "lemma first second",
    _required("lemma", Text(collation="C")),
    _required("first", Text),
    _required("second", Text),
    _required("kind", Text),
    _required("share", REAL),
    _required("together", REAL),
)
verb_frame = _per_build(
    "verb_frame",
    "lemma rank",
    _required("lemma", Text),
    _required("rank", Integer),
    Column("idiom", Text),
    Column("idiom_kind", Text),
    _required("frame", Text),
    _required("frequency", Integer),
    _required("share", REAL),
    _required("accepted", Boolean),
    Column("reason", Text),
    *_frame_facts(),
)
verb_sense = _per_build(
    "verb_sense",
    "sense_id",
    _required("sense_id", Integer),
    _required("lemma", Text),
    _required("rank", SmallInteger),
    _required("form", Text),
    Column("reflexive", Text),
    _required("label", Text),
    Column("gloss", Text),
    _required("status", Text),
    _required("share", REAL),
    _required("sample_size", Integer),
    _required("confidence", REAL),
    Index("verb_sense_by_lemma", "build_id", "lemma"),
)
similar_sense = _per_build(
    "similar_sense",
    "sense_id similar_id",
    _required("sense_id", Integer),
    _required("similar_id", Integer),
    _required("similarity", REAL),
)
sense_frame = _per_build(
    "sense_frame",
    "sense_id rank",
    _required("sense_id", Integer),
    _required("rank", SmallInteger),
    Column("idiom", Text),
    _required("frame", Text),
    _required("frequency", Integer),
    _required("share", REAL),
    _required("pattern", Text),
    *_frame_facts(),
)
slot = _per_build(
    "slot",
    "sense_id frame_rank slot",
    *_slot_key(),
    _required("position", SmallInteger),
    Column("function", Text),
    Column("pronominalisation", Text),
    _required("realisations", JSONB),
    Column("control", Text),
    _required("optional", Boolean),
    _required("prepositions", JSONB),
)
slot_type = _per_build(
    "slot_type",
    "sense_id frame_rank slot supersense",
    *_slot_key(),
    _required("supersense", Text),
    _required("share", REAL),
)
slot_filler = _per_build(
    "slot_filler",
    "sense_id frame_rank slot filler",
    *_slot_key(),
    _required("filler", Text),
    _required("frequency", Integer),
    _required("log_dice", REAL),
    Index("slot_filler_by_filler", "build_id", "filler"),
)
example = _per_build(
    "example",
    "sense_id frame_rank rank",
    _required("sense_id", Integer),
    _required("frame_rank", SmallInteger, comment="0 in a sense that has no frame"),
    _required("rank", SmallInteger),
    *_occurrence(),
    # Copies, so that the published lexicon stays whole when a corpus is removed.
    _required("sentence", Text),
    _required("corpus", Text),
    _required("document", Text),
)

PER_BUILD = [table for table in metadata.tables.values() if "build_id" in table.c]

"""Outside dictionaries, and each build's links to them."""

from sqlalchemy import (
    ARRAY,
    REAL,
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
)

from lexbuild.store.columns import created, metadata, part_of, per_build, required, serial_id, texts

dictionary = Table(
    "dictionary",
    metadata,
    serial_id(),
    required("name", Text, unique=True),
    *texts("title", "format"),
    Column("licence", Text),
    created("added_at"),
)
outside_sense = Table(
    "outside_sense",
    metadata,
    part_of("dictionary"),
    *texts("verb", "outside_id", "headword"),
    required("position", Integer),
    required("pronominal", Boolean),
    *texts("gloss", "credit", nullable=True),
    required("examples", ARRAY(Text)),
    required("frames", ARRAY(Text)),
    PrimaryKeyConstraint("dictionary_id", "verb", "outside_id"),
    Index("outside_sense_by_verb", "verb"),
)
dictionary_fit = per_build(
    "dictionary_fit",
    "lemma dictionary_id",
    required("lemma", Text),
    part_of("dictionary"),
    required("outside_ids", ARRAY(Text), comment="The senses that could be compared with lines"),
    required("attested_ids", ARRAY(Text), comment="Those that are the best fit of some line"),
    required("text_ids", ARRAY(BigInteger), comment="The texts whose vectors are to be kept"),
    required("lines", Integer),
    required("fits", LargeBinary, comment="Each line's occurrence, and its fit to each sense"),
)
sense_link = per_build(
    "sense_link",
    "lemma sense_id dictionary rank",
    required("sense_id", Integer),
    # Copies, so that a release stays whole when a dictionary is removed.
    *texts("lemma", "dictionary", "outside_id"),
    Column("gloss", Text),
    required("rank", SmallInteger),
    Column("score", REAL),
    required("confirmed", Boolean),
)
missing_sense = per_build(
    "missing_sense",
    "lemma sense_id dictionary",
    required("sense_id", Integer),
    *texts("lemma", "dictionary"),
    required("chance", REAL),
    required("lines", Integer),
    Column("nearest_gloss", Text),
)

"""The private tables that index the lines of the published build.

All of this is derived from a build's lines and sentences, and is made again when it is missing.
"""

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Index, Integer, SmallInteger, Table, Text

from lexbuild.store.columns import metadata, per_build, required, span, texts

indexed_build = Table(
    "indexed_build",
    metadata,
    Column("build_id", Integer, primary_key=True, autoincrement=False),
    info={"per_build": True},
)

# A corpus has millions of collocates. With a row for each, they would take three times the room.
# So a row has all those of one kind in one slot, as parallel arrays, which the server compresses.
slot_content = per_build(
    "slot_content",
    "lemma pos slot realisation voice is_listed is_first in_corpus",
    *texts("lemma", "pos", "slot", "realisation", "voice"),
    required("is_listed", Boolean),
    required("is_first", Boolean),
    required("in_corpus", Boolean),
    required("sentence_ids", ARRAY(BigInteger)),
    required("span_starts", ARRAY(SmallInteger)),
    required("span_ends", ARRAY(SmallInteger)),
    required("fillers", ARRAY(Text)),
    required("supersenses", ARRAY(Text)),
    required("filler_starts", ARRAY(SmallInteger)),
    required("filler_ends", ARRAY(SmallInteger)),
    Index(
        "slot_content_by_filler",
        "fillers",
        postgresql_using="gin",
        postgresql_where="is_listed",
        postgresql_with={"fastupdate": "off"},
    ),
)
filler_count = per_build(
    "filler_count", "filler", required("filler", Text), required("frequency", Integer)
)
line_rank = Table(
    "line_rank",
    metadata,
    required("build_id", Integer),
    *texts("lemma", "pos"),
    *span(),
    required("left_rank", Integer),
    required("keyword_rank", Integer),
    required("right_rank", Integer),
    Index("line_rank_by_lemma", "build_id", "lemma", "pos"),
    comment="The places of a frequent entry's lines in its sorted concordances",
    info={"per_build": True},
)

"""The index of what fills each slot. The program fills it when it next opens the lexicon."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

SCHEMA = "lexbuild"


def upgrade() -> None:
    op.create_table(
        "indexed_build",
        sa.Column("build_id", sa.Integer(), nullable=False, autoincrement=False),
        sa.PrimaryKeyConstraint("build_id"),
        schema=SCHEMA,
    )
    create_slot_content()
    op.create_table(
        "filler_count",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("filler", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "filler"),
        schema=SCHEMA,
    )
    create_line_rank()


def create_slot_content() -> None:
    names = ("lemma", "pos", "slot", "realisation", "voice")
    flags = ("is_listed", "is_first", "in_corpus")
    op.create_table(
        "slot_content",
        sa.Column("build_id", sa.Integer(), nullable=False),
        *[sa.Column(name, sa.Text(), nullable=False) for name in names],
        *[sa.Column(name, sa.Boolean(), nullable=False) for name in flags],
        sa.Column("sentence_ids", sa.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("span_starts", sa.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("span_ends", sa.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("fillers", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("supersenses", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("filler_starts", sa.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("filler_ends", sa.ARRAY(sa.SmallInteger()), nullable=False),
        sa.PrimaryKeyConstraint("build_id", *names, *flags),
        schema=SCHEMA,
    )
    op.create_index(
        "slot_content_by_filler",
        "slot_content",
        ["fillers"],
        schema=SCHEMA,
        postgresql_using="gin",
        postgresql_where="is_listed",
        postgresql_with={"fastupdate": "off"},
    )


def create_line_rank() -> None:
    op.create_table(
        "line_rank",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("pos", sa.Text(), nullable=False),
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("left_rank", sa.Integer(), nullable=False),
        sa.Column("keyword_rank", sa.Integer(), nullable=False),
        sa.Column("right_rank", sa.Integer(), nullable=False),
        comment="The places of a frequent entry's lines in its sorted concordances",
        schema=SCHEMA,
    )
    op.create_index("line_rank_by_lemma", "line_rank", ["build_id", "lemma", "pos"], schema=SCHEMA)

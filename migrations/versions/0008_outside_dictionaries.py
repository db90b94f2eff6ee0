"""Outside dictionaries, the links of senses to them, and the credit of an adopted gloss."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

SCHEMA = "lexbuild"


def upgrade() -> None:
    op.add_column("verb_sense", sa.Column("gloss_source", sa.Text()), schema=SCHEMA)
    keep_dictionaries()
    keep_links()


def keep_dictionaries() -> None:
    op.create_table(
        "dictionary",
        sa.Column("id", sa.Integer(), sa.Identity(), primary_key=True),
        required("name", sa.Text(), unique=True),
        required("title", sa.Text()),
        required("format", sa.Text()),
        sa.Column("licence", sa.Text()),
        required("added_at", sa.DateTime(timezone=True), server_default=sa.func.now()),
        schema=SCHEMA,
    )
    op.create_table(
        "outside_sense",
        dictionary_id(),
        required("verb", sa.Text()),
        required("outside_id", sa.Text()),
        required("headword", sa.Text()),
        required("position", sa.Integer()),
        required("pronominal", sa.Boolean()),
        sa.Column("gloss", sa.Text()),
        sa.Column("credit", sa.Text()),
        required("examples", sa.ARRAY(sa.Text())),
        required("frames", sa.ARRAY(sa.Text())),
        sa.PrimaryKeyConstraint("dictionary_id", "verb", "outside_id"),
        schema=SCHEMA,
    )
    op.create_index("outside_sense_by_verb", "outside_sense", ["verb"], schema=SCHEMA)


def keep_links() -> None:
    ids = sa.ARRAY(sa.Text())
    op.create_table(
        "dictionary_fit",
        required("build_id", sa.Integer()),
        required("lemma", sa.Text()),
        dictionary_id(),
        required("outside_ids", ids, comment="The senses that could be compared with lines"),
        required("attested_ids", ids, comment="Those that are the best fit of some line"),
        required(
            "text_ids", sa.ARRAY(sa.BigInteger()), comment="The texts whose vectors are to be kept"
        ),
        required("lines", sa.Integer()),
        required(
            "fits", sa.LargeBinary(), comment="Each line's occurrence, and its fit to each sense"
        ),
        sa.PrimaryKeyConstraint("build_id", "lemma", "dictionary_id"),
        schema=SCHEMA,
    )
    op.create_table(
        "sense_link",
        *sense_and_dictionary(),
        required("outside_id", sa.Text()),
        sa.Column("gloss", sa.Text()),
        required("rank", sa.SmallInteger()),
        sa.Column("score", sa.REAL()),
        required("confirmed", sa.Boolean()),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sense_id", "dictionary", "rank"),
        schema=SCHEMA,
    )
    op.create_table(
        "missing_sense",
        *sense_and_dictionary(),
        required("chance", sa.REAL()),
        required("lines", sa.Integer()),
        sa.Column("nearest_gloss", sa.Text()),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sense_id", "dictionary"),
        schema=SCHEMA,
    )


def required(name: str, kind: Any, *details: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *details, nullable=False, **options)


def dictionary_id() -> sa.Column[int]:
    owner = sa.ForeignKey("lexbuild.dictionary.id", ondelete="CASCADE")
    return required("dictionary_id", sa.Integer(), owner)


def sense_and_dictionary() -> list[sa.Column[Any]]:
    return [
        required("build_id", sa.Integer()),
        required("sense_id", sa.Integer()),
        required("lemma", sa.Text()),
        required("dictionary", sa.Text()),
    ]

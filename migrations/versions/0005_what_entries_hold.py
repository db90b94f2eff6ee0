"""Sub-senses, cross-references, translations, own fields, nouns' glosses and arguments' spans."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0005"
down_revision = "0004"

SCHEMA = "lexbuild"


def upgrade() -> None:
    glosses = sa.Column("glosses", JSONB(), comment="Of a noun's senses, by supersense")
    op.add_column("entry", glosses, schema=SCHEMA)
    arguments = sa.Column("arguments", JSONB(), nullable=False, server_default="[]")
    op.add_column("example", arguments, schema=SCHEMA)
    of_senses: list[sa.Column[Any]] = [
        sa.Column("number", sa.Text(), comment="If NULL, its rank"),
        sa.Column("parent_id", sa.Integer()),
        sa.Column(
            "cross_references",
            JSONB(),
            nullable=False,
            server_default="[]",
            comment="To the ids as decided",
        ),
        sa.Column("translations", JSONB(), nullable=False, server_default="{}"),
        sa.Column("fields", JSONB(), nullable=False, server_default="{}"),
    ]
    for column in of_senses:
        op.add_column("verb_sense", column, schema=SCHEMA)

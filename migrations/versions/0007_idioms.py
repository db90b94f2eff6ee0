"""An idiom that an editor works on is a sense, and takes its lines from the whole corpus."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0007"
down_revision = "0006"

SCHEMA = "lexbuild"


def upgrade() -> None:
    op.add_column("verb_sense", sa.Column("idiom_kind", sa.Text()), schema=SCHEMA)
    op.add_column("verb_sense", sa.Column("idiom_frequency", sa.Integer()), schema=SCHEMA)
    op.create_table(
        "idiom_search",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column(
            "sought",
            sa.Text(),
            nullable=False,
            comment="The idiom's forms, and whether it is rejected",
        ),
        sa.Column(
            "lines",
            JSONB(),
            nullable=False,
            comment="The analysis of each line found, by occurrence id",
        ),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sought"),
        schema=SCHEMA,
    )

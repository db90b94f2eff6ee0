"""Semantic roles, alternations, and which facts of a frame or a slot are an editor's."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0006"
down_revision = "0005"

SCHEMA = "lexbuild"


def upgrade() -> None:
    op.add_column("slot", sa.Column("role", sa.Text()), schema=SCHEMA)
    for table in ("sense_frame", "slot"):
        op.add_column(
            table,
            sa.Column("corrected", sa.ARRAY(sa.Text()), nullable=False, server_default="{}"),
            schema=SCHEMA,
        )
    alternations = sa.Column("alternations", JSONB(), nullable=False, server_default="[]")
    op.add_column("sense_frame", alternations, schema=SCHEMA)
    mark_editors_patterns()
    mark_editors_types()


def mark_editors_patterns() -> None:
    """A pattern is an editor's if a decision on that frame of the verb has its very text."""
    op.execute("""
        UPDATE lexbuild.sense_frame own SET corrected = '{pattern}'
        FROM lexbuild.verb_sense sense JOIN lexbuild.decision USING (lemma)
        WHERE (sense.build_id, sense.sense_id) = (own.build_id, own.sense_id) AND kind = 'EditFrame'
          AND (change ->> 'frame', change ->> 'pattern') = (own.frame, own.pattern)""")


def mark_editors_types() -> None:
    """A slot's types are an editor's if a decision on that slot has just those, in equal shares."""
    op.execute("""
        UPDATE lexbuild.slot own SET corrected = '{supersenses}'
        FROM lexbuild.decision
        JOIN lexbuild.verb_sense sense USING (lemma)
        JOIN lexbuild.sense_frame framed USING (build_id, sense_id)
        WHERE kind = 'EditFrame' AND change ->> 'frame' = framed.frame
          AND (own.build_id, own.sense_id, own.frame_rank)
            = (framed.build_id, framed.sense_id, framed.rank)
          AND (SELECT min(share) = max(share)
                      AND jsonb_agg(supersense) @> (change -> 'types' -> own.slot)
                      AND jsonb_agg(supersense) <@ (change -> 'types' -> own.slot)
               FROM lexbuild.slot_type typed
               WHERE (typed.build_id, typed.sense_id, typed.frame_rank, typed.slot)
                   = (own.build_id, own.sense_id, own.frame_rank, own.slot))""")

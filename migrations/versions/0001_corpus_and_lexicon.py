"""The corpus, builds and the lexicon."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "assigned_use",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("model_sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("model_span_start", sa.SmallInteger(), nullable=False),
        sa.Column("model_span_end", sa.SmallInteger(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sentence_id", "span_start", "span_end"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "build",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column(
            "token", sa.Text(), nullable=False, comment="Names the build's files in the home"
        ),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("settings", JSONB(), nullable=False),
        sa.Column("encoder", sa.Text(), nullable=False),
        sa.Column("corpora", JSONB(), nullable=False),
        sa.Column(
            "started_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint(
            "status IN ('running', 'failed', 'published', 'superseded')", name="known_status"
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("token"),
        schema="lexbuild",
    )
    op.create_index(
        "one_published_build",
        "build",
        ["status"],
        unique=True,
        schema="lexbuild",
        postgresql_where="status = 'published'",
    )
    op.create_table(
        "corpus",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column(
            "added_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        schema="lexbuild",
    )
    op.create_table(
        "curated_use",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("sampled", sa.Boolean(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=True),
        sa.Column("margin", sa.REAL(), nullable=True),
        sa.Column("frame", sa.Text(), nullable=True),
        sa.Column("idiom", sa.Text(), nullable=True),
        sa.Column("placed", sa.Boolean(), nullable=False),
        sa.Column("excluded", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sentence_id", "span_start", "span_end"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_index(
        "curated_use_by_sentence",
        "curated_use",
        ["build_id", "sentence_id"],
        unique=False,
        schema="lexbuild",
    )
    op.create_table(
        "decision",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column(
            "batch_id",
            sa.Integer(),
            nullable=False,
            comment="The first of the decisions recorded together",
        ),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("pos", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("change", JSONB(), nullable=False),
        sa.Column("undoes", sa.Integer(), nullable=True),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column(
            "decided_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column(
            "seen",
            JSONB(),
            nullable=False,
            comment="The labels and occurrences that its senses had then",
        ),
        sa.ForeignKeyConstraint(
            ["undoes"],
            ["lexbuild.decision.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        schema="lexbuild",
    )
    op.create_index("decision_by_batch", "decision", ["batch_id"], unique=False, schema="lexbuild")
    op.create_index(
        "decision_by_entry", "decision", ["lemma", "pos", "id"], unique=False, schema="lexbuild"
    )
    op.create_index("decision_undone_once", "decision", ["undoes"], unique=True, schema="lexbuild")
    op.create_table(
        "document_sentence",
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        schema="lexbuild",
    )
    op.create_index(
        "document_sentence_by_document",
        "document_sentence",
        ["document_id"],
        unique=False,
        schema="lexbuild",
    )
    op.create_index(
        "document_sentence_by_sentence",
        "document_sentence",
        ["sentence_id", "document_id"],
        unique=False,
        schema="lexbuild",
    )
    op.create_table(
        "entry",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("pos", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.Column("search_key", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), server_default="0", nullable=False),
        sa.Column("status", sa.Text(), server_default="new", nullable=False),
        sa.Column("assignee", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("hidden", sa.Boolean(), server_default="false", nullable=False),
        sa.Column(
            "supersenses",
            JSONB(),
            nullable=True,
            comment="An editor's scores, by inventory and class",
        ),
        sa.PrimaryKeyConstraint("build_id", "lemma", "pos"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_index(
        "entry_by_search_key", "entry", ["build_id", "search_key"], unique=False, schema="lexbuild"
    )
    op.create_table(
        "example",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column(
            "frame_rank",
            sa.SmallInteger(),
            nullable=False,
            comment="0 if it is under none of the sense's frames",
        ),
        sa.Column("rank", sa.SmallInteger(), nullable=False),
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("sentence", sa.Text(), nullable=False),
        sa.Column("corpus", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("pinned", sa.Boolean(), server_default="false", nullable=False),
        sa.Column(
            "shift",
            sa.SmallInteger(),
            server_default="0",
            nullable=False,
            comment="Characters cut before the verb",
        ),
        sa.PrimaryKeyConstraint("build_id", "sense_id", "frame_rank", "rank"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "induced_sense",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("confidence", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sense_id"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "induced_verb",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("valency", JSONB(), nullable=False),
        sa.Column(
            "senses", sa.LargeBinary(), nullable=False, comment="The centroids and the merge tree"
        ),
        sa.PrimaryKeyConstraint("build_id", "lemma"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "kept_sentence",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("tokens", sa.Text(), nullable=False),
        sa.Column("corpus", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column(
            "for_good",
            sa.Boolean(),
            nullable=False,
            comment="Named by a decision or a release, not just by a build",
        ),
        sa.PrimaryKeyConstraint("id"),
        schema="lexbuild",
    )
    op.create_table(
        "lemma_count",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("pos", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.Column("is_entry", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "lemma", "pos"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "lineage",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("successor_id", sa.Integer(), nullable=False),
        sa.Column("decision_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sense_id", "successor_id"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "model",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("arrays", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "name"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "noun_example",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("rank", sa.SmallInteger(), nullable=False),
        sa.Column("supersense", sa.Text(), nullable=False),
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("sentence", sa.Text(), nullable=False),
        sa.Column("corpus", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "lemma", "rank"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "noun_polysemy",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(collation="C"), nullable=False),
        sa.Column("first", sa.Text(), nullable=False),
        sa.Column("second", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("share", sa.REAL(), nullable=False),
        sa.Column("together", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "lemma", "first", "second"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "noun_signature",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("sample_size", sa.Integer(), nullable=False),
        sa.Column("ani", sa.REAL(), nullable=True),
        sa.Column("nat", sa.REAL(), nullable=True),
        sa.Column("man", sa.REAL(), nullable=True),
        sa.Column("inf", sa.REAL(), nullable=True),
        sa.Column("dyn", sa.REAL(), nullable=True),
        sa.Column("sta", sa.REAL(), nullable=True),
        sa.Column("outside", sa.REAL(), nullable=True),
        sa.PrimaryKeyConstraint("build_id", "lemma"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "noun_supersense",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("inventory", sa.Text(), nullable=False),
        sa.Column("supersense", sa.Text(), nullable=False),
        sa.Column("score", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "lemma", "inventory", "supersense"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "occurrence",
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("pos", sa.Text(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        schema="lexbuild",
    )
    op.create_index(
        "occurrence_by_lemma", "occurrence", ["lemma", "pos"], unique=False, schema="lexbuild"
    )
    op.create_index(
        "occurrence_by_sentence", "occurrence", ["sentence_id"], unique=False, schema="lexbuild"
    )
    op.create_table(
        "sense_frame",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.SmallInteger(), nullable=False),
        sa.Column("idiom", sa.Text(), nullable=True),
        sa.Column("frame", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("share", sa.REAL(), nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("voices", JSONB(), nullable=False),
        sa.Column("auxiliary", sa.Text(), nullable=True),
        sa.Column("mood", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("build_id", "sense_id", "rank"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "sentence",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("tokens", sa.Text(), nullable=False),
        sa.Column("annotation", sa.SmallInteger(), nullable=False),
        sa.Column("parser", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        schema="lexbuild",
    )
    op.create_table(
        "similar_sense",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("similar_id", sa.Integer(), nullable=False),
        sa.Column("similarity", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "sense_id", "similar_id"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "slot",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("frame_rank", sa.SmallInteger(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("position", sa.SmallInteger(), nullable=False),
        sa.Column("function", sa.Text(), nullable=True),
        sa.Column("pronominalisation", sa.Text(), nullable=True),
        sa.Column("realisations", JSONB(), nullable=False),
        sa.Column("control", sa.Text(), nullable=True),
        sa.Column("optional", sa.Boolean(), nullable=False),
        sa.Column("prepositions", JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "sense_id", "frame_rank", "slot"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "slot_filler",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("frame_rank", sa.SmallInteger(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("filler", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("log_dice", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "sense_id", "frame_rank", "slot", "filler"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_index(
        "slot_filler_by_filler",
        "slot_filler",
        ["build_id", "filler"],
        unique=False,
        schema="lexbuild",
    )
    op.create_table(
        "slot_type",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("frame_rank", sa.SmallInteger(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("supersense", sa.Text(), nullable=False),
        sa.Column("share", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("build_id", "sense_id", "frame_rank", "slot", "supersense"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "succession",
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("successor_id", sa.Integer(), nullable=False),
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("sense_id", "successor_id", "build_id"),
        schema="lexbuild",
    )
    op.create_index("succession_by_lemma", "succession", ["lemma"], unique=False, schema="lexbuild")
    op.create_table(
        "vector_shard",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("encoder", sa.Text(), nullable=False),
        sa.Column("vectors", sa.Integer(), nullable=False),
        sa.Column(
            "written_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        schema="lexbuild",
    )
    op.create_table(
        "verb_frame",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("idiom", sa.Text(), nullable=True),
        sa.Column("idiom_kind", sa.Text(), nullable=True),
        sa.Column("frame", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("share", sa.REAL(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("voices", JSONB(), nullable=False),
        sa.Column("auxiliary", sa.Text(), nullable=True),
        sa.Column("mood", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("build_id", "lemma", "rank"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_table(
        "verb_sense",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("rank", sa.SmallInteger(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("reflexive", sa.Text(), nullable=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("gloss", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("share", sa.REAL(), nullable=False),
        sa.Column("sample_size", sa.Integer(), nullable=False),
        sa.Column("confidence", sa.REAL(), nullable=False),
        sa.Column("borderline", sa.Integer(), server_default="0", nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("outside_id", sa.Text(), nullable=True),
        sa.Column("flag", sa.Text(), nullable=True),
        sa.Column("registers", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("domains", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("version", sa.Integer(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("build_id", "sense_id"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_index(
        "verb_sense_by_lemma", "verb_sense", ["build_id", "lemma"], unique=False, schema="lexbuild"
    )
    op.create_table(
        "verb_use",
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("sentence_id", sa.BigInteger(), nullable=False),
        sa.Column("span_start", sa.SmallInteger(), nullable=False),
        sa.Column("span_end", sa.SmallInteger(), nullable=False),
        sa.Column("sampled", sa.Boolean(), nullable=False),
        sa.Column(
            "sense_id",
            sa.Integer(),
            nullable=True,
            comment="Only for encoded occurrences; decisions play no part",
        ),
        sa.Column("typicality", sa.REAL(), nullable=True),
        sa.Column("margin", sa.REAL(), nullable=True),
        sa.Column("frame", sa.Text(), nullable=True),
        sa.Column("idiom", sa.Text(), nullable=True),
        sa.Column(
            "analysis",
            sa.Text(),
            nullable=False,
            comment="The slots as JSON, before the sense is known",
        ),
        sa.Column(
            "drawn_to",
            sa.Integer(),
            nullable=True,
            comment="The sense of the placed occurrences that it resembles",
        ),
        sa.Column(
            "drawn_by",
            sa.Integer(),
            nullable=True,
            comment="The decision that placed the nearest of them",
        ),
        sa.PrimaryKeyConstraint("build_id", "lemma", "sentence_id", "span_start", "span_end"),
        schema="lexbuild",
        info={"per_build": True},
    )
    op.create_index(
        "encoded_use",
        "verb_use",
        ["build_id", "lemma"],
        unique=False,
        schema="lexbuild",
        postgresql_where="sense_id IS NOT NULL",
    )
    op.create_table(
        "release",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("build_id", sa.Integer(), nullable=False),
        sa.Column("last_decision_id", sa.Integer(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column(
            "released_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["build_id"],
            ["lexbuild.build.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        schema="lexbuild",
        comment="Its rows are copies in the tables of builds, whose build_id is minus its id",
    )
    op.create_table(
        "sense",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column(
            "first_build_id", sa.Integer(), nullable=True, comment="NULL if an editor made it"
        ),
        sa.ForeignKeyConstraint(
            ["first_build_id"],
            ["lexbuild.build.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        schema="lexbuild",
    )
    op.create_index("sense_by_lemma", "sense", ["lemma"], unique=False, schema="lexbuild")
    op.create_table(
        "source",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column(
            "reading",
            sa.Text(),
            nullable=False,
            comment="The parser and the encoding that the file was read with",
        ),
        sa.Column("sentences", sa.BigInteger(), nullable=False),
        sa.Column("words", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["lexbuild.corpus.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sa.UniqueConstraint("path"),
        schema="lexbuild",
    )
    op.create_table(
        "document",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("metadata", JSONB(), server_default="{}", nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["lexbuild.source.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        schema="lexbuild",
    )
    op.create_index(
        "document_by_source", "document", ["source_id"], unique=False, schema="lexbuild"
    )

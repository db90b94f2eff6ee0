"""The parts that tables are declared with."""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.schema import SchemaItem

from lexbuild.store.schema import SCHEMA

metadata = MetaData(schema=SCHEMA)


def required(name: str, kind: Any, *details: SchemaItem, **options: Any) -> Column[Any]:
    return Column(name, kind, *details, nullable=False, **options)


def texts(*names: str, nullable: bool = False) -> list[Column[Any]]:
    return [Column(name, Text, nullable=nullable) for name in names]


def serial_id() -> Column[int]:
    return Column("id", Integer, Identity(), primary_key=True)


def part_of(table: str) -> Column[int]:
    return required(f"{table}_id", Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"))


def created(name: str) -> Column[Any]:
    return required(name, DateTime(timezone=True), server_default=func.now())


def span(prefix: str = "") -> list[Column[Any]]:
    """An occurrence."""
    return [
        required(f"{prefix}sentence_id", BigInteger),
        required(f"{prefix}span_start", SmallInteger),
        required(f"{prefix}span_end", SmallInteger),
    ]


def per_build(name: str, key: str, *columns: SchemaItem) -> Table:
    """Rows of one build. The views show those of the published build."""
    own = (required("build_id", Integer), *columns, PrimaryKeyConstraint("build_id", *key.split()))
    return Table(name, metadata, *own, info={"per_build": True})


def per_use(name: str, *columns: SchemaItem) -> Table:
    key = "lemma sentence_id span_start span_end"
    return per_build(name, key, required("lemma", Text), *span(), *columns)


def frame_facts() -> list[Column[Any]]:
    return [required("voices", JSONB), *texts("auxiliary", "mood", nullable=True)]


def corrected_facts() -> Column[Any]:
    """The names of the row's facts that an editor has set."""
    return required("corrected", ARRAY(Text), server_default="{}")


def slot_key() -> list[Column[Any]]:
    numbers = [required("sense_id", Integer), required("frame_rank", SmallInteger)]
    return [*numbers, required("slot", Text)]

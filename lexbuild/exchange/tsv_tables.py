"""The tables of a TSV export, and their Frictionless descriptions."""

from typing import Any, NamedTuple

from lexbuild.exchange.edition import Edition
from lexbuild.exchange.sense_fields import BASIC_COLUMNS, further_fields

_TYPES = {
    "integer": [
        "sense_id",
        "parent_id",
        "target_id",
        "other_sense_id",
        "frequency",
        "documents",
        "rank",
        "sample_size",
        "idiom_frequency",
        "start",
        "end",
    ],
    "number": [
        "ani",
        "nat",
        "man",
        "inf",
        "dyn",
        "sta",
        "outside",
        "score",
        "share",
        "confidence",
        "log_dice",
    ],
    "object": ["voices", "realisations", "prepositions"],
    "boolean": ["optional", "pinned", "placed", "sampled"],
}
_TABLE_OF_ID = {"entry_id": "entries", "sense_id": "senses", "frame_id": "frames"}


class TsvTable(NamedTuple):
    name: str
    header: str
    """The names of the columns, with spaces between them."""
    description: str
    primary_key: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return self.header.split()


_LINES = TsvTable(
    name="lines",
    header=(
        "occurrence_id lemma sense_id frame idiom placed sampled sentence start end corpus document"
    ),
    description="Every occurrence that has a sense. A sentence that may not be quoted is empty.",
    primary_key=("occurrence_id",),
)


def tsv_tables(edition: Edition) -> list[TsvTable]:
    # Later columns come after those of version 0.2.0, which programs may read by their places.
    further = " ".join(field.name for field in further_fields())
    frame_facts = "frequency share voices auxiliary mood"
    slot = "sense_id lemma frame idiom slot"
    citation = "rank sentence start end corpus document occurrence_id"
    details = " ".join(edition.detail_columns)
    tables = [
        TsvTable(
            name="entries",
            header="lemma pos frequency documents entry_id",
            description="Verbs and nouns.",
            primary_key=("entry_id",),
        ),
        TsvTable(
            name="noun_signatures",
            header="lemma frequency ani nat man inf dyn sta outside entry_id",
            description=(
                "Each noun's scores from 0 to 1. They are independent, and need not sum to 1."
            ),
            primary_key=("entry_id",),
        ),
        TsvTable(
            name="noun_supersenses",
            header="lemma inventory supersense score entry_id",
            description="Each noun's scores in each inventory of supersenses.",
            primary_key=("entry_id", "inventory", "supersense"),
        ),
        TsvTable(
            name="noun_examples",
            header=f"lemma supersense {citation} entry_id",
            description="Sentences for a noun's supersenses.",
        ),
        TsvTable(
            name="senses",
            header=(
                f"sense_id lemma rank {' '.join(BASIC_COLUMNS)} share sample_size confidence "
                "form reflexive outside_id number parent_id idiom_kind idiom_frequency "
                f"{further} {details} entry_id revision"
            ),
            description=(
                "Verb senses. lexbuild import reads edits to the columns "
                f"from label to domains, to {further}, and to those of fields and translations."
            ),
            primary_key=("sense_id",),
        ),
        TsvTable(
            name="verb_frames",
            header=f"lemma frame idiom {frame_facts} entry_id",
            description="Each verb's frames over the whole corpus.",
        ),
        TsvTable(
            name="frames",
            header=f"sense_id lemma frame idiom pattern {frame_facts} frame_id",
            description="Each sense's frames.",
            primary_key=("frame_id",),
        ),
        TsvTable(
            name="slots",
            header=(
                f"{slot} function pronominalisation realisations control optional prepositions "
                "frame_id role"
            ),
            description="The slots of each frame of a sense.",
            primary_key=("frame_id", "slot"),
        ),
        TsvTable(
            name="alternations",
            header=(
                "sense_id lemma frame idiom kind other_sense_id other_frame other_idiom "
                "frame_id other_frame_id"
            ),
            description="Frames that editors have linked. Each pair has a row from either side.",
            primary_key=("frame_id", "other_frame_id"),
        ),
        TsvTable(
            name="slot_types",
            header=f"{slot} supersense share frame_id",
            description="The supersenses that fill each slot.",
            primary_key=("frame_id", "slot", "supersense"),
        ),
        TsvTable(
            name="slot_fillers",
            header=f"{slot} filler frequency log_dice frame_id",
            description="The words that fill each slot.",
            primary_key=("frame_id", "slot", "filler"),
        ),
        TsvTable(
            name="examples",
            header=f"sense_id lemma frame idiom {citation} frame_id pinned",
            description=(
                "Sentences for each sense. The headword runs from character start to character end."
            ),
        ),
        TsvTable(
            name="arguments",
            header="sense_id lemma frame idiom occurrence_id slot text start end frame_id",
            description="The words that fill each slot in an example, and their place in it.",
        ),
        TsvTable(
            name="cross_references",
            header="sense_id lemma kind target_id target_lemma target_form target_number",
            description="References between senses. The target may be outside the export.",
            primary_key=("sense_id", "target_id"),
        ),
        TsvTable(
            name="noun_glosses",
            header="lemma supersense gloss entry_id",
            description="The definitions of the senses of nouns.",
            primary_key=("entry_id", "supersense"),
        ),
    ]
    return [*tables, _LINES] if edition.selection.lines else tables


def describe_table(table: TsvTable) -> dict[str, Any]:
    """As a resource of the data package."""
    return {
        "profile": "tabular-data-resource",
        "name": table.name,
        "path": f"{table.name}.tsv",
        "description": table.description,
        "format": "tsv",
        "mediatype": "text/tab-separated-values",
        "encoding": "utf-8",
        "dialect": {"delimiter": "\t", "doubleQuote": True, "lineTerminator": "\n"},
        "schema": _schema(table),
    }


def _schema(table: TsvTable) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "fields": [{"name": column, "type": _type_of(column)} for column in table.columns]
    }
    if table.primary_key:
        schema["primaryKey"] = table.primary_key
    foreign_keys = [
        {"fields": [column], "reference": {"resource": parent, "fields": [column]}}
        for column, parent in _TABLE_OF_ID.items()
        if column in table.columns and parent != table.name
    ]
    if foreign_keys:
        schema["foreignKeys"] = foreign_keys
    return schema


def _type_of(column: str) -> str:
    for name, columns in _TYPES.items():
        if column in columns:
            return name
    return "string"

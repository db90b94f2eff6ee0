"""Which of the texts that editors write on a sense go into exports.

Every format has a place of its own for the label, the gloss, the registers and the domains. Any
further field of `SENSE_FIELDS` that is not private is written under its name, and can be imported.
"""

from lexbuild.model.changes import SENSE_FIELDS
from lexbuild.model.entry import Sense
from lexbuild.model.fields import EditorField
from lexbuild.model.sense_texts import field_text, translations_text

BASIC_COLUMNS = ("label", "gloss", "status", "registers", "domains")
"""Every senses table has had these. Revisions are hashed in this order, so it must never change."""

# A table also has a column for each of the project's own fields, and for each language.
FIELD_PREFIX = "field."
TRANSLATION_PREFIX = "translation."


def further_fields() -> list[EditorField]:
    return [
        field for field in SENSE_FIELDS if not field.private and field.name not in BASIC_COLUMNS
    ]


def further_values(sense: Sense) -> dict[EditorField, str | list[str]]:
    """The further fields that this sense has filled in."""
    values = {field: getattr(sense, field.name) for field in further_fields()}
    return {field: value for field, value in values.items() if value}


def editable_columns() -> list[str]:
    """The columns of a senses table that an import reads."""
    return [*BASIC_COLUMNS, *(field.name for field in further_fields())]


def list_columns() -> set[str]:
    """Those whose cells hold several labels, with commas between them."""
    return {field.name for field in SENSE_FIELDS if field.is_list}


def is_detail_column(column: str) -> bool:
    return column.startswith((FIELD_PREFIX, TRANSLATION_PREFIX))


def detail_cells(sense: Sense) -> dict[str, str]:
    """The project's own fields that a sense has, and its translations, by column."""
    cells = {FIELD_PREFIX + name: field_text(value) for name, value in sense.fields.items()}
    for language, translations in sense.translations.items():
        cells[TRANSLATION_PREFIX + language] = translations_text(translations)
    return cells

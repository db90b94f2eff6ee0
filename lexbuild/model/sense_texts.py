"""What editors have written on a sense, for whoever presents it.

These follow `SENSE_FIELDS`, so a new field appears without a change here or in their callers.
"""

from typing import NamedTuple

from lexbuild.model import changes
from lexbuild.model.entry import Sense

_NAMING_FIELDS = ("label", "gloss")
"""They say which sense it is, and have places of their own."""


class Remark(NamedTuple):
    """A text about a sense, such as its note."""

    name: str
    title: str
    text: str


def label_lists(sense: Sense) -> list[list[str]]:
    """Each list of short labels that is not empty, such as the registers and the domains."""
    lists = [getattr(sense, field.name) for field in changes.SENSE_FIELDS if field.is_list]
    return [labels for labels in lists if labels]


def remarks(sense: Sense) -> list[Remark]:
    """Each text that is not empty, other than the label and the gloss."""
    found = []
    for field in changes.SENSE_FIELDS:
        text = getattr(sense, field.name)
        if text and not field.is_list and field.name not in _NAMING_FIELDS:
            found.append(Remark(name=field.name, title=field.title, text=text))
    return found


def field_text(value: str | list[str]) -> str:
    """One of the project's own fields, as it is typed in a form or a cell."""
    return value if isinstance(value, str) else ", ".join(value)


def translations_text(translations: list[str]) -> str:
    """Those into one language, as they are typed. A translation may well hold a comma."""
    return "; ".join(translations)

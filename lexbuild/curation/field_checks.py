"""Check a sense's translations, and the fields that the project declares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.model.changes import Change, EditSense
from lexbuild.model.typed_text import parse_language, split_items
from lexbuild.own_fields import OwnField, read_own_fields
from lexbuild.store.sense_details import field_names_in_use


def tidy_translations(given: Mapping[str, Sequence[str]] | None) -> dict[str, list[str]] | None:
    """A semicolon parts two translations, here as in forms and spreadsheets."""
    if not given:
        return None
    tidied: dict[str, list[str]] = {}
    for typed_language, translations in given.items():
        language = parse_language(typed_language)
        if language in tidied:
            raise LexbuildError(f"The language {language} is given twice.")
        tidied[language] = split_items(translations, ";")
    return tidied


class FieldChecker:
    """Checks the values of the project's own fields against its settings file."""

    def __init__(self, connection: Connection, settings_file: Path | None) -> None:
        self.connection = connection
        self.settings_file = settings_file

    @cached_property
    def declared(self) -> dict[str, OwnField]:
        return read_own_fields(self.settings_file) if self.settings_file else {}

    def check_all(self, wanted: Iterable[Change]) -> Iterator[Change]:
        for change in wanted:
            yield self.check(change) if isinstance(change, EditSense) else change

    def check(self, change: EditSense) -> EditSense:
        given = change.fields or {}
        values = {name: self._value(name, typed) for name, typed in given.items()}
        return replace(change, fields=values or None)

    def _value(self, name: str, typed: str | Sequence[str]) -> str | list[str]:
        if name in self.declared:
            return self.declared[name].parse(typed)
        if not typed and name in field_names_in_use(self.connection):
            return ""  # A field that is no longer declared can still be cleared.
        known = ", ".join(self.declared) or "none yet"
        raise LexbuildError(
            f"There is no field {name!r}. The project's own fields are: {known}. "
            "Each is declared in lexbuild.toml, under a line [fields.NAME]."
        )
